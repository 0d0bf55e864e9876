import { GapStatus, type KnowledgeGap } from "@citewell/client/knowledge_gap_pb";
import { Button, Checkbox, Group, Paper, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Sparkles } from "lucide-react";
import { Link } from "react-router";
import { AnswerContent } from "../answers/answer-content";
import { TextPreview } from "../answers/answer-fields";
import { FlagNotice } from "../answers/flags";
import { useCuratedAnswer } from "../answers/queries";
import { TakenQuestions, WORDINGS_PAUSE_MS } from "../answers/taken-questions";
import { isSameWording } from "../answers/values";
import { useAction } from "../api/actions";
import { admin } from "../api/clients";
import { Form } from "../forms/form";
import { FieldGroup } from "../forms/rows-field";
import { LeaveGuard } from "../forms/save-bar";
import { useServerForm, type ServerForm } from "../forms/use-server-form";
import { NO_CHAT_MODEL } from "../providers/names";
import { useProject, useProjectPath } from "../shell/context";
import { Hint } from "../ui/primitives";
import { confirm } from "../ui/dialogs";
import { plural } from "../ui/format";
import { Loaded } from "../ui/loaded";
import { marked, type Segment } from "./marks";

/** The server lists no more of a gap's wordings than this. */
const MOST_EXAMPLES = 20;

function valuesOf({ answer }: KnowledgeGap) {
  return { answer, title: "", leftOutQuestions: [] as string[] };
}

function keptWordings({ examples }: KnowledgeGap, leftOut: string[]): string[] {
  return examples.map(({ question }) => question).filter((it) => !leftOut.includes(it));
}

/** The wording that is published with the answer. It is never one that was left out. */
function publishedWording(gap: KnowledgeGap, leftOut: string[]): string {
  const wordings = [gap.publishedQuestion, gap.question, ...keptWordings(gap, leftOut)];
  return (
    wordings.find((wording) => wording && !leftOut.some((it) => isSameWording(it, wording))) ?? ""
  );
}

export function AnswerForm({ gap }: { gap: KnowledgeGap }) {
  const form = useServerForm({
    values: valuesOf(gap),
    etag: gap.etag,
    submit: (values, { etag }) => {
      const question = publishedWording(gap, values.leftOutQuestions) || values.title;
      return admin.approveGapAnswer({ gapId: gap.id, ...values, question, etag });
    },
    done: "Approved. The next visitor gets this answer, and checks watch it.",
  });
  // What was typed stays if someone else answers the gap meanwhile.
  if (gap.status === GapStatus.ANSWERED && gap.curatedAnswerId && !form.isDirty)
    return <Answered answerId={gap.curatedAnswerId} />;
  return <Approval gap={gap} form={form} />;
}

function Answered({ answerId }: { answerId: string }) {
  const path = useProjectPath();
  const query = useCuratedAnswer(answerId);
  return (
    <Loaded query={query}>
      {(answer) => (
        <>
          <FlagNotice answer={answer} />
          <AnswerContent answer={answer} />
          <Group gap="xs">
            <Button component={Link} to={path(`answers/${answerId}`)} variant="default">
              Edit the curated answer
            </Button>
            <Hint>It has {plural(answer.questions.length, "wording")}.</Hint>
          </Group>
        </>
      )}
    </Loaded>
  );
}

interface Props {
  gap: KnowledgeGap;
  form: ServerForm<ReturnType<typeof valuesOf>>;
}

