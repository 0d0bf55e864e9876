import "./analytics.css";
import type { Analytics } from "@citewell/client/analytics_pb";
import { Box, Group, Paper, Text } from "@mantine/core";
import { plural } from "../ui/format";
import { ChartPanel } from "./chart-panel";
import { OUTCOME_CHART, OUTCOMES } from "./metrics";
import { Figure } from "./tiles";

/** How many questions were answered, got "not sure" or were refused. */
export function Outcomes({ analytics }: { analytics: Analytics }) {
  const { total } = analytics;
  return (
    <Paper component="section" aria-label="Outcomes" withBorder style={{ overflow: "hidden" }}>
      <div className="outcomes">
        {OUTCOMES.map((outcome) => (
          <div key={outcome.id} role="group" aria-label={outcome.label} title={outcome.meaning}>
            <Group gap={6} wrap="nowrap">
              <Box w={8} h={8} bdrs={2} bg={outcome.color} flex="none" />
              <Text c="dimmed" fw={500}>
                {outcome.label}
              </Text>
            </Group>
            <Figure analytics={analytics} metric={outcome} size={28} />
            <Text size="xs" c="dimmed">
              {plural(total ? outcome.count(total) : 0, "question")}
            </Text>
          </div>
        ))}
      </div>
      <ChartPanel analytics={analytics} metric={OUTCOME_CHART} viewKey="outcomes" />
    </Paper>
  );
}
