import { Checkbox, NumberInput, TextInput } from "@mantine/core";
import { SECRET_KEPT, type Numeric } from "../../forms/fields";
import type { ServerForm } from "../../forms/use-server-form";
import type { CommonValues } from "./kind";

export const WHOLE = { allowDecimal: false };

type FieldsOf<Values extends Record<string, unknown>> = Pick<
  ServerForm<Values>,
  "values" | "field"
>;

interface SecretProps {
  form: FieldsOf<CommonValues>;
  label: string;
  isStored: boolean | undefined;
  example?: string;
}

export function SecretField({ form, label, isStored, example }: SecretProps) {
  const { removesSecret } = form.values;
  return (
    <div>
      <TextInput
        {...form.field("secret", label)}
        type="password"
        autoComplete="new-password"
        disabled={removesSecret}
        placeholder={isStored && !removesSecret ? SECRET_KEPT : example}
        description={
          isStored
            ? "It is cleared if the address moves to another scheme, host or port."
            : "It is stored encrypted, and never shown again."
        }
      />
      {isStored && (
        <Checkbox {...form.field("removesSecret", "Remove the stored one", "checkbox")} mt="xs" />
      )}
    </div>
  );
}

/** A credential that is the whole value of a header. */
export function SecretHeaderFields({
  form,
  isStored,
}: {
  form: FieldsOf<CommonValues & { secretHeader: string }>;
  isStored: boolean | undefined;
}) {
  return (
    <>
      <TextInput
        {...form.field("secretHeader", "Secret’s header")}
        placeholder="Authorization"
        description="The secret is its whole value."
      />
      <SecretField form={form} label="Secret" isStored={isStored} example="Bearer …" />
    </>
  );
}

export function CallTimeField({ form }: { form: FieldsOf<{ timeLimitSeconds: Numeric }> }) {
  return (
    <NumberInput
      {...form.field("timeLimitSeconds", "Time limit")}
      {...WHOLE}
      placeholder="20"
      description="In seconds, up to 300."
    />
  );
}
