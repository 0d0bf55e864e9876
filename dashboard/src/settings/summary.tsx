import { MailStatus } from "@citewell/client/handoff_pb";
import type { SummarySubscription } from "@citewell/client/notice_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Button, Group, Stack, Switch, Text } from "@mantine/core";
import { useAction } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { NoMailServer } from "../inbox/mail";
import { useProject } from "../shell/context";
import { Loaded } from "../ui/loaded";
import { Card } from "../ui/page";
import { Hint, Status } from "../ui/primitives";
import { confirmationLook } from "./recipients";
import { SettingsForm, useSettingsForm } from "./settings-form";

const CONFIRMATION_POLL_MS = 3_000;

const awaitsLink = (it?: SummarySubscription) => !!it?.subscribed && !it.confirmed;

export function Summary() {
  const { id: projectId, mailConfigured, weeklySummaryEnabled } = useProject();
  const form = useSettingsForm({ weeklySummaryEnabled: !!weeklySummaryEnabled }, (it) => it);
  const query = useQuery(
    Admin.getSummarySubscription,
    { projectId },
    { refetchInterval: ({ state }) => awaitsLink(state.data) && CONFIRMATION_POLL_MS },
  );
  return (
    <Stack gap="lg">
      <Card
        title="Your weekly email"
        description="Each Monday: the week’s figures beside the last’s, and what to fix next."
      >
        {!mailConfigured && <NoMailServer>Summaries reach webhooks, but no mailbox</NoMailServer>}
        {mailConfigured && (
          <Loaded query={query}>{(it) => <Subscription subscription={it} />}</Loaded>
        )}
        {!weeklySummaryEnabled && (
          <Text c="dimmed">None is sent while the project has it off.</Text>
        )}
      </Card>
      <SettingsForm form={form}>
        <Card title="For the whole project">
          <Switch
            {...form.field("weeklySummaryEnabled", "Send a weekly summary", "checkbox")}
            description="To the members who want it, and to webhooks. A week without questions has none."
          />
        </Card>
      </SettingsForm>
    </Stack>
  );
}

function Subscription({ subscription }: { subscription: SummarySubscription }) {
  const projectId = useProject().id;
  const { subscribed, email, mailStatus, mailError } = subscription;
  const choose = useAction((wanted: boolean) =>
    wanted ? admin.subscribeToSummary({ projectId }) : admin.unsubscribeFromSummary({ projectId }),
  );
  return (
    <>
      <Switch
        label="Email it to me"
        description={`It goes to ${email}${subscription.confirmed ? "" : ", once you have confirmed that address by a mailed link"}.`}
        styles={{ description: { overflowWrap: "anywhere" } }}
        checked={choose.isPending ? choose.variables : subscribed}
        onChange={({ target }) => !choose.isPending && choose.mutate(target.checked)}
      />
      {awaitsLink(subscription) && (
        <Group justify="space-between">
          <Status look={confirmationLook(subscription)} />
          <Button
            variant="default"
            size="xs"
            loading={choose.isPending}
            disabled={mailStatus === MailStatus.PENDING && !mailError}
            onClick={() => choose.mutate(true)}
          >
            Send the link again
          </Button>
        </Group>
      )}
      {subscribed && mailError && <Hint>{mailError}</Hint>}
    </>
  );
}
