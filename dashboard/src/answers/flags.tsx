import { CuratedAnswerFlag, type CuratedAnswer } from "@citewell/client/curated_answer_pb";
import { Button, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useAction } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { WordDiff } from "../checks/word-diff";
import { useMay } from "../shell/context";
import { Caution } from "../ui/notices";
import { Hint, type StatusLook } from "../ui/primitives";

interface Flag {
  look: StatusLook;
  title: string;
  /** What visitors get meanwhile. */
  effect: string;
  remedy: string;
}

const FLAGS: Partial<Record<CuratedAnswerFlag, Flag>> = {
  [CuratedAnswerFlag.PASSAGE_CHANGED]: {
    look: ["Changed", "caution"],
    title: "Its passage was edited",
    effect: "Visitors get the new text.",
    remedy: "Accept it if it still answers the question.",
  },
  [CuratedAnswerFlag.PASSAGE_GONE]: {
    look: ["Not given", "bad"],
    title: "Its passage has gone",
    effect: "It was removed, or its document was deleted or disabled, so this answer is not given.",
    remedy: "Pick another passage, or write the answer.",
  },
  [CuratedAnswerFlag.NO_QUESTIONS]: {
    look: ["Not given", "bad"],
    title: "It has no question left",
    effect: "Its wordings were erased with their visitors, or moved to other answers.",
    remedy: "Add a wording, or delete it.",
  },
};

export function lookOf({ enabled, flag }: CuratedAnswer): StatusLook {
  if (enabled === false) return ["Disabled", "plain"];
  return FLAGS[flag]?.look ?? ["Active", "good"];
}

/** Says what happened to a flagged answer, and what to do about it. */
export function FlagNotice({ answer, action }: { answer: CuratedAnswer; action?: ReactNode }) {
  const { id, passage, etag, enabled } = answer;
  const mayEdit = useMay()(Admin.updateCuratedAnswer);
  const accept = useAction(
    () =>
      admin.updateCuratedAnswer({
        curatedAnswerId: id,
        curatedAnswer: {
          passage: { documentId: passage?.documentId, chunkId: passage?.chunkId },
          etag,
        },
        updateMask: { paths: ["passage"] },
      }),
    "The change is accepted.",
  );
  const flag = FLAGS[answer.flag];
  if (!flag) return null;
  const isChanged = answer.flag === CuratedAnswerFlag.PASSAGE_CHANGED;
  return (
    <Caution title={flag.title}>
      <Stack gap="xs">
        <Text>
          {!(isChanged && enabled === false) && flag.effect} {mayEdit && flag.remedy}
        </Text>
        {isChanged && passage && (
          <WordDiff brief before={passage.chosenText} after={passage.text} />
        )}
        {answer.flag === CuratedAnswerFlag.PASSAGE_GONE && (
          <Hint lines={6}>It read: {passage?.chosenText}</Hint>
        )}
        {mayEdit && (isChanged || action) && (
          <Group gap="xs">
            {isChanged && (
              <Button size="xs" loading={accept.isPending} onClick={() => accept.mutate()}>
                Accept the change
              </Button>
            )}
            {action}
          </Group>
        )}
      </Stack>
    </Caution>
  );
}
