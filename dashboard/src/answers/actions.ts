import type { CuratedAnswer } from "@citewell/client/curated_answer_pb";
import { useAction } from "../api/actions";
import { admin } from "../api/clients";
import { confirm } from "../ui/dialogs";

export const DELETED = "The answer is deleted.";

/** Enables a disabled answer, or disables an enabled one. */
export function useToggle({ id, enabled }: CuratedAnswer) {
  const isOff = enabled === false;
  const action = useAction(() =>
    admin.updateCuratedAnswer({
      curatedAnswerId: id,
      curatedAnswer: { enabled: isOff },
      updateMask: { paths: ["enabled"] },
    }),
  );
  return { ...action, verb: isOff ? "Enable" : "Disable" };
}

export function askToDelete({ documentId }: CuratedAnswer, onConfirm: () => void): void {
  confirm({
    title: "Delete this answer?",
    body: `${documentId ? "Its document goes with it. " : ""}Its questions are answered from your content again, and the gaps that it closed reopen.`,
    verb: "Delete",
    onConfirm,
  });
}
