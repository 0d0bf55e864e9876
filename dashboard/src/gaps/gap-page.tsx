import { GapStatus, type KnowledgeGap } from "@citewell/client/knowledge_gap_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Alert, Anchor, Button, Grid, Group, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { CorrectAnswer } from "../answers/correct-answer";
import { isChunk } from "../answers/values";
import { useAction } from "../api/actions";
import { Admin, admin, Ingest } from "../api/clients";
import { PassageLink } from "../documents/passage";
import { useMay, useProjectPath } from "../shell/context";
import { Status, When } from "../ui/primitives";
import { plural } from "../ui/format";
import { Loaded, LoadedPage } from "../ui/loaded";
import { Markdown, Snippet } from "../ui/markdown";
import { Card, Page } from "../ui/page";
import { AnswerForm } from "./answer-form";
import { MergedGaps, SuggestedMerges } from "./merges";
import { GAP_STATUSES } from "./status";

const NEAREST_SHOWN = 3;

export default function GapPage() {
  const { gapId } = useParams();
  const query = useQuery(Admin.getKnowledgeGap, { gapId });
  return (
    <LoadedPage title="Knowledge gap" query={query}>
      {(gap) => <Gap key={gap.id} gap={gap} />}
    </LoadedPage>
  );
}

function Gap({ gap }: { gap: KnowledgeGap }) {
  const path = useProjectPath();
  const mayEdit = useMay()(Admin.approveGapAnswer);
  const isOpen = gap.status === GapStatus.OPEN;
  const move = useAction(() =>
    (isOpen ? admin.dismissKnowledgeGap : admin.reopenKnowledgeGap)({ gapId: gap.id }),
  );
  return (
    <Page
      title={gap.question}
      back={{ to: path("gaps"), label: "Knowledge gaps" }}
      description={
        <Group gap="2px 16px">
          <Status look={GAP_STATUSES[gap.status]} />
          <span>
            Asked in {plural(gap.conversationCount, "conversation")}, most recently{" "}
            <When time={gap.lastAskedTime} />
          </span>
        </Group>
      }
      actions={
        mayEdit && (
          <Button variant="default" loading={move.isPending} onClick={() => move.mutate()}>
            {isOpen ? "Dismiss" : "Reopen"}
          </Button>
        )
      }
    >
      <AnswerLink gap={gap} />
      <Grid gutter="lg">
        <Grid.Col span={{ base: 12, md: 7 }}>
          <Card
            title="Answer"
            description={
              mayEdit &&
              gap.status !== GapStatus.ANSWERED &&
              "Once approved it is a curated answer, and the next visitor gets it."
            }
          >
            {mayEdit ? (
              <AnswerForm gap={gap} />
            ) : (
              <Markdown>{gap.answer || "No answer has been approved."}</Markdown>
            )}
          </Card>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 5 }}>
          <Stack gap="lg">
            <Card title="How visitors put it">
              <Stack gap={8}>
                {gap.examples.map(({ question, conversationId, messageId }) =>
                  messageId ? (
                    <Anchor
                      key={messageId}
                      component={Link}
                      to={path(`conversations/${conversationId}/${messageId}`)}
                      className="verbatim"
                      lineClamp={3}
                    >
                      {question}
                    </Anchor>
                  ) : (
                    <Text key={conversationId} className="verbatim">
                      Searched for “{question}”
                    </Text>
                  ),
                )}
              </Stack>
            </Card>
            <SuggestedMerges shownGap={gap} />
            <MergedGaps gap={gap} />
            <NearestPassages gap={gap} />
          </Stack>
        </Grid.Col>
      </Grid>
    </Page>
  );
}

function AnswerLink({ gap: { status, curatedAnswerId, documentId } }: { gap: KnowledgeGap }) {
  const path = useProjectPath();
  const isOpen = status === GapStatus.OPEN;
  const isCurated = !!curatedAnswerId && status !== GapStatus.RESOLVED;
  if (!isCurated && !documentId) return null;
  return (
    <Alert role="status" color={isOpen ? "yellow" : "green"}>
      <Text>
        {isOpen ? "This is open although it has an answer in " : "Visitors get their answer from "}
        <Anchor
          component={Link}
          to={path(isCurated ? `answers/${curatedAnswerId}` : `documents/${documentId}`)}
        >
          this {isCurated ? "curated answer" : "document"}
        </Anchor>
        .
      </Text>
    </Alert>
  );
}

function NearestPassages({ gap }: { gap: KnowledgeGap }) {
  const { projectId, question, examples, status } = gap;
  const mayAnswer = useMay()(Admin.createCuratedAnswer);
  const path = useProjectPath();
  const navigate = useNavigate();
  const [isPicking, setPicking] = useState(false);
  const query = useQuery(
    Ingest.search,
    { projectId, query: question, limit: NEAREST_SHOWN },
    { refetchOnWindowFocus: false },
  );
  const passages = query.data?.hits.filter(isChunk) ?? [];
  return (
    <Card title="Nearest passages" description="The closest that your content comes.">
      <Loaded query={query}>
        {() =>
          passages.length ? (
            passages.map((hit) => (
              <div key={hit.chunkId}>
                <PassageLink passage={hit} />
                <Snippet lines={3}>{hit.text}</Snippet>
              </div>
            ))
          ) : (
            <Text c="dimmed">The project has no content yet.</Text>
          )
        }
      </Loaded>
      {mayAnswer && status === GapStatus.OPEN && passages.length > 0 && (
        <Button variant="default" size="xs" onClick={() => setPicking(true)}>
          Answer with a passage
        </Button>
      )}
      {isPicking && (
        <CorrectAnswer
          title="Answer this question"
          questions={[...new Set([question, ...examples.map((it) => it.question)])]}
          messageId={examples[0]?.messageId}
          passages={passages}
          // The gap closes in the background, so this page would still show it as open.
          onDone={(saved) =>
            saved ? void navigate(path(`answers/${saved.id}`)) : setPicking(false)
          }
        />
      )}
    </Card>
  );
}
