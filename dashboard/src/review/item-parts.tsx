/** What both the queue and an item's own page show of an item. */
import { ReviewStatus, type ReviewItem, type ReviewWording } from "@citewell/client/review_pb";
import { Anchor, Box, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { ThumbsDown } from "lucide-react";
import { useState } from "react";
import { useAction } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { PassageLink } from "../documents/passage";
import { useMay } from "../shell/context";
import { count, plural } from "../ui/format";
import { Markdown } from "../ui/markdown";
import { Hint, Status, When } from "../ui/primitives";
import "./review.css";
import { REASONS } from "./words";

const MOST_WORDINGS = 500;
const EXCERPT_HEIGHT = 120;

/** The wordings that a fix starts from. A curated answer takes only so many. */
export const questionsOf = ({ wordings }: ReviewItem) =>
  wordings.slice(0, MOST_WORDINGS).map(({ question }) => question);

/** Only a reply of a private conversation has ended without any text to show. */
export const isSealed = ({ reply }: ReviewItem) => !!reply?.refusalReason && !reply.text;

/** What a visitor had asked just before, since a wording such as "is it free?" means little alone. */
export function AskedAfter({ wording }: { wording?: ReviewWording }) {
  if (!wording?.earlierQuestion) return null;
  return <Hint lines={1}>Asked after “{wording.earlierQuestion}”</Hint>;
}

export function Reasons({ item }: { item: ReviewItem }) {
  return (
    <Group gap="2px 16px" fz="xs" c="dimmed">
      <Text span inherit fw={600} c="var(--mantine-color-text)">
        {plural(item.visitorCount, "visitor")}
      </Text>
      {item.reasons.map(({ reason, visitorCount }) => {
        const [label, tone] = REASONS[reason] ?? ["Other", "plain"];
        return <Status key={reason} look={[`${label}: ${count(visitorCount)}`, tone]} />;
      })}
      <When time={item.lastTroubleTime} />
    </Group>
  );
}

/** The first lines of some Markdown. Mantine's `Spoiler` would add a landmark for each. */
export function Excerpt({ children }: { children: string }) {
  const { ref, height } = useElementSize();
  const [isWhole, setWhole] = useState(false);
  const isLong = height > EXCERPT_HEIGHT;
  return (
    <div>
      <Box
        className="review-excerpt"
        mah={isWhole ? undefined : EXCERPT_HEIGHT}
        mod={{ cut: isLong && !isWhole }}
        onFocus={() => setWhole(true)}
      >
        <div ref={ref}>
          <Markdown>{children}</Markdown>
        </div>
      </Box>
      {isLong && (
        <Anchor component="button" size="xs" mih={24} onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show less" : "Show all"}
        </Anchor>
      )}
    </div>
  );
}

export function Comment({ text, lines }: { text: string; lines?: number }) {
  return (
    <Group gap="xs" wrap="nowrap" align="flex-start">
      <ThumbsDown color="var(--bad)" style={{ flex: "none", marginTop: 3 }} />
      <Text className="verbatim" lineClamp={lines} miw={0}>
        “{text}”
      </Text>
    </Group>
  );
}

/** The passage that visitors keep choosing, with the button that makes it the answer. */
export function SuggestedFix({ item }: { item: ReviewItem }) {
  const { passage, visitorCount = 0 } = item.suggestedFix ?? {};
  const mayFix = useMay()(Admin.createCuratedAnswer);
  const fix = useAction(
    () =>
      admin.createCuratedAnswer({
        projectId: item.projectId,
        messageId: item.reply?.id,
        curatedAnswer: {
          questions: questionsOf(item),
          passage: { documentId: passage?.documentId, chunkId: passage?.chunkId },
        },
      }),
    "Fixed. The next visitor gets this passage.",
  );
  if (!passage || item.status !== ReviewStatus.OPEN) return null;
  return (
    <Paper role="group" aria-label="Suggested fix" p="sm" bg="var(--sunken)" withBorder>
      <Stack gap={6}>
        <Text component="div" className="verbatim">
          {plural(visitorCount, "visitor")} opened <PassageLink passage={passage} />
        </Text>
        <Excerpt>{passage.quote}</Excerpt>
        {mayFix && (
          <Group>
            <Button size="xs" loading={fix.isPending} onClick={() => fix.mutate()}>
              Make this the answer
            </Button>
          </Group>
        )}
      </Stack>
    </Paper>
  );
}
