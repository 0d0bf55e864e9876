import type { StageTiming } from "@citewell/client/trace_pb";
import { Box, Group, Stack, Text } from "@mantine/core";
import { duration, sentenceCase } from "../ui/format";

const STAGES: Record<string, string> = {
  curated: "Curated answers",
  cache: "Cache lookup",
  spelling: "Spelling check",
  embed: "Embedding",
  vector_search: "Meaning search",
  word_search: "Word search",
  fuse: "Fusion",
  rank: "Ranking",
  rerank: "Of that, reranker",
  second_search: "Second search",
  compose: "Reply",
};

export function Waterfall({ timings }: { timings: StageTiming[] }) {
  const end = Math.max(...timings.map((it) => it.startMilliseconds + it.milliseconds)) || 1;
  const share = (milliseconds: number) => `${(milliseconds / end) * 100}%`;
  const isTotal = ({ stage }: StageTiming) => Number(stage === "total");
  const ordered = timings.toSorted(
    (a, b) => isTotal(a) - isTotal(b) || a.startMilliseconds - b.startMilliseconds,
  );
  return (
    <Stack component="ol" gap={8} p={0} m={0}>
      {ordered.map((timing, index) => (
        <Group component="li" key={index} wrap="nowrap" gap="xs">
          <Text size="xs" w={104} fw={isTotal(timing) ? 600 : undefined}>
            {STAGES[timing.stage] ?? sentenceCase(timing.stage)}
          </Text>
          <Box flex={1} bg="var(--hover)" bdrs={3}>
            <Box
              h={10}
              miw={2}
              bdrs={3}
              bg={isTotal(timing) ? "gray.5" : "brand.5"}
              ml={share(timing.startMilliseconds)}
              w={share(timing.milliseconds)}
            />
          </Box>
          <Text size="xs" w={52} ta="right" className="figure">
            {duration(timing.milliseconds)}
          </Text>
        </Group>
      ))}
    </Stack>
  );
}
