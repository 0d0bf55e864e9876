import { Outcome, Rating, RefusalReason, type Message } from "@citewell/client/conversation_pb";
import { Divider, Group, Paper, Stack, Text } from "@mantine/core";
import { ThumbsDown, ThumbsUp } from "lucide-react";
import type { ReactNode } from "react";
import { PassageLink } from "../documents/passage";
import { Hint, Status, type StatusLook } from "../ui/bits";
import { Markdown } from "../ui/markdown";
import { Caution } from "../ui/notices";

const OUTCOMES: Partial<Record<Outcome, StatusLook>> = {
  [Outcome.QUOTED]: ["Quoted from the content", "good"],
  [Outcome.GENERATED]: ["Written by the chat model", "good"],
  [Outcome.SMALL_TALK]: ["Small talk", "plain"],
  [Outcome.INTERRUPTED]: ["Interrupted", "bad"],
};

const REFUSALS: Partial<Record<RefusalReason, StatusLook>> = {
  [RefusalReason.NO_CONTENT]: ["Refused: the project had no content", "caution"],
  [RefusalReason.LOW_CONFIDENCE]: ["Refused: no passage was relevant enough", "caution"],
  [RefusalReason.NOT_IN_PASSAGES]: ["Refused: the chat model found no answer", "caution"],
};

export function Question({ children }: { children: string }) {
  return (
    <Text
      className="verbatim"
      bg="var(--tint)"
      px="md"
      py="xs"
      bdrs="lg"
      ml="auto"
      maw="85%"
      w="fit-content"
    >
      {children}
    </Text>
  );
}

export function Reply({ message, action }: { message: Message; action?: ReactNode }) {
  const { text, citations, unsupportedSentences, feedback } = message;
  return (
    <Paper withBorder p="md">
      <Stack gap="sm">
        {text ? <Markdown>{text}</Markdown> : <Text c="dimmed">Nothing was written.</Text>}
        {unsupportedSentences.length > 0 && (
          <Caution title="The sources may not support">
            {unsupportedSentences.map((sentence, index) => (
              <Text key={index} className="verbatim">
                {sentence}
              </Text>
            ))}
          </Caution>
        )}
        {citations.map((citation) => (
          <div key={citation.number}>
            <Text component="div">
              [{citation.number}] <PassageLink passage={citation} />
            </Text>
            {message.outcome === Outcome.GENERATED && <Hint lines={2}>{citation.quote}</Hint>}
          </div>
        ))}
        {!!feedback?.rating && (
          <Group gap="xs" wrap="nowrap" align="flex-start" bg="var(--sunken)" p="xs" bdrs="md">
            {feedback.rating === Rating.UP ? (
              <ThumbsUp color="var(--good)" />
            ) : (
              <ThumbsDown color="var(--bad)" />
            )}
            <Text className="verbatim" lh={1.25}>
              <b>{feedback.rating === Rating.UP ? "Rated helpful." : "Rated not helpful."}</b>{" "}
              {feedback.comment}
            </Text>
          </Group>
        )}
        <Divider color="var(--line)" />
        <Group justify="space-between" gap="xs" fz="xs" c="dimmed">
          <Status look={REFUSALS[message.refusalReason] ?? OUTCOMES[message.outcome]} />
          {action}
        </Group>
      </Stack>
    </Paper>
  );
}
