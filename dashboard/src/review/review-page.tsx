import { ReviewStatus, type ReviewItem } from "@citewell/client/review_pb";
import { Anchor, Group, Paper, Stack, Text } from "@mantine/core";
import { useDidUpdate } from "@mantine/hooks";
import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { useFlaggedCount } from "../answers/queries";
import { Admin } from "../api/clients";
import { useList } from "../api/queries";
import { isPrivate, PrivateNote } from "../privacy/modes";
import { useProject, useProjectPath } from "../shell/context";
import { Paged } from "../ui/data-table";
import { TabbedView } from "../ui/filters";
import { plural } from "../ui/format";
import { Caution, Empty } from "../ui/notices";
import { Page } from "../ui/page";
import { Hint, RowLink, Status } from "../ui/primitives";
import { useUrlState } from "../ui/url-state";
import { Correction, ItemActions } from "./item-actions";
import { AskedAfter, Comment, Excerpt, questionsOf, Reasons, SuggestedFix } from "./item-parts";
import { useQueueCounts } from "./open-count";
import "./review.css";

const PAGE_SIZE = 20;
const TABS = { open: "Open", fixed: "Fixed", dismissed: "Dismissed" };
const VIEWS = {
  open: [
    ReviewStatus.OPEN,
    "Nothing to review",
    "A question is listed here when it goes unanswered, or when a visitor rates its answer down, asks again or turns to a person.",
  ],
  fixed: [
    ReviewStatus.FIXED,
    "Nothing is fixed yet",
    "A question moves here once you correct its answer, or its knowledge gap closes.",
  ],
  dismissed: [
    ReviewStatus.DISMISSED,
    "Nothing is dismissed",
    "Dismiss a question that needs no fix. It comes back if a visitor has trouble with it again.",
  ],
} as const;

export default function ReviewPage() {
  const [address, update] = useUrlState("status");
  const view = Object.hasOwn(VIEWS, address.status)
    ? (address.status as keyof typeof VIEWS)
    : "open";
  const [status, emptyTitle, whenEmpty] = VIEWS[view];
  const project = useProject();
  const list = useList(Admin.listReviewItems, {
    projectId: project.id,
    status,
    pageSize: PAGE_SIZE,
  });
  const { open, ungrouped } = useQueueCounts(project.id);
  useDidUpdate(() => void list.refetch(), [open, ungrouped]);
  const [corrected, setCorrected] = useState<ReviewItem>();
  return (
    <Page
      title="Review"
      description="Questions that visitors had trouble with. Those that affected the most people come first."
      actions={ungrouped > 0 && <Status look={["Catching up", "busy"]} />}
    >
      {isPrivate(project) && (
        <PrivateNote>
          This project is private. A new question is listed here only if it went unanswered and its
          visitor sent it to you.
        </PrivateNote>
      )}
      <FlaggedAnswers />
      <TabbedView
        label="Status"
        choices={TABS}
        value={view}
        onChange={(status) => update({ status })}
      >
        <Paged
          list={list}
          empty={
            <Empty icon={CircleCheck} title={emptyTitle}>
              {whenEmpty}
            </Empty>
          }
        >
          {(items) => (
            <Paper
              component="ol"
              aria-label="Questions to review"
              className="review-list"
              withBorder
            >
              {items.map((item) => (
                <Entry key={item.id} item={item} onCorrect={() => setCorrected(item)} />
              ))}
            </Paper>
          )}
        </Paged>
      </TabbedView>
      {corrected && <Correction item={corrected} onDone={() => setCorrected(undefined)} />}
    </Page>
  );
}

function FlaggedAnswers() {
  const path = useProjectPath();
  const flagged = useFlaggedCount(useProject().id);
  if (!flagged) return null;
  return (
    <Caution>
      <Anchor component={Link} to={path("answers?flagged=yes")} c="inherit" underline="always">
        {plural(flagged, "curated answer")}
      </Anchor>{" "}
      {flagged === 1 ? "needs" : "need"} your attention too.
    </Caution>
  );
}

function Entry({ item, onCorrect }: { item: ReviewItem; onCorrect: () => void }) {
  const { id, question, reply, comments } = item;
  const others = questionsOf(item).slice(1);
  const isAnswer = !!reply?.text && !reply.refusalReason;
  return (
    <Stack component="li" gap="sm" p="md">
      <Group justify="space-between" align="flex-start" gap="sm">
        <Stack gap={4} flex="1 1 280px" miw={0}>
          <Text className="verbatim" lineClamp={2}>
            <RowLink to={id}>{question}</RowLink>
          </Text>
          <AskedAfter wording={item.wordings[0]} />
          {others.length > 0 && <Hint lines={2}>Also asked as: {others.join(" · ")}</Hint>}
          <Reasons item={item} />
        </Stack>
        <Group gap="xs">
          <ItemActions item={item} size="xs" onCorrect={onCorrect} />
        </Group>
      </Group>
      {isAnswer && (
        <div className="review-reply">
          <Hint>{reply.curatedAnswerId ? "Your curated answer" : "The reply"}</Hint>
          <Excerpt>{reply.text}</Excerpt>
        </div>
      )}
      {comments.map(({ text }, place) => (
        <Comment key={place} text={text} lines={2} />
      ))}
      <SuggestedFix item={item} />
    </Stack>
  );
}
