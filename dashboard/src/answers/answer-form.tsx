import type { CuratedAnswer } from "@citewell/client/curated_answer_pb";
import type { ReactNode } from "react";
import { Form, Submit } from "../forms/form";
import { AnswerFields } from "./answer-fields";
import { useAnswerForm } from "./use-answer-form";
import { isChunk, newValues, valuesOf, type OfferedPassage } from "./values";

/** The width of a dialog that holds the form. */
export const DIALOG_WIDTH = 960;

interface Props {
  /** The answer to edit. Without it, a new one is made that starts from `questions`. */
  answer?: CuratedAnswer;
  questions?: string[];
  messageId?: string;
  passages?: OfferedPassage[];
  advice?: ReactNode;
  autoFocus?: boolean;
  onSaved: (answer: CuratedAnswer) => void;
  onCancel: () => void;
}

/** The editor with the buttons of a dialog. */
export function AnswerForm({ answer, questions = [], messageId, ...props }: Props) {
  const passages = props.passages?.filter(isChunk);
  const values = answer
    ? valuesOf(answer)
    : newValues(questions, passages?.length ? "passage" : "text");
  const form = useAnswerForm({ values, answer, messageId, enables: true, onDone: props.onSaved });
  return (
    <Form form={form}>
      <AnswerFields
        form={form}
        answerId={answer?.id}
        passages={passages}
        advice={props.advice}
        autoFocus={props.autoFocus}
      />
      <div className="answer-buttons">
        <Submit form={form} onCancel={props.onCancel}>
          {answer?.enabled === false ? "Save and enable" : "Save answer"}
        </Submit>
      </div>
    </Form>
  );
}
