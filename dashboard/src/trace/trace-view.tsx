import type { Message } from "@citewell/client/conversation_pb";
import type { Trace } from "@citewell/client/trace_pb";
import { Box, Grid, Text, Timeline } from "@mantine/core";
import { Card } from "../ui/page";
import { Ranks } from "./ranks";
import { SkillCalls } from "./skill-calls";
import { stepsOf } from "./steps";
import { Waterfall } from "./waterfall";

interface Props {
  trace: Trace;
  /** Undefined in a private conversation. */
  question: string | undefined;
  /** Undefined for a search, which has no reply. */
  reply?: Message;
}

export function TraceView({ trace, question, reply }: Props) {
  const steps = stepsOf(trace, question, reply);
  return (
    <>
      <Grid gutter="lg">
        <Grid.Col span={{ base: 12, md: 7 }}>
          <Card title="Step by step">
            <Timeline bulletSize={22} lineWidth={1}>
              {steps.map(({ title, text, trouble, confidence }, index) => (
                <Timeline.Item
                  key={index}
                  title={title}
                  bullet={
                    <Text span size="xs" c="var(--mantine-color-text)">
                      {index + 1}
                    </Text>
                  }
                  mt={index ? "md" : 0}
                >
                  <Text c="dimmed" className="verbatim">
                    {text}
                  </Text>
                  {trouble && (
                    <Text c="var(--bad)" className="verbatim">
                      {trouble}
                    </Text>
                  )}
                  {confidence && <Gauge {...confidence} />}
                </Timeline.Item>
              ))}
            </Timeline>
          </Card>
        </Grid.Col>
        {trace.timings.length > 0 && (
          <Grid.Col span={{ base: 12, md: 5 }}>
            <Card title="Where the time went">
              <Waterfall timings={trace.timings} />
            </Card>
          </Grid.Col>
        )}
      </Grid>
      {trace.skillCalls.length > 0 && <SkillCalls calls={trace.skillCalls} />}
      {trace.passages.length > 0 && <Ranks trace={trace} reply={reply} />}
    </>
  );
}

/** Draws the confidence against the threshold. The step's text gives the same figures. */
function Gauge({ value, needed }: { value: number; needed: number }) {
  return (
    <Box aria-hidden pos="relative" mt="sm" mb={6} bg="var(--line)" bdrs={4}>
      <Box
        h={8}
        bdrs={4}
        w={`${value * 100}%`}
        bg={value >= needed ? "var(--good)" : "var(--caution)"}
      />
      <Box
        pos="absolute"
        top={-5}
        h={18}
        w={2}
        left={`${needed * 100}%`}
        bg="var(--mantine-color-text)"
      />
    </Box>
  );
}
