import type { CuratedAnswer } from "@citewell/client/curated_answer_pb";
import { admin } from "../api/clients";
import { snakeCase } from "../forms/fields";
import { useServerForm, type Change } from "../forms/use-server-form";
import { useProject } from "../shell/context";
import { questionsFrom, replyFrom, type AnswerValues } from "./values";

interface Options {
  values: AnswerValues;
  /** Undefined for a new one. */
  answer?: CuratedAnswer;
  /** The reply that it corrects. */
  messageId?: string;
  /** True to enable the answer as it is saved. */
  enables?: boolean;
  onDone?: (answer: CuratedAnswer) => void;
}

export function useAnswerForm({ values, answer, messageId, enables, onDone }: Options) {
  const projectId = useProject().id;
  const create = (typed: AnswerValues) => {
    const curatedAnswer = { questions: questionsFrom(typed), ...replyFrom(typed) };
    return admin.createCuratedAnswer({ projectId, curatedAnswer, messageId });
  };
  // Only what was edited is sent, since sending the passage would accept a change to it unseen.
  const update = (typed: AnswerValues, { paths, etag }: Change) => {
    const changes = {
      ...(paths.includes("questions") && { questions: questionsFrom(typed) }),
      ...(paths.some((path) => path !== "questions") && replyFrom(typed)),
      ...(enables && { enabled: true }),
    };
    return admin.updateCuratedAnswer({
      curatedAnswerId: answer?.id,
      curatedAnswer: { ...changes, etag },
      updateMask: { paths: Object.keys(changes).map(snakeCase) },
      messageId,
    });
  };
  const isGiven = enables || answer?.enabled !== false;
  return useServerForm({
    values,
    etag: answer?.etag,
    submit: answer ? update : create,
    done: isGiven ? "Saved. It applies from the next question on." : "Saved. It is still disabled.",
    onDone,
  });
}
