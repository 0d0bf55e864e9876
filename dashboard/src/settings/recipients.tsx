import { MailStatus, type HandoffRecipient } from "@citewell/client/handoff_pb";
import { Button } from "@mantine/core";
import { useAction } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { useList } from "../api/queries";
import { useMay, useProject } from "../shell/context";
import { Hint, Status, type StatusLook } from "../ui/primitives";
import { PagedTable } from "../ui/data-table";

const REFRESH_MS = 3_000;

type Confirmation = Pick<HandoffRecipient, "confirmed" | "mailStatus" | "mailError">;

export function confirmationLook({ confirmed, mailStatus, mailError }: Confirmation): StatusLook {
  if (confirmed) return ["Confirmed", "good"];
  if (mailStatus === MailStatus.SENT) return ["Awaiting confirmation", "caution"];
  if (mailStatus === MailStatus.FAILED) return ["Link not sent", "bad"];
  if (mailStatus !== MailStatus.PENDING) return ["Not asked yet", "plain"];
  return mailError ? ["Will be tried again", "caution"] : ["Sending the link", "busy"];
}

/** Whether each saved recipient has confirmed their address. */
export function Recipients() {
  const projectId = useProject().id;
  const maySend = useMay()(Admin.sendRecipientConfirmation);
  const list = useList(Admin.listHandoffRecipients, { projectId }, { refetchInterval: REFRESH_MS });
  const send = useAction(
    (email: string) => admin.sendRecipientConfirmation({ projectId, email }),
    "The link is on its way.",
  );
  return (
    <PagedTable
      label="Confirmations"
      list={list}
      columns={[
        {
          title: "Address",
          cell: ({ email, mailError }) => (
            <>
              <b className="name">{email}</b>
              {mailError && <Hint>{mailError}</Hint>}
            </>
          ),
        },
        { title: "Status", cell: (one) => <Status look={confirmationLook(one)} /> },
        maySend && {
          title: "Actions",
          kind: "actions",
          cell: ({ email, confirmed, mailStatus }) =>
            !confirmed && (
              <Button
                variant="default"
                size="xs"
                loading={send.isPending && send.variables === email}
                onClick={() => send.mutate(email)}
              >
                {mailStatus ? "Send again" : "Send the link"}
              </Button>
            ),
        },
      ]}
      empty={null}
    />
  );
}
