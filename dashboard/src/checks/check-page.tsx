import type { Check, CheckAnswer } from "@citewell/client/check_pb";
import { Outcome } from "@citewell/client/conversation_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Anchor, Button, Group, Menu, SimpleGrid, Text } from "@mantine/core";
import { Link, useParams } from "react-router";
import { useDeletion } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { PassageLink } from "../documents/passage";
import { FormDialog } from "../forms/form-dialog";
import { useMay, useProjectPath } from "../shell/context";
import { Facts, Hint, MoreMenu, Status, When } from "../ui/primitives";
import { confirm } from "../ui/dialogs";
import { percent } from "../ui/format";
import { LoadedPage } from "../ui/loaded";
import { Markdown } from "../ui/markdown";
import { Problem } from "../ui/notices";
import { Card, Page } from "../ui/page";
import { useEditor } from "../ui/use-editor";
import { Changes } from "./changes";
import { CheckForm } from "./check-form";
import { RunProgress, useCheckRun, type CheckRun } from "./run";
import { pollInterval } from "./summary";
import { CHECK_STATUSES, DUE, quoted } from "./words";

export default function CheckPage() {
  const { checkId } = useParams();
  const query = useQuery(
    Admin.getCheck,
    { checkId },
    { refetchInterval: ({ state }) => pollInterval(!!state.data?.due) },
  );
  return (
    <LoadedPage title="Check" query={query}>
      {(check) => <Details key={check.id} check={check} />}
    </LoadedPage>
  );
}

function Details({ check }: { check: Check }) {
  const { answer, passingAnswer, problems } = check;
  const path = useProjectPath();
  const mayEdit = useMay()(Admin.updateCheck);
  const run = useCheckRun([check.id]);
  const look = CHECK_STATUSES[check.status];
  return (
    <Page
      title={check.question}
      back={{ to: path("checks"), label: "Checks" }}
      actions={mayEdit && <Actions check={check} run={run} />}
      description={
        <Group gap="2px 16px">
          <span role="status">
            <Status look={look} />
          </span>
          {check.due && <Status look={DUE} />}
          {check.runTime && (
            <span>
              Last run <When time={check.runTime} />
            </span>
          )}
        </Group>
      }
    >
      {!run.result && <RunProgress run={run} />}
      {problems.length > 0 && (
        <Problem>
          {problems.map((problem, index) => (
            <Text key={index} className="verbatim">
              {problem}
            </Text>
          ))}
        </Problem>
      )}
      {answer && (
        <SimpleGrid cols={{ base: 1, md: passingAnswer ? 2 : 1 }} spacing="lg">
          {passingAnswer && <AnswerCard title="When it last passed" answer={passingAnswer} />}
          <AnswerCard title="Latest answer" answer={answer} />
        </SimpleGrid>
      )}
      {passingAnswer && <Changes check={check} />}
      <Expectations check={check} />
    </Page>
  );
}

function AnswerCard({ title, answer }: { title: string; answer: CheckAnswer }) {
  return (
    <Card
      title={title}
      description={
        <>
          {answer.outcome === Outcome.NOT_SURE && "Not sure · "}
          {answer.outcome === Outcome.REFUSED && "Refused · "}
          Confidence {percent(answer.confidence)} · <When time={answer.createTime} />
        </>
      }
    >
      <Markdown>{answer.text}</Markdown>
      {answer.citations.map((citation) => (
        <Text key={citation.number} component="div">
          [{citation.number}] <PassageLink passage={citation} />
        </Text>
      ))}
    </Card>
  );
}

function Expectations({ check }: { check: Check }) {
  const path = useProjectPath();
  const link = (screen: string, text: string) => (
    <Anchor component={Link} to={path(screen)}>
      {text}
    </Anchor>
  );
  return (
    <Card title="What it expects">
      <Facts
        facts={{
          "Asked after": check.earlierQuestions.join("\n"),
          "It must": check.expectRefusal ? "Be refused" : "Be answered",
          Citing: check.documentId
            ? link(`documents/${check.documentId}`, check.documentTitle)
            : check.expectedDocument,
          Containing: quoted(check.expectedPhrases),
          "Made from":
            check.conversationId && link(`conversations/${check.conversationId}`, "A conversation"),
        }}
      />
      {!check.expectRefusal && !check.expectedPhrases.length && (
        <Hint>
          It passes whatever the answer says
          {check.expectedDocument && ", as long as that cites the document"}. Expected phrases, such
          as a price or a deadline, make it stricter.
        </Hint>
      )}
    </Card>
  );
}

function Actions({ check, run }: { check: Check; run: CheckRun }) {
  const editing = useEditor();
  const remove = useDeletion(
    () => admin.deleteCheck({ checkId: check.id }),
    useProjectPath()("checks"),
    "The check is deleted.",
  );
  const askToDelete = () =>
    confirm({
      title: "Delete this check?",
      body: "You will no longer hear of it if this answer breaks. Your content stays as it is.",
      verb: "Delete",
      onConfirm: remove.mutate,
    });
  return (
    <>
      <Button variant="default" onClick={() => editing.open()}>
        Edit
      </Button>
      <Button loading={run.isRunning} onClick={run.start}>
        Run again
      </Button>
      <MoreMenu label="More actions">
        <Menu.Item c="var(--bad)" onClick={askToDelete}>
          Delete
        </Menu.Item>
      </MoreMenu>
      <FormDialog editor={editing} title="Edit check" size="lg">
        <CheckForm check={check} onClose={editing.close} />
      </FormDialog>
    </>
  );
}
