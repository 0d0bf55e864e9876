import { useQuery } from "@connectrpc/connect-query";
import { useParams } from "react-router";
import { Admin } from "../api/clients";
import { Question, Reply } from "../conversations/reply";
import { useProjectPath } from "../shell/context";
import { Loaded } from "../ui/loaded";
import { Page } from "../ui/page";
import { TraceView } from "./trace-view";

export default function TracePage() {
  const { conversationId, messageId } = useParams();
  const conversation = useQuery(Admin.getConversation, { conversationId });
  const trace = useQuery(Admin.getTrace, { messageId });
  const back = { to: useProjectPath()(`conversations/${conversationId}`), label: "Conversation" };
  return (
    <Page title="Why did it say that?" back={back}>
      <Loaded query={conversation}>
        {({ messages }) => {
          const place = messages.findIndex(({ id }) => id === messageId);
          const [question, reply] = [messages[place - 1]?.text ?? "", messages[place]];
          return (
            <>
              {reply && (
                <>
                  <Question>{question}</Question>
                  <Reply message={reply} />
                </>
              )}
              <Loaded query={trace}>
                {(trace) => <TraceView trace={trace} question={question} />}
              </Loaded>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
