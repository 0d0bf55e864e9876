import { Outcome, Rating, RefusalReason, type Message } from "@citewell/client/conversation_pb";
import { Box, Divider, Group, Paper, Stack, Text } from "@mantine/core";
import { Lock, ThumbsDown, ThumbsUp } from "lucide-react";
import type { ReactNode } from "react";
import { Hint, Status, type StatusLook } from "../ui/primitives";
import { plural } from "../ui/format";
import { Markdown } from "../ui/markdown";
import { Caution } from "../ui/notices";
import { MessageEmbeds } from "./embeds/message-embeds";
import { SourceLink, Suggestions } from "./sources";

const OUTCOMES: Partial<Record<Outcome, StatusLook>> = {
  [Outcome.QUOTED]: ["Quoted from the content", "good"],
  [Outcome.GENERATED]: ["Written by the chat model", "good"],
  [Outcome.NOT_SURE]: ["Not sure", "caution"],
  [Outcome.REFUSED]: ["Refused", "caution"],
  [Outcome.HANDOFF]: ["The visitor asked for a person", "plain"],
  [Outcome.SMALL_TALK]: ["Small talk", "plain"],
  [Outcome.INTERRUPTED]: ["Interrupted", "bad"],
};

const REASONS: Partial<Record<RefusalReason, string>> = {
  [RefusalReason.NO_CONTENT]: "the project had no content",
  [RefusalReason.LOW_CONFIDENCE]: "no passage was relevant enough",
  [RefusalReason.NOT_IN_PASSAGES]: "the chat model found no answer",
  [RefusalReason.CURATED]: "a curated answer says that the site has none",
};

function lookOf({ outcome, refusalReason, curatedAnswerId }: Message): StatusLook | undefined {
  if (curatedAnswerId && outcome === Outcome.QUOTED) return ["A curated answer", "good"];
  const [look, reason] = [OUTCOMES[outcome], REASONS[refusalReason]];
  if (!look || !reason) return look;
  const isNearMiss = outcome === Outcome.NOT_SURE && refusalReason === RefusalReason.LOW_CONFIDENCE;
  return [`${look[0]}: ${isNearMiss ? "no passage clearly answered" : reason}`, look[1]];
}

interface Props {
  message: Message;
  /** Whether its conversation is private. */
  isSealed: boolean;
}

function Sealed({ children, attached }: { children: string; attached?: string | false }) {
  return (
    <Group gap={6} wrap="nowrap" c="dimmed">
      <Lock style={{ flex: "none" }} />
      <Text>{attached ? `${children}, with ${attached}` : children}</Text>
    </Group>
  );
}

export function Question({ message: { text, embeds, sentToOwner }, isSealed }: Props) {
  return (
    <Stack gap={6} ml="auto" maw="85%">
      <Box bg="var(--tint)" px="md" py="xs" bdrs="lg" ml="auto">
        {isSealed && !text ? (
          <Sealed attached={embeds.length > 0 && plural(embeds.length, "attachment")}>
            A private question
          </Sealed>
        ) : (
          <Text className="verbatim">{text}</Text>
        )}
      </Box>
      {sentToOwner && (
        <Hint>The visitor sent you this question. It is among the knowledge gaps.</Hint>
      )}
      {!isSealed && <MessageEmbeds references={embeds} />}
    </Stack>
  );
}

function Written({ message: { text }, isSealed }: Props) {
  if (!isSealed)
    return text ? <Markdown>{text}</Markdown> : <Text c="dimmed">Nothing was written.</Text>;
  return <Sealed>A private reply</Sealed>;
}

interface ReplyProps extends Props {
  action?: ReactNode;
  /** True for a handoff's copy of a reply, which has only its sources' titles and addresses. */
  isCopy?: boolean;
}

export function Reply({ message, isSealed, action, isCopy }: ReplyProps) {
  const { citations, unsupportedSentences, feedback } = message;
  return (
    <Paper withBorder p="md">
      <Stack gap="sm">
        <Written message={message} isSealed={isSealed} />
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
              [{citation.number}] <SourceLink passage={citation} isCopy={isCopy} />
            </Text>
            {message.outcome === Outcome.GENERATED && <Hint lines={2}>{citation.quote}</Hint>}
          </div>
        ))}
        <Suggestions message={message} isSealed={isSealed} isCopy={isCopy} />
        {!isSealed && <MessageEmbeds references={message.embeds} />}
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
          <Status look={lookOf(message)} />
          {action}
        </Group>
      </Stack>
    </Paper>
  );
}
