import type { Analytics } from "@citewell/client/analytics_pb";
import { Button, Group, Stack, Text } from "@mantine/core";
import { useUrlState } from "../ui/url-state";
import { isWeekly, MetricChart } from "./chart";
import type { Metric } from "./metrics";

interface Props {
  analytics: Analytics;
  metric: Metric;
  /** The URL's parameter that says whether a table stands in for the chart. */
  viewKey: string;
}

export function ChartPanel({ analytics, metric, viewKey }: Props) {
  const [view, update] = useUrlState(viewKey);
  const asTable = view[viewKey] === "table";
  if (!analytics.total?.questionCount)
    return (
      <Text c="dimmed" ta="center" py={64} px="md">
        No visitor asked anything in these days.
      </Text>
    );
  return (
    <Stack p={{ base: "sm", sm: "lg" }}>
      <Group justify="space-between" wrap="nowrap">
        <Text c="dimmed">
          {metric.meaning} {isWeekly(analytics.periods) && "By week."}
        </Text>
        <Button
          variant="default"
          size="xs"
          flex="none"
          onClick={() => update({ [viewKey]: asTable ? "" : "table" })}
        >
          {asTable ? "Show chart" : "Show table"}
        </Button>
      </Group>
      <MetricChart analytics={analytics} metric={metric} asTable={asTable} />
    </Stack>
  );
}
