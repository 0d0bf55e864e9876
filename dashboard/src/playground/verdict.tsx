import type { SearchResponse } from "@citewell/client/ingest_service_pb";
import { Alert, Anchor, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { PencilLine } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { AnswerContent } from "../answers/answer-content";
import { CorrectAnswer } from "../answers/correct-answer";
import { useCuratedAnswer } from "../answers/queries";
import { Admin } from "../api/clients";
import { useMay, useProjectPath } from "../shell/context";
import { useSkills } from "../skills/catalogue";
import { percent } from "../ui/format";
import { Loaded } from "../ui/loaded";

const PASSAGES_OFFERED = 3;

function titleOf({ answerable, onSubject, trace }: SearchResponse): string {
  if (trace?.curatedAnswerId)
    return answerable ? "This would get a curated answer" : "A curated answer would refuse this";
  if (answerable) return "This would be answered";
  return onSubject ? "This would get “not sure”, with suggested passages" : "This would be refused";
}

interface Props {
  found: SearchResponse;
  question: string;
  earlierQuestion: string;
}

/** Says how the question would end, and offers to correct that. */
export function Verdict({ found, question, earlierQuestion }: Props) {
  const path = useProjectPath();
  const mayCorrect = useMay()(Admin.createCuratedAnswer);
  const [isCorrecting, setCorrecting] = useState(false);
  const answerId = found.trace?.curatedAnswerId;
  return (
    <>
      <Alert role="status" color={found.answerable ? "green" : "yellow"} title={titleOf(found)}>
        <Stack gap="xs">
          {answerId ? <Curated answerId={answerId} /> : <Confidence found={found} />}
          <Group gap="4px 16px">
            {mayCorrect && (
              <Button
                variant="default"
                size="xs"
                leftSection={<PencilLine />}
                onClick={() => setCorrecting(true)}
              >
                Correct this answer
              </Button>
            )}
            {answerId && (
              <Anchor component={Link} to={path(`answers/${answerId}`)} fw={500}>
                Open the curated answer
              </Anchor>
            )}
          </Group>
        </Stack>
      </Alert>
      {isCorrecting && (
        <CorrectAnswer
          questions={[question]}
          passages={found.hits.slice(0, PASSAGES_OFFERED)}
          earlierQuestion={earlierQuestion}
          curatedAnswerId={answerId}
          onDone={() => setCorrecting(false)}
        />
      )}
    </>
  );
}

function Curated({ answerId }: { answerId: string }) {
  const query = useCuratedAnswer(answerId);
  return (
    <Paper withBorder p="sm">
      <Loaded query={query}>{(answer) => <AnswerContent answer={answer} />}</Loaded>
    </Paper>
  );
}

function Confidence({ found: { confidence, trace, hits } }: { found: SearchResponse }) {
  const hasSkills = useSkills().data?.some((it) => it.enabled && !it.unavailableReason);
  if (!trace || !hits.length) return null;
  return (
    <Text>
      The confidence is {percent(confidence)}, and the threshold is{" "}
      {percent(trace.confidenceThreshold)}.
      {hasSkills &&
        " That is by the content alone: the chat model may also use a skill. Ask the test bot to see that."}
    </Text>
  );
}
