import { Role, type Conversation } from "@citewell/client/conversation_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Anchor, Button, Group } from "@mantine/core";
import { Link, useParams } from "react-router";
import { CorrectReply } from "../answers/correct-reply";
import { useDeletion } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { MakeCheck } from "../checks/make-check";
import { isPrivate, PrivateNote } from "../privacy/modes";
import { useMay, useProject, useProjectPath } from "../shell/context";
import { confirm } from "../ui/dialogs";
import { dateTime, plural } from "../ui/format";
import { LoadedPage } from "../ui/loaded";
import { Page } from "../ui/page";
import { Hint } from "../ui/primitives";
import { useConversationFilters } from "./filters";
import { Neighbours } from "./neighbours";
import { Question, Reply } from "./reply";

export default function TranscriptPage() {
  const { conversationId } = useParams();
  const query = useQuery(Admin.getConversation, { conversationId });
  return (
    <LoadedPage title="Conversation" query={query}>
      {(conversation) => <Transcript key={conversation.id} conversation={conversation} />}
    </LoadedPage>
  );
}

function Transcript({ conversation }: { conversation: Conversation }) {
  const { id, createTime, subject, test, questionCount, messages } = conversation;
  const { search } = useConversationFilters();
  const list = useProjectPath()(`conversations${search}`);
  const mayDelete = useMay()(Admin.deleteConversation);
  const remove = useDeletion(
    () => admin.deleteConversation({ conversationId: id }),
    list,
    "The conversation is deleted.",
  );
  const askToDelete = () =>
    confirm({
      title: "Delete this conversation?",
      body: "Its messages, files, shared links, feedback and part in any gap go for good.",
      verb: "Delete",
      onConfirm: remove.mutate,
    });
  const isSealed = isPrivate(conversation);
  const visitor = subject ? `Signed in as ${subject}` : "Anonymous visitor";
  return (
    <Page
      narrow
      title="Conversation"
      back={{ to: list, label: "Conversations" }}
      description={
        <>
          {[
            createTime && dateTime(createTime),
            test ? "Test" : visitor,
            plural(questionCount, "question"),
          ].join(" · ")}
          <Hint>{id}</Hint>
        </>
      }
      actions={
        <>
          <Neighbours conversationId={id} />
          {mayDelete && (
            <>
              <EraseVisitor conversationId={id} then={list} />
              <Button variant="default" loading={remove.isPending} onClick={askToDelete}>
                Delete
              </Button>
            </>
          )}
        </>
      }
    >
      {isSealed && (
        <PrivateNote title="This conversation is private">
          What was said is encrypted to the visitor’s browser, and no stored key opens it. You see
          how each question ended, and what the visitor chose to send.
        </PrivateNote>
      )}
      {messages.map((message) =>
        message.role === Role.USER ? (
          <Question key={message.id} message={message} isSealed={isSealed} />
        ) : (
          <Reply
            key={message.id}
            message={message}
            isSealed={isSealed}
            action={
              <Group gap="4px 16px">
                <CorrectReply reply={message} messages={messages} />
                {!isSealed && <MakeCheck reply={message} />}
                <Anchor component={Link} to={message.id + search} fw={500}>
                  Why did it say that?
                </Anchor>
              </Group>
            }
          />
        ),
      )}
    </Page>
  );
}

function EraseVisitor({ conversationId, then }: { conversationId: string; then: string }) {
  const { id: projectId } = useProject();
  const erase = useDeletion(
    () => admin.eraseVisitor({ projectId, conversationId }),
    then,
    "The visitor’s conversations are erased.",
  );
  const askToErase = () =>
    confirm({
      title: "Erase all that this visitor asked?",
      body: "This conversation and their others go for good, with their files, shared links, feedback, part in any gap, messages in the inbox and the checks made from them.",
      verb: "Erase",
      onConfirm: erase.mutate,
    });
  return (
    <Button variant="default" loading={erase.isPending} onClick={askToErase}>
      Erase visitor
    </Button>
  );
}
