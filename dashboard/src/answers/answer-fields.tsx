import "./answers.css";
import { Input, Paper, SegmentedControl, Stack, Text, Textarea } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import type { ReactNode } from "react";
import { toLines } from "../forms/fields";
import type { ServerForm } from "../forms/use-server-form";
import { options } from "../ui/filters";
import { Markdown } from "../ui/markdown";
import { Hint } from "../ui/primitives";
import { PassagePicker } from "./passage-picker";
import { TakenQuestions, WORDINGS_PAUSE_MS } from "./taken-questions";
import type { AnswerKind, AnswerValues, OfferedPassage } from "./values";

const KINDS = options({ text: "Write it", passage: "Pick a passage", noAnswer: "No answer" });

interface Props {
  form: ServerForm<AnswerValues>;
  /** The answer that is being edited, if there is one. */
  answerId?: string;
  /** Offered ahead of what a search finds. */
  passages?: OfferedPassage[];
  /** Stands below the wordings. */
  advice?: ReactNode;
  /** For an editor that appears in a dialog which is already open. */
  autoFocus?: boolean;
}

/** The editor of a curated answer: its wordings on one side, and its reply on the other. */
export function AnswerFields({ form, answerId, passages = [], advice, autoFocus }: Props) {
  const { kind, text, passage } = form.values;
  const [settled] = useDebouncedValue(form.values.questions, WORDINGS_PAUSE_MS);
  const questions = toLines(settled);
  const replies = { text, passage: passage?.text ?? passage?.quote ?? "", noAnswer: "" };
  return (
    <div className="answer-fields">
      <Stack miw={0}>
        <Textarea
          {...form.field("questions", "Questions")}
          placeholder={"Can I call you?\nWhat is your phone number?"}
          description="One wording on each line. Questions that mean the same get the answer too."
          minRows={3}
          maxRows={12}
          autoFocus={autoFocus}
          data-autofocus
        />
        {advice}
        <TakenQuestions questions={questions} text={replies[kind]} answerId={answerId} />
      </Stack>
      <Stack miw={0}>
        <div>
          <Input.Label labelElement="div">Answer</Input.Label>
          <SegmentedControl
            aria-label="Kind of answer"
            fullWidth
            data={KINDS}
            value={kind}
            onChange={(chosen) => form.set({ kind: chosen as AnswerKind })}
          />
        </div>
        {kind === "text" && (
          <>
            <Textarea
              {...form.field("text", "Your answer")}
              description="Markdown. Visitors get it whole, exactly as you write it."
              minRows={6}
            />
            <TextPreview text={text} />
          </>
        )}
        {kind === "passage" && (
          <PassagePicker
            question={questions[0] ?? ""}
            offered={passages}
            value={passage}
            onChange={(chosen) => form.set({ passage: chosen })}
            error={form.field("passage", "The passage").error}
          />
        )}
        {kind === "noAnswer" && (
          <Paper withBorder p="md" bg="var(--sunken)">
            <Text fw={500}>The site has no answer</Text>
            <Text c="dimmed">
              Visitors get your refusal in place of a wrong answer, and no knowledge gap is opened.
            </Text>
          </Paper>
        )}
      </Stack>
    </div>
  );
}

export function TextPreview({ text }: { text: string }) {
  if (!text.trim()) return null;
  return (
    <Paper role="group" aria-label="Preview" withBorder p="sm" bg="var(--sunken)">
      <Stack gap={4}>
        <Hint>Preview</Hint>
        <Markdown>{text}</Markdown>
      </Stack>
    </Paper>
  );
}
