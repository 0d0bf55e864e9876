import type { CuratedAnswer } from "@citewell/client/curated_answer_pb";
import { Box, Button, Group, Menu, Text } from "@mantine/core";
import { useDidUpdate } from "@mantine/hooks";
import { BadgeCheck, Plus, SearchX } from "lucide-react";
import { Link } from "react-router";
import { useAction } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { saveFile } from "../api/files";
import { useList } from "../api/queries";
import { FormDialog } from "../forms/form-dialog";
import { useMay, useProject } from "../shell/context";
import { PagedTable, type Column } from "../ui/data-table";
import { daysAgo } from "../ui/days";
import { Filter, SearchBox } from "../ui/filters";
import { count, plural } from "../ui/format";
import { Snippet } from "../ui/markdown";
import { Empty } from "../ui/notices";
import { Page } from "../ui/page";
import { MoreMenu, RowLink, Status, When } from "../ui/primitives";
import { useUrlFilters } from "../ui/url-state";
import { useEditor } from "../ui/use-editor";
import { askToDelete, DELETED, useToggle } from "./actions";
import { NO_ANSWER } from "./answer-content";
import { AnswerForm, DIALOG_WIDTH } from "./answer-form";
import { FlagNotice, lookOf } from "./flags";
import { ImportForm } from "./import-form";
import { useFlaggedCount } from "./queries";
import { titleOf } from "./values";

const COLUMNS: Column<CuratedAnswer>[] = [
  { title: "Question and answer", cell: (answer) => <Summary answer={answer} /> },
  { title: "Status", minor: true, cell: (answer) => <Status look={lookOf(answer)} /> },
  { title: "Given", kind: "number", minor: true, cell: (answer) => count(answer.replyCount) },
  { title: "Edited", minor: true, cell: (answer) => <When time={answer.updateTime} /> },
];

const ACTIONS: Column<CuratedAnswer> = {
  title: "Actions",
  kind: "actions",
  cell: (answer) => <Actions answer={answer} />,
};

export default function AnswersPage() {
  const projectId = useProject().id;
  const mayEdit = useMay()(Admin.createCuratedAnswer);
  const [adding, importing] = [useEditor(), useEditor()];
  const download = useAction(async () => {
    const parts: Uint8Array[] = [];
    for await (const { data } of admin.exportCuratedAnswers({ projectId })) parts.push(data);
    saveFile(`curated-answers-${daysAgo(0)}.csv`, parts);
  });
  return (
    <Page
      title="Curated answers"
      description="Your own replies. Visitors get them whole, ahead of anything that a search finds."
      actions={
        <>
          {mayEdit && (
            <Button leftSection={<Plus />} onClick={() => adding.open()}>
              New answer
            </Button>
          )}
          <MoreMenu label="Import and export">
            {mayEdit && <Menu.Item onClick={() => importing.open()}>Import CSV</Menu.Item>}
            <Menu.Item onClick={() => download.mutate()}>Export CSV</Menu.Item>
          </MoreMenu>
        </>
      }
    >
      <Answers mayEdit={mayEdit} onAdd={() => adding.open()} onImport={() => importing.open()} />
      <FormDialog editor={adding} title="New curated answer" size={DIALOG_WIDTH}>
        <AnswerForm onSaved={adding.close} onCancel={adding.close} />
      </FormDialog>
      <FormDialog editor={importing} title="Import curated answers" size="lg">
        <ImportForm onClose={importing.close} />
      </FormDialog>
    </Page>
  );
}

interface ListProps {
  mayEdit: boolean;
  onAdd: () => void;
  onImport: () => void;
}

function Answers(props: ListProps) {
  const projectId = useProject().id;
  const { values, bind, isFiltered } = useUrlFilters("q", "flagged");
  const request = { projectId, query: values.q, flagged: !!values.flagged };
  const list = useList(Admin.listCuratedAnswers, request);
  const flagged = useFlaggedCount(projectId);
  // Only the count is polled. The list, which may be long, is read when that has changed.
  useDidUpdate(() => void list.refetch(), [flagged]);
  if (!isFiltered && list.data?.length === 0) return <Invitation {...props} />;
  return (
    <>
      <Group gap="xs">
        <SearchBox label="Search answers" {...bind("q")} />
        <Filter
          label="Show"
          choices={{ "": "All answers", yes: `Need attention (${count(flagged)})` }}
          {...bind("flagged")}
        />
      </Group>
      <PagedTable
        label="Curated answers"
        list={list}
        columns={[...COLUMNS, props.mayEdit && ACTIONS]}
        empty={
          values.q ? (
            <Empty icon={SearchX} title="No answer matches">
              Try other words.
            </Empty>
          ) : (
            <Empty icon={BadgeCheck} title="Nothing needs your attention">
              An answer is listed here when its passage changes or goes.
            </Empty>
          )
        }
      />
    </>
  );
}

function Invitation({ mayEdit, onAdd, onImport }: ListProps) {
  return (
    <Empty
      icon={BadgeCheck}
      title="Get the questions that matter exactly right"
      action={
        mayEdit && (
          <Group gap="xs" justify="center">
            <Button onClick={onAdd}>Write your first answer</Button>
            <Button variant="default" onClick={onImport}>
              Import your FAQ
            </Button>
          </Group>
        )
      }
    >
      Write the answer or pick a passage, and visitors get it word for word. “Correct this answer”
      under a reply makes one too, and so does approving a knowledge gap’s answer.
    </Empty>
  );
}

function replyOf({ text, passage, noAnswer }: CuratedAnswer): string {
  if (noAnswer) return NO_ANSWER;
  if (!passage) return text;
  return passage.text && `From “${passage.title}”:\n\n${passage.text}`;
}

function Summary({ answer }: { answer: CuratedAnswer }) {
  const others = answer.questions.length - 1;
  const isFlagged = !!answer.flag && answer.enabled !== false;
  const edit = (
    <Button component={Link} to={answer.id} variant="default" size="xs">
      Edit the answer
    </Button>
  );
  return (
    <>
      <Text lineClamp={3}>
        <RowLink to={answer.id}>{titleOf(answer)}</RowLink>{" "}
        {others > 0 && (
          <Text span size="xs" c="dimmed">
            and {plural(others, "other wording")}
          </Text>
        )}
      </Text>
      {!(isFlagged && answer.passage) && <Snippet lines={2}>{replyOf(answer)}</Snippet>}
      <Group hiddenFrom="md" gap="2px 16px" mt={4} fz="xs" c="dimmed">
        <Status look={lookOf(answer)} />
        Given {plural(answer.replyCount, "time")}
      </Group>
      {isFlagged && (
        <Box mt="xs">
          <FlagNotice answer={answer} action={edit} />
        </Box>
      )}
    </>
  );
}

function Actions({ answer }: { answer: CuratedAnswer }) {
  const toggle = useToggle(answer);
  const remove = useAction(
    () => admin.deleteCuratedAnswer({ curatedAnswerId: answer.id }),
    DELETED,
  );
  return (
    <MoreMenu inRow label={`Actions for ${titleOf(answer)}`}>
      <Menu.Item component={Link} to={answer.id}>
        Edit
      </Menu.Item>
      <Menu.Item onClick={() => toggle.mutate()}>{toggle.verb}</Menu.Item>
      <Menu.Item c="var(--bad)" onClick={() => askToDelete(answer, remove.mutate)}>
        Delete
      </Menu.Item>
    </MoreMenu>
  );
}
