import { Decider, type PreviewedQuestion } from "@citewell/client/analytics_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Box, Group, Slider, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { Admin } from "../api/clients";
import { NO_CHAT_MODEL } from "../providers/names";
import { useMay, useProject, useProjectPath } from "../shell/context";
import { Hint, RowLink, Status } from "../ui/primitives";
import { DataTable } from "../ui/data-table";
import { TYPING_PAUSE_MS } from "../ui/filters";
import { count, plural } from "../ui/format";
import { Loaded } from "../ui/loaded";

const BARS = 25;
const CHANGES_SHOWN = 8;

const OTHER_DECIDERS: [Decider, string][] = [
  [Decider.CURATED_ANSWER, "given a curated answer"],
  [Decider.SKILL, "answered by a skill"],
  [Decider.CHAT_MODEL, "put to the chat model, which decides for itself"],
  [Decider.NO_CONTENT, "with nothing to quote"],
];

const byThreshold = ({ decider }: PreviewedQuestion) => decider === Decider.THRESHOLD;

interface Props {
  threshold: number | undefined;
  onChange: (threshold: number) => void;
}

/** How recent questions would have fared at a threshold that has not been saved. */
export function ThresholdPreview({ threshold, onChange }: Props) {
  const project = useProject();
  const mayEdit = useMay()(Admin.updateProject);
  const shown = Math.min(1, threshold ?? project.confidenceThreshold ?? 0) || 0;
  const [confidenceThreshold] = useDebouncedValue(shown, TYPING_PAUSE_MS);
  const query = useQuery(
    Admin.previewThreshold,
    { projectId: project.id, confidenceThreshold },
    { placeholderData: keepPreviousData },
  );
  const decided = query.data?.questions.filter(byThreshold) ?? [];
  return (
    <>
      <div>
        {decided.length > 0 && <Histogram questions={decided} />}
        <Slider
          thumbLabel="Threshold"
          min={0}
          max={1}
          step={0.01}
          label={null}
          size="sm"
          thumbSize={24}
          disabled={!mayEdit}
          value={shown}
          onChange={onChange}
        />
      </div>
      <Loaded query={query}>
        {({ questions }) =>
          questions.length ? (
            <Changes questions={questions} />
          ) : (
            <Text c="dimmed">
              Once visitors have asked, you will see here how their questions would have fared.
            </Text>
          )
        }
      </Loaded>
    </>
  );
}

/** Draws the questions by confidence above the slider. Screen readers get the text below. */
function Histogram({ questions }: { questions: PreviewedQuestion[] }) {
  const barOf = ({ confidence }: PreviewedQuestion) =>
    Math.min(BARS - 1, Math.floor(confidence * BARS));
  const bars = Array.from({ length: BARS }, (_, bar) =>
    questions.filter((question) => barOf(question) === bar),
  );
  const tallest = Math.max(...bars.map(({ length }) => length));
  return (
    <Group aria-hidden gap={2} h={56} px={6} mb={10} wrap="nowrap" align="flex-end">
      {bars.map((bar, index) => {
        const passing = (100 * bar.filter(({ wouldPass }) => wouldPass).length) / (bar.length || 1);
        const background = `linear-gradient(to top, var(--good) ${passing}%, var(--mantine-color-gray-5) 0)`;
        return (
          <Box
            key={index}
            flex={1}
            bdrs={2}
            h={`${(100 * bar.length) / tallest}%`}
            style={{ background }}
          />
        );
      })}
    </Group>
  );
}

function Summary({ questions, changed }: { questions: PreviewedQuestion[]; changed: number }) {
  const decided = questions.filter(byThreshold);
  const others = OTHER_DECIDERS.flatMap(([decider, words]) => {
    const { length } = questions.filter((question) => question.decider === decider);
    return length ? `${count(length)} ${words}` : [];
  });
  return (
    <div role="status">
      <Text>
        Of the last {plural(questions.length, "question")},{" "}
        {others.length > 0 &&
          `the threshold decides ${decided.length ? `${count(decided.length)}, and ` : "none."}`}
        {decided.length > 0 && (
          <>
            <b className="name">
              {count(decided.filter(({ wouldPass }) => wouldPass).length)} would pass
            </b>
            . Compared with the saved threshold, that changes{" "}
            {changed ? plural(changed, "outcome") : "nothing"}.
          </>
        )}
      </Text>
      {others.length > 0 && <Hint>The same at any threshold: {others.join("; ")}.</Hint>}
    </div>
  );
}

function Changes({ questions }: { questions: PreviewedQuestion[] }) {
  const path = useProjectPath();
  const passing =
    useProject().chatProvider === NO_CHAT_MODEL ? "Answered" : "Put to the chat model";
  const changed = questions.filter(({ passesNow, wouldPass }) => passesNow !== wouldPass);
  return (
    <>
      <Summary questions={questions} changed={changed.length} />
      {changed.length > 0 && (
        <DataTable
          label="Questions whose outcome changes"
          rows={changed.slice(0, CHANGES_SHOWN)}
          columns={[
            {
              title: "Question",
              cell: (it) => (
                <Text lineClamp={2}>
                  <RowLink to={path(`conversations/${it.conversationId}/${it.messageId}`)}>
                    {it.question}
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
                <Status look={it.wouldPass ? [passing, "good"] : ["Not answered", "caution"]} />
              ),
            },
          ]}
        />
      )}
      {changed.length > CHANGES_SHOWN && (
        <Hint>And {count(changed.length - CHANGES_SHOWN)} more.</Hint>
      )}
    </>
  );
}
