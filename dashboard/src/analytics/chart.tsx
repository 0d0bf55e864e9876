import { timestampDate, timestampMs } from "@bufbuild/protobuf/wkt";
import type { Activity, Analytics } from "@citewell/client/analytics_pb";
import { BarChart, LineChart } from "@mantine/charts";
import { DataTable } from "../ui/data-table";
import { NONE } from "../ui/format";
import type { Metric } from "./metrics";

const HOUR_MS = 3_600_000;
const COLORS = ["brand.5", "teal.6"];

function labelOf({ startTime, endTime }: Activity, isWeekly: boolean): string {
  if (!startTime || !endTime) return "";
  const isHour = timestampMs(endTime) - timestampMs(startTime) < 2 * HOUR_MS;
  const parts: Intl.DateTimeFormatOptions = isHour
    ? { weekday: "short", hour: "numeric" }
    : { month: "short", day: "numeric", year: isWeekly ? "numeric" : undefined };
  return timestampDate(startTime).toLocaleString(undefined, parts);
}

export function isWeekly([first]: Activity[]): boolean {
  return (
    !!first?.startTime &&
    !!first.endTime &&
    timestampMs(first.endTime) - timestampMs(first.startTime) > 48 * HOUR_MS
  );
}

export function MetricChart({
  analytics,
  metric,
  asTable,
}: {
  analytics: Analytics;
  metric: Metric;
  asTable: boolean;
}) {
  const { periods, currency } = analytics;
  const readers = Object.entries(metric.series ?? { [metric.label]: metric.read });
  const format = (value?: number) => (value === undefined ? NONE : metric.format(value, currency));
  const period = (activity: Activity) => labelOf(activity, isWeekly(periods));
  if (asTable)
    return (
      <DataTable
        label={metric.label}
        rows={periods}
        columns={[
          { title: "From", cell: period },
          ...readers.map(([title, read]) => ({
            title,
            kind: "number" as const,
            cell: (it: Activity) => format(read(it)),
          })),
        ]}
      />
    );
  const chart = {
    h: 220,
    dataKey: "period",
    data: periods.map((it) => ({
      period: period(it),
      ...Object.fromEntries(readers.map(([name, read]) => [name, read(it)])),
    })),
    series: readers.map(([name], index) => ({ name, color: (metric.colors ?? COLORS)[index] })),
    valueFormatter: format,
    withLegend: readers.length > 1 && !metric.colors,
    tickLine: "none",
    strokeDasharray: 0,
    gridColor: "var(--line)",
    // Mantine names its axis, and the grid draws no lines unless it is given that name.
    gridProps: { yAxisId: "left" },
    xAxisProps: { minTickGap: 28 },
    yAxisProps: {
      width: 56,
      allowDecimals: metric.kind === "share" || metric.id === "cost",
      ...(metric.kind === "share" && { domain: [0, 1] }),
    },
  } satisfies Parameters<typeof BarChart>[0];
  // Without a margin above it, the top label is pushed below its line.
  const frame = { title: `${metric.label} over time`, margin: { top: 8 } };
  return metric.kind === "count" ? (
    <BarChart
      {...chart}
      type="stacked"
      maxBarWidth={28}
      barChartProps={frame}
      barProps={{ radius: 2 }}
    />
  ) : (
    <LineChart {...chart} curveType="linear" lineChartProps={frame} dotProps={{ r: 2 }} />
  );
}