function Approval({ gap, form }: Props) {
  const hasChatModel = useProject().chatProvider !== NO_CHAT_MODEL;
  const draft = useAction(async () => {
    const drafted = await admin.draftGapAnswer({ gapId: gap.id });
    form.set({ answer: drafted.answer });
    return drafted;
  });
  const askToDraft = () => {
    if (!form.values.answer.trim()) return draft.mutate();
    confirm({
      title: "Replace the text with a draft?",
      body: "What is in the box now will be lost.",
      verb: "Replace",
      onConfirm: draft.mutate,
    });
  };
  const drafted = form.isDirty ? draft.data : undefined;
  const segments = marked(form.values.answer, drafted?.unsupportedSentences ?? []);
  return (
    <Form form={form}>
      <Textarea
        {...form.field("answer", "Your answer")}
        description="Markdown. Visitors get it whole, exactly as you write it."
        minRows={7}
        readOnly={draft.isPending}
      />
      {segments.some(({ mark }) => mark) ? (
        <Review segments={segments} />
      ) : (
        <TextPreview text={form.values.answer} />
      )}
      {!!drafted?.passages.length && (
        <Hint>
          Drafted from {[...new Set(drafted.passages.map(({ title }) => title))].join(", ")}.
        </Hint>
      )}
      <Wordings gap={gap} form={form} />
      <TextInput
        {...form.field("title", "Title")}
        placeholder={
          gap.publishedQuestion ? "As before" : publishedWording(gap, form.values.leftOutQuestions)
        }
        description="Visitors see it as the answer’s source."
      />
      <Group gap="xs">
        <Button type="submit" loading={form.isSaving}>
          Approve answer
        </Button>
        <Button
          variant="default"
          leftSection={<Sparkles />}
          disabled={!hasChatModel}
          loading={draft.isPending}
          onClick={askToDraft}
        >
          Draft with the chat model
        </Button>
      </Group>
      {!hasChatModel && <Hint>Drafting needs a chat model. Choose one under Settings.</Hint>}
      <LeaveGuard isDirty={form.isDirty && !form.isSaving} />
    </Form>
  );
}

function Wordings({ gap, form }: Props) {
  const leftOut = form.values.leftOutQuestions;
  const [settled] = useDebouncedValue(leftOut, WORDINGS_PAUSE_MS);
  const toggle = (question: string, isKept: boolean) =>
    form.set({
      leftOutQuestions: isKept ? leftOut.filter((it) => it !== question) : [...leftOut, question],
    });
  if (!gap.examples.length) return null;
  return (
    <>
      <FieldGroup
        label="Wordings that get it"
        description="Each gets a check. Untick any that asks something else or holds anything personal."
        error={form.field("leftOutQuestions", "Wordings").error}
      >
        {gap.examples.map(({ question, messageId }) => (
          <Checkbox
            key={messageId}
            label={question}
            classNames={{ label: "verbatim" }}
            checked={!leftOut.includes(question)}
            onChange={({ target }) => toggle(question, target.checked)}
          />
        ))}
        {!publishedWording(gap, leftOut) && (
          <Hint>None is left, so write the question as the title.</Hint>
        )}
        {gap.examples.length >= MOST_EXAMPLES && (
          <Hint>These are the latest {MOST_EXAMPLES}. Any older ones get the answer too.</Hint>
        )}
      </FieldGroup>
      <TakenQuestions
        questions={keptWordings(gap, settled)}
        text={form.values.answer}
        answerId={gap.curatedAnswerId}
      />
    </>
  );
}

/** Previews the answer with the parts to review marked. */
function Review({ segments }: { segments: Segment[] }) {
  const number = (mark: Segment["mark"]) =>
    segments.filter((segment) => segment.mark === mark).length;
  const [blanks, unsupported] = [number("blank"), number("unsupported")];
  const tasks = [
    blanks && `fill in ${plural(blanks, "blank")}`,
    unsupported && `check ${plural(unsupported, "sentence")} that your content does not support`,
  ];
  return (
    <Paper withBorder p="sm" bg="var(--sunken)">
      <Stack gap={6}>
        <Text fw={600} role="status">
          Before you approve, {tasks.filter(Boolean).join(" and ")}.
        </Text>
        <Text className="verbatim" lh={1.6}>
          {segments.map(({ text, mark }, index) =>
            mark ? (
              <mark
                key={index}
                style={
                  mark === "blank"
                    ? { fontWeight: 600, outline: "1px dashed var(--caution)" }
                    : undefined
                }
              >
                {text}
              </mark>
            ) : (
              text
            ),
          )}
        </Text>
      </Stack>
    </Paper>
  );
}
