import { MemberRole } from "@citewell/client/access_pb";
import { TextInput } from "@mantine/core";
import { admin } from "../api/clients";
import { Form, Submit } from "../forms/form";
import { useServerForm } from "../forms/use-server-form";
import { ChoiceCards } from "../ui/choice-cards";
import { Copyable, showOnce } from "../ui/dialogs";
import { ROLES } from "./roles";

const CHOICES = ROLES.map(({ role, ...words }) => ({ id: String(role), ...words }));

export function InviteForm({ onClose }: { onClose: () => void }) {
  const form = useServerForm({
    values: { email: "", role: String(MemberRole.EDITOR) },
    submit: ({ email, role }) =>
      admin.createInvitation({ invitation: { email, role: Number(role) } }),
    onDone: ({ email, url }) => {
      onClose();
      showOnce(
        `Send this link to ${email}`,
        "Citewell does not mail it. The link works once, and for a week.",
        <Copyable label="link" text={url} />,
      );
    },
  });
  return (
    <Form form={form}>
      <TextInput {...form.field("email", "Email")} type="email" autoComplete="off" data-autofocus />
      <ChoiceCards {...form.field("role", "Role")} choices={CHOICES} columns={1} />
      <Submit form={form} onCancel={onClose}>
        Create link
      </Submit>
    </Form>
  );
}
