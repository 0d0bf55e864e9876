import { useQuery } from "@connectrpc/connect-query";
import { useLocation, useParams } from "react-router";
import { CorrectReply } from "../answers/correct-reply";
import { Admin } from "../api/clients";
import { Question, Reply } from "../conversations/reply";
import { isPrivate, PrivateNote } from "../privacy/modes";
import { useProjectPath } from "../shell/context";
import { Loaded } from "../ui/loaded";
import { Page } from "../ui/page";
import { TraceView } from "./trace-view";

export default function TracePage() {
  const { conversationId, messageId } = useParams();
  const query = useQuery(Admin.getConversation, { conversationId });
  const trace = useQuery(Admin.getTrace, { messageId });
  const { search } = useLocation();
  const back = {
    to: useProjectPath()(`conversations/${conversationId}${search}`),
    label: "Conversation",
  };
  return (
    <Page title="Why did it say that?" back={back}>
      <Loaded query={query}>
        {(conversation) => {
          const { messages } = conversation;
          const isSealed = isPrivate(conversation);
          const place = messages.findIndex(({ id }) => id === messageId);
          const [question, reply] = [messages[place - 1], messages[place]];
          return (
            <>
              {isSealed && (
                <PrivateNote title="This conversation is private">
                  The question, the reply and the passages are encrypted to the visitor. The timings
                  and the confidence are not kept, since they would tell which passages those were.
                </PrivateNote>
              )}
              {question && reply && (
                <>
                  <Question message={question} isSealed={isSealed} />
                  <Reply
                    message={reply}
                    isSealed={isSealed}
                    action={<CorrectReply reply={reply} messages={messages} />}
                  />
                </>
              )}
              <Loaded query={trace}>
                {(trace) => (
                  <TraceView
                    trace={trace}
                    reply={reply}
                    question={isSealed ? undefined : (question?.text ?? "")}
                  />
                )}
              </Loaded>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
