import type { CuratedAnswer } from "@citewell/client/curated_answer_pb";
import { Alert, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useEffect, useState } from "react";
import { FormDialog } from "../forms/form-dialog";
import { plural } from "../ui/format";
import { Loaded } from "../ui/loaded";
import { Hint } from "../ui/primitives";
import { AnswerContent } from "./answer-content";
import { AnswerForm, DIALOG_WIDTH } from "./answer-form";
import { useContentSearch, useCuratedAnswer } from "./queries";
import { isSameWording, onOneLine, type OfferedPassage } from "./values";

interface Props {
  title?: string;
  /** The wordings to start from. */
  questions: string[];
  /** The reply that is corrected, if there is one. */
  messageId?: string;
  /** Offered ahead of what a search finds: citations, suggestions or search hits. */
  passages?: OfferedPassage[];
  /** For a follow-up, the question before it. */
  earlierQuestion?: string;
  /** Which of several wordings came after `earlierQuestion`. */
  followUp?: string;
  /** The curated answer that the reply came from, if it did. */
  curatedAnswerId?: string;
  /** Called with the saved answer, or with nothing if the dialog was cancelled. */
  onDone: (answer?: CuratedAnswer) => void;
}

/** The dialog that corrects an answer. It is open for as long as it is rendered. */
export function CorrectAnswer(props: Props) {
  // Mantine returns the focus when a dialog closes, but not when it is removed.
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus({ preventScroll: true }), [opener]);
  return (
    <FormDialog
      editor={{ opened: true, close: () => props.onDone() }}
      title={props.title ?? "Correct this answer"}
      size={DIALOG_WIDTH}
    >
      <Correction {...props} />
    </FormDialog>
  );
}

/** Looks for a curated answer that has the question already, so that none is doubled unawares. */
function Correction(props: Props) {
  const search = useContentSearch(onOneLine(props.questions[0] ?? ""));
  const id = search.data?.trace?.curatedAnswerId || props.curatedAnswerId;
  const existing = useCuratedAnswer(id);
  // If either fails, as for an answer that was deleted since, a new answer can still be made.
  const isKnown = [search, existing].every((query) => query.isFetched || !query.isLoading);
  const query = { ...existing, error: null, data: isKnown ? { answer: existing.data } : undefined };
  return <Loaded query={query}>{({ answer }) => <Steps {...props} existing={answer} />}</Loaded>;
}

type Step = "choose" | "edit" | "create";

function firstStep({ questions, messageId }: Props, existing?: CuratedAnswer): Step {
  if (!existing) return "create";
  const isAsked = (wording: string) => questions.some((it) => isSameWording(it, wording));
  // A wording can move to a separate answer only in the correction of a stored reply.
  const cannotMove = !messageId && existing.questions.some(isAsked);
  return cannotMove || existing.questions.every(isAsked) ? "edit" : "choose";
}

function Steps({ existing, ...props }: Props & { existing?: CuratedAnswer }) {
  const { questions, messageId, passages, earlierQuestion, followUp, onDone } = props;
  const [step, setStep] = useState(() => firstStep(props, existing));
  if (existing && step === "choose") return <Choose existing={existing} onChoose={setStep} />;
  const edited = step === "edit" ? existing : undefined;
  return (
    <Stack>
      {edited && <Text c="dimmed">You are editing the curated answer for this question.</Text>}
      <AnswerForm
        {...{ questions, messageId, passages }}
        answer={edited}
        autoFocus
        advice={
          !edited && earlierQuestion && <FollowUp earlier={earlierQuestion} wording={followUp} />
        }
        onSaved={onDone}
        onCancel={() => onDone()}
      />
    </Stack>
  );
}

function Choose({ existing, onChoose }: { existing: CuratedAnswer; onChoose: (to: Step) => void }) {
  const [first, ...others] = existing.questions;
  return (
    <Stack>
      <Text>
        There is a curated answer for this question. Edit that if it is wrong. If it was meant for
        another question, give this one its own.
      </Text>
      <Paper withBorder p="md" bg="var(--sunken)">
        <Stack gap={6}>
          <div>
            <Text fw={500} className="verbatim">
              {first}
            </Text>
            {others.length > 0 && <Hint>And {plural(others.length, "other wording")}</Hint>}
          </div>
          <AnswerContent answer={existing} />
        </Stack>
      </Paper>
      <Group gap="xs" justify="flex-end">
        <Button variant="default" onClick={() => onChoose("create")}>
          Make a separate answer
        </Button>
        <Button onClick={() => onChoose("edit")}>Edit that answer</Button>
      </Group>
    </Stack>
  );
}

function FollowUp({ earlier, wording }: { earlier: string; wording?: string }) {
  return (
    <Alert role="note" color="yellow" title="Does it make sense alone?">
      <Text className="verbatim" lineClamp={3}>
        {wording ? `“${onOneLine(wording)}”` : "It"} came after “{onOneLine(earlier)}”
      </Text>
      <Text mt={4}>
        Anyone who asks it will get this answer, whatever they asked before. If it says “it” or
        “that”, name the subject.
      </Text>
    </Alert>
  );
}
