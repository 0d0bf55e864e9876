import type { Conversation } from "@citewell/client/conversation_pb";
import { Badge, Button, Group, Stack } from "@mantine/core";
import { Lock, MessagesSquare, SearchX, ThumbsDown, ThumbsUp } from "lucide-react";
import { Link } from "react-router";
import { actOnEach, useAction } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { useList } from "../api/queries";
import { isPrivate, PrivateNote } from "../privacy/modes";
import { useMay, useProject } from "../shell/context";
import { Hint, RowLink, Status, When } from "../ui/primitives";
import { PagedTable, SelectionBar, type Column } from "../ui/data-table";
import { confirm } from "../ui/dialogs";
import { plural } from "../ui/format";
import { Empty } from "../ui/notices";
import { Page } from "../ui/page";
import { useSelection } from "../ui/url-state";
import { ExportMenu } from "./export-menu";
import { ConversationFilters, useConversationFilters } from "./filters";
import { statusesOf } from "./status";

const nameOf = (conversation: Conversation) =>
  isPrivate(conversation) ? "Private conversation" : conversation.title;

function Opening({ conversation }: { conversation: Conversation }) {
  const { id, test, replyPreview } = conversation;
  const { search } = useConversationFilters();
  return (
    <>
      {isPrivate(conversation) && <Lock style={{ verticalAlign: -2, marginRight: 6 }} />}
      <RowLink to={id + search}>{nameOf(conversation)}</RowLink>{" "}
      {test && <Badge ml={4}>Test</Badge>}
      {replyPreview && <Hint lines={1}>{replyPreview}</Hint>}
    </>
  );
}

const COLUMNS: Column<Conversation>[] = [
  { title: "First question", cell: (it) => <Opening conversation={it} /> },
  {
    title: "Outcome",
    cell: (it) => (
      <Stack gap={0}>
        {statusesOf(it.outcomes).map((look) => (
          <Status key={look[0]} look={look} />
        ))}
      </Stack>
    ),
  },
  {
    title: "Rating",
    minor: true,
    cell: (it) => (
      <Group gap={6} wrap="nowrap">
        {it.ratedUp && <ThumbsUp role="img" aria-label="Helpful" color="var(--good)" />}
        {it.ratedDown && <ThumbsDown role="img" aria-label="Not helpful" color="var(--bad)" />}
      </Group>
    ),
  },
  { title: "Questions", minor: true, kind: "number", cell: (it) => it.questionCount },
  { title: "Began", minor: true, cell: (it) => <When time={it.createTime} /> },
];

export default function ConversationsPage() {
  const { request, isFiltered } = useConversationFilters();
  const list = useList(Admin.listConversations, request);
  const selection = useSelection(list.data);
  const hasPrivate = isPrivate(useProject()) || list.data?.some(isPrivate);
  const mayDelete = useMay()(Admin.deleteConversation);
  const chosen = plural(selection.items.length, "conversation");
  const remove = useAction(() =>
    actOnEach(selection.items, ({ id }) => admin.deleteConversation({ conversationId: id }), {
      nameOf,
      done: `Deleted ${chosen}.`,
    }),
  );
  const askToDelete = () =>
    confirm({
      title: `Delete ${chosen}?`,
      body: "Their messages, files, shared links, feedback and part in any gap go for good.",
      verb: "Delete",
      onConfirm: remove.mutate,
    });
  return (
    <Page
      title="Conversations"
      description="What visitors asked, and what they were told."
      actions={<ExportMenu />}
    >
      {hasPrivate && (
        <PrivateNote>
          Only the visitor can read a private conversation. It has no title here, a search for words
          does not find it, and an export leaves its text out.
        </PrivateNote>
      )}
      <ConversationFilters />
      <PagedTable
        label="Conversations"
        list={list}
        columns={COLUMNS}
        selection={mayDelete && { ...selection, nameOf }}
        empty={
          isFiltered ? (
            <Empty
              icon={SearchX}
              title="No conversation matches"
              action={
                <Button variant="default" component={Link} to=".">
                  Clear filters
                </Button>
              }
            >
              Try fewer words or other days. The start of a word needs three letters.
            </Empty>
          ) : (
            <Empty icon={MessagesSquare} title="No conversations yet">
              They appear here as soon as someone asks. Choose “Test the assistant” to ask one
              yourself.
            </Empty>
          )
        }
      />
      {mayDelete && (
        <SelectionBar selection={selection}>
          <Button size="xs" color="red" loading={remove.isPending} onClick={askToDelete}>
            Delete
          </Button>
        </SelectionBar>
      )}
    </Page>
  );
}
