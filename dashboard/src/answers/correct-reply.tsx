import { Role, type Message } from "@citewell/client/conversation_pb";
import { skipToken, useQuery } from "@connectrpc/connect-query";
import { Anchor, Button } from "@mantine/core";
import { PencilLine } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { Admin } from "../api/clients";
import { useMay, useProjectPath } from "../shell/context";
import { CorrectAnswer } from "./correct-answer";

interface Props {
  reply: Message;
  /** All the messages of its conversation. */
  messages: Message[];
}

/** The reply's suggestions, with those that the visitor opened first. */
function suggestionsOf({ suggestions, chosenSuggestions }: Message) {
  const isOpened = ({ number }: { number: number }) => Number(chosenSuggestions.includes(number));
  return suggestions.toSorted((one, other) => isOpened(other) - isOpened(one));
}

/** "Correct this answer" under a reply. A private question that cannot be read gets no button. */
export function CorrectReply({ reply, messages }: Props) {
  const path = useProjectPath();
  const mayCorrect = useMay()(Admin.createCuratedAnswer);
  const [isOpen, setOpen] = useState(false);
  const [savedId, setSavedId] = useState<string>();
  const place = messages.findIndex(({ id }) => id === reply.id);
  const [question, earlier] = messages
    .slice(0, place)
    .filter(({ role }) => role === Role.USER)
    .reverse();
  // A follow-up's trace has its wording as a chat model made it stand alone, if one did.
  const trace = useQuery(Admin.getTrace, isOpen && earlier ? { messageId: reply.id } : skipToken);
  const isWaiting = trace.isLoading && !trace.isFetched;
  if (!mayCorrect || !question?.text) return null;
  return (
    <>
      {savedId && (
        <Anchor component={Link} to={path(`answers/${savedId}`)} fw={500}>
          Open the correction
        </Anchor>
      )}
      <Button
        variant="default"
        size="compact-xs"
        leftSection={<PencilLine />}
        onClick={() => setOpen(true)}
      >
        Correct this answer
      </Button>
      {isOpen && !isWaiting && (
        <CorrectAnswer
          questions={[trace.data?.query || question.text]}
          messageId={reply.id}
          passages={suggestionsOf(reply)}
          earlierQuestion={earlier?.text}
          curatedAnswerId={reply.curatedAnswerId}
          onDone={(answer) => {
            setOpen(false);
            if (answer) setSavedId(answer.id);
          }}
        />
      )}
    </>
  );
}
