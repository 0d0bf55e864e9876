import { Code } from "@connectrpc/connect";
import { useQuery } from "@connectrpc/connect-query";
import { Button, Text } from "@mantine/core";
import { useLocation } from "react-router";
import { useAction } from "../api/actions";
import { Auth } from "../api/clients";
import { anonymous, anonymousTransport } from "../api/session";
import { SignInLayout } from "../sign-in/layout";
import { Facts } from "../ui/primitives";
import { Loaded } from "../ui/loaded";
import { Caution } from "../ui/notices";

/**
 * Confirms a recipient's address on a button press, not on load, since mail scanners open links.
 */
export default function ConfirmRecipientPage() {
  const token = useLocation().hash.slice(1);
  const query = useQuery(Auth.lookUpRecipient, { token }, { transport: anonymousTransport });
  const confirm = useAction(() => anonymous.confirmRecipient({ token }));
  return (
    <SignInLayout title={query.data?.confirmed ? "Address confirmed" : "Confirm your address"}>
      {query.error?.code === Code.NotFound ? (
        <Caution title="This link does not work">
          A link works for a week, while your address is on the project’s list. Have it sent again
          from the project’s settings.
        </Caution>
      ) : (
        <Loaded query={query}>
          {({ email, organizationName, projectName, confirmed }) => (
            <>
              <Facts
                facts={{ Address: email, Organisation: organizationName, Project: projectName }}
              />
              <Text role="status">
                {confirmed
                  ? "You will be mailed what you are signed up for: visitors’ messages, with any that were waiting, or the weekly summary."
                  : "This organisation asks to mail you the messages that its sites’ visitors leave, or a weekly summary. If you do not know it, close this page."}
              </Text>
              {!confirmed && (
                <Button loading={confirm.isPending} onClick={() => confirm.mutate()}>
                  Send me these messages
                </Button>
              )}
            </>
          )}
        </Loaded>
      )}
    </SignInLayout>
  );
}
