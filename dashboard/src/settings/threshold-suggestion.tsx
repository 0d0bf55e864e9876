import type {
  LabelledQuestion,
  ThresholdScore,
  ThresholdSuggestion as Suggestion,
} from "@citewell/client/check_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Anchor, Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import { Admin } from "../api/clients";
import { useMay, useProject, useProjectPath } from "../shell/context";
import { Hint, RowLink, Status } from "../ui/primitives";
import { DataTable } from "../ui/data-table";
import { count, plural } from "../ui/format";
import { Loaded } from "../ui/loaded";
import { Card } from "../ui/page";

const CHANGES_SHOWN = 20;

interface Props {
  /** The threshold that is in the form now. */
  threshold: number | undefined;
  onChange: (threshold: number) => void;
}

export function ThresholdSuggestion(props: Props) {
  const query = useQuery(Admin.suggestThreshold, { projectId: useProject().id });
  const path = useProjectPath();
  return (
    <Card
      title="Suggested threshold"
      description={
        <>
          Your{" "}
          <Anchor component={Link} to={path("checks")} underline="always">
            checks
          </Anchor>{" "}
          and your visitors’ ratings tell which questions should be answered, and which not.
        </>
      }
    >
      <Loaded query={query}>
        {(suggestion) =>
          suggestion.current && suggestion.suggested ? (
            <Comparison
              {...props}
              suggestion={suggestion}
              current={suggestion.current}
              suggested={suggestion.suggested}
            />
          ) : (
            <TooFew suggestion={suggestion} />
          )
        }
      </Loaded>
    </Card>
  );
}

function TooFew({ suggestion }: { suggestion: Suggestion }) {
  const { neededCount, answerableCount, unanswerableCount } = suggestion;
  const lacking = Object.entries({ answered: answerableCount, refused: unanswerableCount })
    .filter(([, known]) => known < neededCount)
    .map(
      ([fate, known]) => `${plural(neededCount - known, "more question")} that should be ${fate}`,
    );
  return (
    <Text>
      There are too few to tell. It takes {count(neededCount)} of each kind, so it still needs{" "}
      {lacking.join(", and ")}.
    </Text>
  );
}

function Comparison({
  suggestion: { answerableCount, unanswerableCount, questions },
  current,
  suggested,
  threshold,
  onChange,
}: Props & { suggestion: Suggestion; current: ThresholdScore; suggested: ThresholdScore }) {
  const mayEdit = useMay()(Admin.updateProject);
  const [from, to] = [current.confidenceThreshold, suggested.confidenceThreshold];
  const rows = [
    { name: "Present", ...current },
    ...(to === from ? [] : [{ name: "Suggested", ...suggested }]),
  ];
  return (
    <>
      <DataTable
        label="How each threshold fares"
        rows={rows}
        columns={[
          { title: "Threshold", cell: (it) => `${it.name}: ${it.confidenceThreshold}` },
          {
            title: "Rightly kept",
            kind: "number",
            cell: (it) => `${count(it.keptCount)} of ${count(answerableCount)}`,
          },
          {
            title: "Rightly not answered",
            kind: "number",
            cell: (it) => `${count(it.refusedCount)} of ${count(unanswerableCount)}`,
          },
        ]}
      />
      {to === from ? (
        <Text>No other threshold does better.</Text>
      ) : (
        <>
          <ChangedSides questions={questions} from={from} to={to} />
          {mayEdit && (
            <Group gap="sm">
              <Button variant="default" onClick={() => onChange(to)}>
                Use {to}
              </Button>
              <Text role="status" c="dimmed">
                {threshold === to && "It is in the form above. Save to apply it."}
              </Text>
            </Group>
          )}
        </>
      )}
    </>
  );
}

function ChangedSides({
  questions,
  from,
  to,
}: {
  questions: LabelledQuestion[];
  from: number;
  to: number;
}) {
  const path = useProjectPath();
  const isKept = ({ confidence }: LabelledQuestion, threshold: number) => confidence >= threshold;
  const isRight = (question: LabelledQuestion) => isKept(question, to) === question.answerable;
  // List the mistakes first, so that shortening the list does not hide them.
  const changed = questions
    .filter((question) => isKept(question, from) !== isKept(question, to))
    .sort((a, b) => Number(isRight(a)) - Number(isRight(b)));
  const outcome = to < from ? "Answered" : "Not answered";
  return (
    <>
      <Text>{plural(changed.length, "question")} would change sides.</Text>
      <DataTable
        label="Questions that would change sides"
        rows={changed.slice(0, CHANGES_SHOWN)}
        columns={[
          {
            title: "Question",
            cell: ({ checkId, conversationId, question }) => (
              <Text lineClamp={2}>
                <RowLink
                  to={path(checkId ? `checks/${checkId}` : `conversations/${conversationId}`)}
                >
                  {question}
                </RowLink>
              </Text>
            ),
          },
          {
            title: "Confidence",
            kind: "number",
            minor: true,
            cell: (it) => it.confidence.toFixed(2),
          },
          {
            title: "Would be",
            cell: (it) => (
              <Status
                look={
                  isRight(it) ? [`${outcome}, rightly`, "good"] : [`${outcome}, wrongly`, "bad"]
                }
              />
            ),
          },
        ]}
      />
      {changed.length > CHANGES_SHOWN && (
        <Hint>And {count(changed.length - CHANGES_SHOWN)} more.</Hint>
      )}
    </>
  );
}
