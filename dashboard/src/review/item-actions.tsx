import { ReviewStatus, type ReviewItem } from "@citewell/client/review_pb";
import { Button, Group } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useAction } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { CorrectAnswer } from "../answers/correct-answer";
import { useMay } from "../shell/context";
import { questionsOf } from "./item-parts";

const UNDO_MS = 10_000;

interface Props {
  item: ReviewItem;
  size?: "xs";
  onCorrect: () => void;
}

/** Corrects or dismisses an open item, or reopens a dismissed one. */
export function ItemActions({ item, size, onCorrect }: Props) {
  const mayEdit = useMay()(Admin.dismissReviewItem);
  const reopen = useReopening(item.id);
  const dismiss = useAction(async () => {
    await admin.dismissReviewItem({ reviewItemId: item.id });
    const message = <Dismissed itemId={item.id} />;
    notifications.show({ id: item.id, message, color: "gray", role: "status", autoClose: UNDO_MS });
  });
  if (!mayEdit || item.status === ReviewStatus.FIXED) return null;
  if (item.status === ReviewStatus.DISMISSED)
    return (
      <Button
        size={size}
        variant="default"
        loading={reopen.isPending}
        onClick={() => reopen.mutate()}
      >
        Reopen
      </Button>
    );
  return (
    <>
      <Button size={size} variant={size ? "default" : undefined} onClick={onCorrect}>
        {!item.reply || item.reply.refusalReason ? "Answer it" : "Correct this answer"}
      </Button>
      <Button
        size={size}
        variant="default"
        loading={dismiss.isPending}
        onClick={() => dismiss.mutate()}
      >
        Dismiss
      </Button>
    </>
  );
}

function useReopening(reviewItemId: string) {
  return useAction(async () => {
    await admin.reopenReviewItem({ reviewItemId });
    notifications.hide(reviewItemId);
  }, "It is back in the queue.");
}

function Dismissed({ itemId }: { itemId: string }) {
  const reopen = useReopening(itemId);
  return (
    <Group component="span" justify="space-between" wrap="nowrap" gap="xs">
      Dismissed until a visitor has trouble again.
      <Button
        size="compact-xs"
        variant="default"
        flex="none"
        loading={reopen.isPending}
        onClick={() => reopen.mutate()}
      >
        Undo
      </Button>
    </Group>
  );
}

/** The page holds this dialog, so that typed text survives when the queue changes behind it. */
export function Correction({ item, onDone }: { item: ReviewItem; onDone: () => void }) {
  const { reply, suggestedFix } = item;
  const chosen = suggestedFix?.passage ? [suggestedFix.passage] : [];
  const followUp = item.wordings.find((it) => it.earlierQuestion);
  return (
    <CorrectAnswer
      title={reply?.refusalReason ? "Answer this question" : undefined}
      earlierQuestion={followUp?.earlierQuestion}
      followUp={item.wordings.length > 1 ? followUp?.question : undefined}
      questions={questionsOf(item)}
      messageId={reply?.id}
      passages={chosen}
      curatedAnswerId={reply?.curatedAnswerId}
      onDone={onDone}
    />
  );
}
