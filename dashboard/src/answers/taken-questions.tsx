import { Outcome } from "@citewell/client/conversation_pb";
import type { CuratedAnswerPreview } from "@citewell/client/curated_answer_pb";
import { skipToken, useQuery } from "@connectrpc/connect-query";
import { Anchor, Button, Paper, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useState } from "react";
import { Link } from "react-router";
import { Admin } from "../api/clients";
import { isPrivate } from "../privacy/modes";
import { useProject, useProjectPath } from "../shell/context";
import { count, plural } from "../ui/format";
import { Loaded } from "../ui/loaded";
import { Hint } from "../ui/primitives";
import { ONCE_PER_FORM } from "./queries";

/** A preview takes a second or two, so it waits until the wordings have stopped changing. */
export const WORDINGS_PAUSE_MS = 1000;

const SHOWN_AT_FIRST = 5;

const ENDINGS: Partial<Record<Outcome, string>> = {
  [Outcome.QUOTED]: "Answered",
  [Outcome.GENERATED]: "Answered",
  [Outcome.NOT_SURE]: "Not sure",
  [Outcome.REFUSED]: "Refused",
};

interface Props {
  questions: string[];
  /** What visitors would be told, which helps to recognise paraphrases. */
  text: string;
  /** The answer whose wordings these replace, if there is one. */
  answerId?: string;
}

/** Shows which of the visitors' recent questions an answer with these wordings would take. */
export function TakenQuestions({ questions, text: typed, answerId }: Props) {
  const project = useProject();
  const [text] = useDebouncedValue(typed, WORDINGS_PAUSE_MS);
  const request = { projectId: project.id, questions, text, curatedAnswerId: answerId };
  const query = useQuery(
    Admin.previewCuratedAnswer,
    questions.length ? request : skipToken,
    ONCE_PER_FORM,
  );
  const title = "Recent questions that would get it";
  return (
    <Paper role="group" aria-label={title} withBorder p="sm" bg="var(--sunken)">
      <Stack gap={6}>
        <Text fw={500}>{title}</Text>
        {questions.length ? (
          <Loaded query={query}>{(preview) => <Taken preview={preview} />}</Loaded>
        ) : (
          <Hint>They are listed here once there is a wording.</Hint>
        )}
        {isPrivate(project) && <Hint>Private conversations cannot be read, so none is tried.</Hint>}
      </Stack>
    </Paper>
  );
}

function Taken({ preview: { takenQuestions, triedCount } }: { preview: CuratedAnswerPreview }) {
  const path = useProjectPath();
  const [showsAll, setShowsAll] = useState(false);
  if (!triedCount) return <Hint>There are no visitors’ questions to try yet.</Hint>;
  const shown = showsAll ? takenQuestions : takenQuestions.slice(0, SHOWN_AT_FIRST);
  return (
    <>
      <Text role="status" size="xs" c="dimmed">
        {takenQuestions.length ? count(takenQuestions.length) : "None"} of the latest{" "}
        {plural(triedCount, "question")}.
      </Text>
      {shown.map(({ question, count: times, conversationId, outcome }) => (
        <div key={question}>
          {/* It opens in a new tab, so that nothing typed is lost. */}
          <Anchor
            component={Link}
            to={path(`conversations/${conversationId}`)}
            target="_blank"
            className="verbatim"
            lineClamp={2}
          >
            {question}
          </Anchor>
          <Hint>
            {times === 1 ? "Asked once" : `Asked ${count(times)} times`}
            {ENDINGS[outcome] && ` · ${times === 1 ? "" : "Last time: "}${ENDINGS[outcome]}`}
          </Hint>
        </div>
      ))}
      {shown.length < takenQuestions.length && (
        <Button variant="subtle" size="xs" onClick={() => setShowsAll(true)}>
          Show all {count(takenQuestions.length)}
        </Button>
      )}
    </>
  );
}
