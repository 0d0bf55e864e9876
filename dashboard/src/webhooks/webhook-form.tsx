import type { Webhook } from "@citewell/client/webhook_pb";
import { Checkbox, Stack, TextInput } from "@mantine/core";
import { Admin, admin } from "../api/clients";
import { ALL, useList } from "../api/queries";
import { Form, Submit } from "../forms/form";
import { useServerForm } from "../forms/use-server-form";
import { useProject } from "../shell/context";
import { Loaded } from "../ui/loaded";
import { showSecret } from "./words";

export function WebhookForm({ webhook, onClose }: { webhook?: Webhook; onClose: () => void }) {
  const projectId = useProject().id;
  const events = useList(Admin.listWebhookEventTypes, { pageSize: ALL });
  const form = useServerForm({
    values: {
      url: webhook?.url ?? "",
      description: webhook?.description ?? "",
      eventTypes: webhook?.eventTypes ?? [],
    },
    etag: webhook?.etag,
    submit: async (values, { paths, etag }) => {
      if (!webhook) return admin.createWebhook({ projectId, webhook: values });
      return paths.length
        ? admin.updateWebhook({
            webhookId: webhook.id,
            webhook: { ...values, etag },
            updateMask: { paths },
          })
        : webhook;
    },
    onDone: ({ secret }) => {
      onClose();
      if (secret) showSecret(secret);
    },
  });
  return (
    <Form form={form}>
      <TextInput
        {...form.field("url", "Address")}
        inputMode="url"
        placeholder="https://example.com/hooks/citewell"
        data-autofocus
      />
      <TextInput {...form.field("description", "Description")} placeholder="Optional" />
      <Checkbox.Group
        {...form.field("eventTypes", "Events")}
        description="With none ticked it gets all, also those that later versions add."
      >
        <Stack gap="xs" mt={4} mb="sm">
          <Loaded query={events}>
            {(items) =>
              items.map(({ type, description }) => (
                <Checkbox key={type} value={type} label={type} description={description} />
              ))
            }
          </Loaded>
        </Stack>
      </Checkbox.Group>
      <Submit form={form} onCancel={onClose}>
        {webhook ? "Save" : "Add webhook"}
      </Submit>
    </Form>
  );
}
