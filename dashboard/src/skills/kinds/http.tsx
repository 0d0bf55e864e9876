import { IdentityPlace } from "@citewell/client/skill_settings_pb";
import { Group, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { Plug } from "lucide-react";
import { FieldGroup, Rows } from "../../forms/rows-field";
import { SideBySide } from "../../forms/side-by-side";
import { options } from "../../ui/filters";
import { Card } from "../../ui/page";
import { ParametersField } from "./http-parameters";
import { ResultCard } from "./http-result";
import { httpFrom, valuesOf, type HttpValues } from "./http-values";
import { kindForm, type FieldsProps } from "./kind";
import { CallTimeField, SecretHeaderFields } from "./shared-fields";

type Props = FieldsProps<HttpValues>;

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const CONFIRMATIONS = options({
  "": "Unless the method is GET",
  true: "Always",
  false: "Never: it changes nothing",
});
const PLACES = options({
  [IdentityPlace.UNSPECIFIED]: "Not sent",
  [IdentityPlace.HEADER]: "In a header",
  [IdentityPlace.PATH]: "In the path",
  [IdentityPlace.QUERY]: "In the query",
  [IdentityPlace.BODY]: "In the body",
});

export const HTTP = kindForm({
  icon: Plug,
  valuesOf,
  settingsFrom: (values) => ({ case: "http", value: httpFrom(values) }),
  Fields: (props) => (
    <>
      <RequestCard {...props} />
      <AccessCard {...props} />
      <ResultCard {...props} />
    </>
  ),
});

function RequestCard({ form }: Props) {
  const { method, queryParameters } = form.values;
  const hasBody = method !== "GET" && method !== "DELETE";
  return (
    <Card title="Request">
      <Group align="flex-start">
        <NativeSelect {...form.field("method", "Method")} data={METHODS} w={110} />
        <TextInput
          {...form.field("url", "Address")}
          flex="1 1 240px"
          inputMode="url"
          placeholder="https://shop.example/orders/{number}"
          description="Its path may name parameters, in braces."
        />
      </Group>
      <ParametersField form={form} />
      {(hasBody || queryParameters) && (
        <Textarea
          {...form.field("queryParameters", "Parameters for the query")}
          minRows={1}
          description="One name on each line, for those that do not go in the body."
        />
      )}
      <SideBySide>
        <NativeSelect
          {...form.field("writes", "Ask the visitor first")}
          data={CONFIRMATIONS}
          description="They see the request, and it is sent once they confirm it."
        />
        <CallTimeField form={form} />
      </SideBySide>
    </Card>
  );
}

function AccessCard({ form, skill }: Props) {
  return (
    <Card title="Access">
      <SideBySide>
        <SecretHeaderFields form={form} isStored={skill?.hasSecret} />
        <NativeSelect
          {...form.field("identityPlace", "Visitor’s identity")}
          data={PLACES}
          description="As your site signed it. If it is sent, the visitor must be signed in."
        />
        <TextInput
          {...form.field("identityName", "Identity’s name")}
          description="Of that header, parameter or field. The model cannot set it."
        />
      </SideBySide>
      <FieldGroup
        label="Headers"
        description="Sent with every request. Any member can read them, so keep credentials in the secret."
        error={form.field("headers", "Headers").error}
      >
        <Rows
          noun="header"
          rows={form.values.headers}
          onChange={(headers) => form.set({ headers })}
          blank={{ name: "", value: "" }}
        >
          {(row, change, name) => (
            <>
              <TextInput
                aria-label={`Name of ${name}`}
                placeholder="Name"
                flex="1 1 140px"
                value={row.name}
                onChange={({ target }) => change({ name: target.value })}
              />
              <TextInput
                aria-label={`Value of ${name}`}
                placeholder="Value"
                flex="1 1 140px"
                value={row.value}
                onChange={({ target }) => change({ value: target.value })}
              />
            </>
          )}
        </Rows>
      </FieldGroup>
    </Card>
  );
}
