import "./analytics.css";
import type { Analytics } from "@citewell/client/analytics_pb";
import { Group, Text, UnstyledButton, VisuallyHidden } from "@mantine/core";
import { NONE } from "../ui/format";
import { change, METRICS, type Metric } from "./metrics";

export function Tiles({
  analytics,
  chosen,
  onChoose,
}: {
  analytics: Analytics;
  chosen: Metric;
  onChoose: (id: string) => void;
}) {
  return (
    <div className="tiles" role="group" aria-label="What the chart shows">
      {METRICS.map((metric) => (
        <UnstyledButton
          key={metric.id}
          className="tile"
          aria-pressed={metric === chosen}
          onClick={() => onChoose(metric.id)}
        >
          <Text span display="block" size="xs" c="dimmed" fw={500}>
            {metric.label}
          </Text>
          <Figure analytics={analytics} metric={metric} size={20} />
        </UnstyledButton>
      ))}
    </div>
  );
}

/** A metric's value for the whole window, and how it has changed. */
export function Figure({
  analytics,
  metric,
  size,
}: {
  analytics: Analytics;
  metric: Metric;
  size: number;
}) {
  const { total, previousTotal, currency } = analytics;
  const value = total && metric.read(total);
  return (
    <Group component="span" gap="0 8px" align="baseline" mt={2} className="figure">
      <Text span fz={size} fw={600}>
        {value === undefined ? NONE : metric.format(value, currency)}
      </Text>
      <Change
        metric={metric}
        amount={total && previousTotal && change(metric, total, previousTotal)}
      />
    </Group>
  );
}

function Change({ metric, amount }: { metric: Metric; amount: number | undefined }) {
  if (!amount) return null;
  const way = amount > 0 ? "up" : "down";
  const color = metric.better === way ? "var(--good)" : "var(--bad)";
  return (
    <Text
      span
      size="xs"
      fw={500}
      c={metric.better ? color : "dimmed"}
      title="Against the window before"
    >
      <span aria-hidden>{amount > 0 ? "+" : "−"}</span>
      <VisuallyHidden>{way} </VisuallyHidden>
      {Math.abs(amount)}
      {metric.kind === "share" ? " pt" : "%"}
    </Text>
  );
}
