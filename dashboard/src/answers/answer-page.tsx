import type { CuratedAnswer } from "@citewell/client/curated_answer_pb";
import { Anchor, Button, Group, Text } from "@mantine/core";
import { Link, useParams } from "react-router";
import { useDeletion } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { EditForm } from "../forms/edit-form";
import { useMay, useProjectPath } from "../shell/context";
import { plural } from "../ui/format";
import { LoadedPage } from "../ui/loaded";
import { Card, Page } from "../ui/page";
import { Status, When } from "../ui/primitives";
import { askToDelete, DELETED, useToggle } from "./actions";
import { AnswerContent } from "./answer-content";
import { AnswerFields } from "./answer-fields";
import { FlagNotice, lookOf } from "./flags";
import { useCuratedAnswer } from "./queries";
import { useAnswerForm } from "./use-answer-form";
import { titleOf, valuesOf } from "./values";

export default function AnswerPage() {
  const query = useCuratedAnswer(useParams().answerId);
  return (
    <LoadedPage title="Curated answer" query={query}>
      {(answer) => <Answer key={answer.id} answer={answer} />}
    </LoadedPage>
  );
}

function Answer({ answer }: { answer: CuratedAnswer }) {
  const path = useProjectPath();
  const mayEdit = useMay()(Admin.updateCuratedAnswer);
  return (
    <Page
      title={titleOf(answer)}
      back={{ to: path("answers"), label: "Curated answers" }}
      description={
        <Group gap="2px 16px">
          <Status look={lookOf(answer)} />
          <span>Given {plural(answer.replyCount, "time")}</span>
          <span>
            Edited <When time={answer.updateTime} />
          </span>
          {answer.documentId && (
            <Anchor component={Link} to={path(`documents/${answer.documentId}`)}>
              The document that it cites
            </Anchor>
          )}
        </Group>
      }
      actions={mayEdit && <Actions answer={answer} />}
    >
      <FlagNotice answer={answer} />
      {mayEdit ? <Editor answer={answer} /> : <Summary answer={answer} />}
    </Page>
  );
}

function Actions({ answer }: { answer: CuratedAnswer }) {
  const toggle = useToggle(answer);
  const remove = useDeletion(
    () => admin.deleteCuratedAnswer({ curatedAnswerId: answer.id }),
    useProjectPath()("answers"),
    DELETED,
  );
  return (
    <>
      <Button variant="default" loading={toggle.isPending} onClick={() => toggle.mutate()}>
        {toggle.verb}
      </Button>
      <Button
        variant="default"
        loading={remove.isPending}
        onClick={() => askToDelete(answer, remove.mutate)}
      >
        Delete
      </Button>
    </>
  );
}

function Editor({ answer }: { answer: CuratedAnswer }) {
  const form = useAnswerForm({ values: valuesOf(answer), answer });
  return (
    <EditForm form={form} mayEdit>
      <AnswerFields form={form} answerId={answer.id} />
    </EditForm>
  );
}

function Summary({ answer }: { answer: CuratedAnswer }) {
  return (
    <>
      <Card title="Questions">
        <Text className="verbatim">{answer.questions.join("\n")}</Text>
      </Card>
      <Card title="Answer">
        <AnswerContent answer={answer} />
      </Card>
    </>
  );
}
