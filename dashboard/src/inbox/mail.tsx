import { HandoffStatus, MailStatus, type Handoff } from "@citewell/client/handoff_pb";
import { Anchor, Button, Code, Text } from "@mantine/core";
import { Link } from "react-router";
import { useAction } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { useMay, useProject, useProjectPath } from "../shell/context";
import { Facts, Status, When, type StatusLook } from "../ui/primitives";
import { Caution } from "../ui/notices";
import { Card } from "../ui/page";

export function mailLook({ mail }: Handoff): StatusLook {
  if (!mail) return ["Not mailed", "plain"];
  if (mail.status === MailStatus.SENT) return ["Mailed", "good"];
  if (mail.status === MailStatus.FAILED) return ["Failed", "bad"];
  if (mail.status === MailStatus.HELD) return ["Awaiting confirmation", "caution"];
  return mail.error ? ["Will be tried again", "caution"] : ["Sending", "busy"];
}

export function NoMailServer({
  children = "Messages reach the inbox and webhooks, but no recipient",
}) {
  return (
    <Caution title="This server cannot send mail">
      {children}, until whoever runs the server sets <Code>CITEWELL_SMTP_HOST</Code> and{" "}
      <Code>CITEWELL_SMTP_FROM</Code>.
    </Caution>
  );
}

export function MailCard({ handoff }: { handoff: Handoff }) {
  const { id: handoffId, mail } = handoff;
  const { mailConfigured, handoffRecipients } = useProject();
  const path = useProjectPath();
  const isOwed = handoffRecipients.some((recipient) => !mail?.sentTo.includes(recipient));
  const isHeld = mail?.status === MailStatus.HELD;
  const awaitsOthers = isHeld && handoff.status === HandoffStatus.OPEN;
  const mayRetry = useMay()(Admin.retryHandoffMail) && mailConfigured && isOwed && !awaitsOthers;
  const retry = useAction(() => admin.retryHandoffMail({ handoffId }));
  return (
    <Card
      title="Email to your team"
      actions={
        mayRetry && (
          <Button variant="default" loading={retry.isPending} onClick={() => retry.mutate()}>
            Send now
          </Button>
        )
      }
    >
      {mail ? (
        <Facts
          facts={{
            Status: <Status look={mailLook(handoff)} />,
            "Sent to": mail.sentTo.join(", "),
            "Waiting for": !isHeld ? (
              ""
            ) : (
              <Anchor component={Link} to={path("settings/handoff")}>
                Recipients to confirm their address
              </Anchor>
            ),
            "Last error": mail.error,
            "Next attempt":
              mail.error && mail.nextAttemptTime ? <When time={mail.nextAttemptTime} /> : "",
          }}
        />
      ) : (
        <Text c="dimmed">The project had no recipients when this came.</Text>
      )}
    </Card>
  );
}
