import { GapStatus, type KnowledgeGap } from "@citewell/client/knowledge_gap_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Anchor, Button } from "@mantine/core";
import { MessageCircleQuestion } from "lucide-react";
import { useEffect } from "react";
import { Link } from "react-router";
import { actOnEach, useAction } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { reload, useList } from "../api/queries";
import { isPrivate, PrivateNote } from "../privacy/modes";
import { useMay, useProject } from "../shell/context";
import { Hint, RowLink, Status, When } from "../ui/primitives";
import { PagedTable, SelectionBar, type Column } from "../ui/data-table";
import { confirm } from "../ui/dialogs";
import { TabbedView } from "../ui/filters";
import { count, plural } from "../ui/format";
import { Empty } from "../ui/notices";
import { Page } from "../ui/page";
import { useSelection, useUrlState, type Selection } from "../ui/url-state";
import { SuggestedMerges } from "./merges";

const TABS = { open: "Open", answered: "Answered", resolved: "Resolved", dismissed: "Dismissed" };
const VIEWS = {
  open: [
    GapStatus.OPEN,
    "When the assistant is not sure of an answer or has to refuse, the question is listed here with others like it.",
  ],
  answered: [GapStatus.ANSWERED, "A gap moves here when you approve an answer to it."],
  resolved: [GapStatus.RESOLVED, "A gap moves here by itself when new content answers it."],
  dismissed: [GapStatus.DISMISSED, "Dismiss a gap that is not yours to answer, and it moves here."],
} as const;

const nameOf = (gap: KnowledgeGap) => gap.question;

function otherWordings({ question, examples }: KnowledgeGap): string {
  const others = new Set(examples.map((example) => example.question));
  others.delete(question);
  return [...others].join(" · ");
}

const COLUMNS: Column<KnowledgeGap>[] = [
  {
    title: "Question",
    cell: (gap) => (
      <>
        <RowLink to={gap.id}>{gap.question}</RowLink>
        <Hint lines={1}>{otherWordings(gap)}</Hint>
      </>
    ),
  },
  { title: "Conversations", kind: "number", cell: (gap) => count(gap.conversationCount) },
  { title: "Times asked", kind: "number", minor: true, cell: (gap) => count(gap.occurrenceCount) },
  { title: "Last asked", minor: true, cell: (gap) => <When time={gap.lastAskedTime} /> },
];

export default function GapsPage() {
  const [address, update] = useUrlState("status", "selected");
  const view = Object.hasOwn(VIEWS, address.status)
    ? (address.status as keyof typeof VIEWS)
    : "open";
  const [status, whenEmpty] = VIEWS[view];
  const project = useProject();
  const list = useList(Admin.listKnowledgeGaps, { projectId: project.id, status });
  const selection = useSelection(list.data);
  const mayEdit = useMay()(Admin.mergeKnowledgeGaps);
  return (
    <Page
      title="Knowledge gaps"
      description="Questions that your content does not answer, the most asked first."
    >
      {isPrivate(project) && (
        <PrivateNote>
          This project is private. An unanswered question is counted, without its text, under{" "}
          <Anchor component={Link} to="../conversations" relative="path" underline="always">
            Conversations
          </Anchor>{" "}
          and in Analytics. It is listed here only if the visitor sends it to you.
        </PrivateNote>
      )}
      <Backlog projectId={project.id} onChange={list.refetch} />
      <TabbedView
        label="Status"
        choices={TABS}
        value={view}
        onChange={(status) => update({ status, selected: "" })}
      >
        {view === "open" && <SuggestedMerges />}
        <PagedTable
          label="Gaps"
          list={list}
          columns={COLUMNS}
          selection={mayEdit && { ...selection, nameOf }}
          empty={
            <Empty icon={MessageCircleQuestion} title={`No ${view} gaps`}>
              {view === "open" && isPrivate(project)
                ? "No visitor has sent you an unanswered question."
                : whenEmpty}
            </Empty>
          }
        />
        {mayEdit && <BulkActions selection={selection} areOpen={view === "open"} />}
      </TabbedView>
    </Page>
  );
}

/** Counts the questions that are in no gap yet, and calls back whenever that number changes. */
function Backlog({ projectId, onChange }: { projectId: string; onChange: () => unknown }) {
  const { data } = useQuery(
    Admin.listKnowledgeGaps,
    { projectId, pageSize: 1 },
    { refetchInterval: ({ state }) => (state.data?.ungroupedCount ? 3_000 : false) },
  );
  const left = data?.ungroupedCount ?? 0;
  useEffect(() => {
    if (!left) return;
    return () => void Promise.all([onChange(), reload(Admin.listGapMergeSuggestions)]);
  }, [left, onChange]);
  return left > 0 && <Status look={[`Grouping ${plural(left, "new question")}`, "busy"]} />;
}

function BulkActions({
  selection,
  areOpen,
}: {
  selection: Selection<KnowledgeGap>;
  areOpen: boolean;
}) {
  const [first, ...others] = selection.items;
  const chosen = plural(selection.items.length, "gap");
  const merge = useAction(async () => {
    await admin.mergeKnowledgeGaps({ gapId: first?.id, otherGapIds: others.map(({ id }) => id) });
    selection.set([]);
  }, "Merged.");
  const [verb, past, move] = areOpen
    ? (["Dismiss", "Dismissed", admin.dismissKnowledgeGap] as const)
    : (["Reopen", "Reopened", admin.reopenKnowledgeGap] as const);
  const moveAll = useAction(async () =>
    selection.set(
      await actOnEach(selection.items, ({ id }) => move({ gapId: id }), {
        nameOf,
        done: `${past} ${chosen}.`,
      }),
    ),
  );
  const askToMerge = () =>
    confirm({
      title: `Merge ${chosen}?`,
      body: `Their questions will count under “${first?.question}”. You can undo this on its page.`,
      verb: "Merge",
      onConfirm: merge.mutate,
    });
  return (
    <SelectionBar selection={selection}>
      <Button
        size="xs"
        variant="default"
        disabled={!others.length}
        loading={merge.isPending}
        onClick={askToMerge}
      >
        Merge
      </Button>
      <Button
        size="xs"
        variant="default"
        loading={moveAll.isPending}
        onClick={() => moveAll.mutate()}
      >
        {verb}
      </Button>
    </SelectionBar>
  );
}
