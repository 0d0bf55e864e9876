import type { Check, CheckProposal } from "@citewell/client/check_pb";
import { Outcome, type Message } from "@citewell/client/conversation_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Anchor, Button, Text } from "@mantine/core";
import { ListChecks } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { Admin, admin } from "../api/clients";
import { Form, Submit } from "../forms/form";
import { FormDialog } from "../forms/form-dialog";
import { useServerForm } from "../forms/use-server-form";
import { useMay, useProjectPath } from "../shell/context";
import { Loaded } from "../ui/loaded";
import { Caution } from "../ui/notices";
import { useEditor } from "../ui/use-editor";
import { ExpectationFields, expectationFrom, expectationValues } from "./expectation-fields";
import { ONCE, ProposedFrom } from "./proposal";

const NEED_A_DOCUMENT = [
  Outcome.UNSPECIFIED,
  Outcome.GENERATED,
  Outcome.SMALL_TALK,
  Outcome.HANDOFF,
  Outcome.INTERRUPTED,
];

/** Whether the reply is a refusal, cites a document, or is the owner's own text. */
const isCheckable = ({ refusalReason, citations, outcome }: Message) =>
  Boolean(refusalReason) ||
  citations.some(({ documentId }) => documentId) ||
  !(citations.length || NEED_A_DOCUMENT.includes(outcome));

export function MakeCheck({ reply }: { reply: Message }) {
  const path = useProjectPath();
  const mayMake = useMay()(Admin.createCheckFromMessage);
  const editor = useEditor();
  const [made, setMade] = useState<Check>();
  if (!mayMake || !isCheckable(reply)) return null;
  if (made)
    return (
      // It takes the place of the button and its dialog, which had the focus.
      <Anchor component={Link} to={path(`checks/${made.id}`)} fw={500} ref={takeFocus}>
        Open the check
      </Anchor>
    );
  return (
    <>
      <Button
        variant="default"
        size="compact-xs"
        leftSection={<ListChecks />}
        onClick={() => editor.open()}
      >
        Make a check
      </Button>
      <FormDialog editor={editor} title="Make a check" size="lg">
        <Proposed messageId={reply.id} onMade={setMade} onCancel={editor.close} />
      </FormDialog>
    </>
  );
}

interface Props {
  messageId: string;
  onMade: (check: Check) => void;
  onCancel: () => void;
}

function Proposed(props: Props) {
  const path = useProjectPath();
  const query = useQuery(Admin.proposeCheckFromMessage, { messageId: props.messageId }, ONCE);
  return (
    <Loaded query={query}>
      {(proposal) =>
        proposal.existingCheckId ? (
          <Text>
            This question has a check already.{" "}
            <Anchor component={Link} to={path(`checks/${proposal.existingCheckId}`)}>
              Open the check
            </Anchor>
          </Text>
        ) : (
          <ReplyCheckForm proposal={proposal} {...props} />
        )
      }
    </Loaded>
  );
}

function ReplyCheckForm({
  proposal,
  messageId,
  onMade,
  onCancel,
}: Props & { proposal: CheckProposal }) {
  const { check, ratedDown } = proposal;
  const proposed = expectationValues(check);
  const form = useServerForm({
    values: ratedDown ? expectationValues() : proposed,
    submit: (values) => admin.createCheckFromMessage({ messageId, ...expectationFrom(values) }),
    onDone: onMade,
    done: "A check watches this question.",
  });
  const mayTakeOver = proposed.expectedPhrases && form.values.expectedPhrases === "";
  return (
    <Form form={form}>
      <Text fw={600} className="verbatim" lineClamp={4}>
        {check?.question}
      </Text>
      {ratedDown && (
        <Caution title="A visitor rated this reply not helpful">
          Say what a right reply would be. The check fails until visitors get one.
        </Caution>
      )}
      <ProposedFrom
        title="The reply"
        answer={proposal.answer}
        onUse={mayTakeOver ? () => form.set(proposed) : undefined}
      />
      <ExpectationFields
        form={form}
        check={check}
        phrases={{ placeholder: ratedDown ? "" : proposed.expectedPhrases }}
      />
      <Submit form={form} onCancel={onCancel}>
        Add check
      </Submit>
    </Form>
  );
}

function takeFocus(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
}
