import type { ModelProvider } from "@citewell/client/model_provider_pb";
import { Checkbox, Textarea, TextInput } from "@mantine/core";
import { admin } from "../api/clients";
import { SECRET_KEPT, toLines } from "../forms/fields";
import { Form, Submit } from "../forms/form";
import { useServerForm } from "../forms/use-server-form";
import { LOCAL } from "./names";

export function ProviderForm({
  provider,
  onClose,
}: {
  provider: ModelProvider;
  onClose: () => void;
}) {
  const form = useServerForm({
    values: {
      baseUrl: provider.baseUrl,
      apiKey: "",
      removesKey: false,
      models: provider.models.join("\n"),
    },
    etag: provider.etag,
    submit: async ({ baseUrl, apiKey, removesKey, models }, change) => {
      const paths = [
        ...new Set(change.paths.map((path) => (path === "removes_key" ? "api_key" : path))),
      ];
      const fields = {
        baseUrl,
        apiKey: removesKey ? "" : apiKey,
        models: toLines(models),
        etag: change.etag,
      };
      return paths.length
        ? admin.updateModelProvider({
            providerId: provider.id,
            provider: fields,
            updateMask: { paths },
          })
        : provider;
    },
    onDone: onClose,
  });
  const keepsKey =
    provider.hasApiKey && form.values.baseUrl === provider.baseUrl && !form.values.removesKey;
  return (
    <Form form={form}>
      {provider.id === LOCAL ? (
        <Textarea
          {...form.field("models", "More models")}
          minRows={4}
          spellCheck={false}
          data-autofocus
          description="One Hugging Face name or folder on each line. Projects may choose these besides the defaults. A model’s own code never runs."
        />
      ) : (
        <>
          <TextInput
            {...form.field("baseUrl", "Address")}
            inputMode="url"
            placeholder="The environment’s, or the vendor’s own"
            description="Changing it clears the stored key."
          />
          <TextInput
            {...form.field("apiKey", "API key")}
            type="password"
            autoComplete="new-password"
            disabled={form.values.removesKey}
            placeholder={keepsKey ? SECRET_KEPT : ""}
            description="It is stored encrypted, and never shown again."
            data-autofocus
          />
          {provider.hasApiKey && (
            <Checkbox
              {...form.field("removesKey", "Remove the stored key", "checkbox")}
              description="A key from the server’s environment stays."
            />
          )}
        </>
      )}
      <Submit form={form} onCancel={onClose}>
        Save
      </Submit>
    </Form>
  );
}
