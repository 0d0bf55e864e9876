import { PrivacyMode } from "@citewell/client/encryption_pb";
import { TextInput } from "@mantine/core";
import { useNavigate } from "react-router";
import { Admin, admin } from "../api/clients";
import { ALL, useList } from "../api/queries";
import { Form, Submit } from "../forms/form";
import { useServerForm } from "../forms/use-server-form";
import { MODES, WhatPrivateModeDoes } from "../privacy/modes";
import { useMay } from "../shell/context";
import { ChoiceCards } from "../ui/choice-cards";
import { Loaded } from "../ui/loaded";
import { ReadOnly } from "../ui/notices";
import { Page } from "../ui/page";

const BLANK = {
  id: "",
  name: "Blank",
  description: "With the widget’s own words and no house rules.",
};

export default function NewProjectPage() {
  const navigate = useNavigate();
  const mayCreate = useMay()(Admin.createProject);
  const templates = useList(Admin.listProjectTemplates, { pageSize: ALL });
  const form = useServerForm({
    values: { name: "", templateId: BLANK.id, privacyMode: "" },
    submit: (values) =>
      admin.createProject({ project: { ...values, privacyMode: Number(values.privacyMode) } }),
    onDone: ({ id }) => void navigate(`/projects/${id}/start`),
  });
  return (
    <Page
      narrow
      title="New project"
      description="A project is one assistant, with its own content, widget and conversations."
    >
      {!mayCreate && <ReadOnly />}
      <Form form={form} readOnly={!mayCreate}>
        <TextInput
          {...form.field("name", "Name")}
          placeholder="Such as your site’s name"
          maw={385}
          autoFocus
        />
        <Loaded query={templates}>
          {(items) => (
            <ChoiceCards
              {...form.field("templateId", "Template")}
              choices={[...items, BLANK]}
              description="It sets the greeting, the colour and the tone. You can change them all later."
            />
          )}
        </Loaded>
        <ChoiceCards
          {...form.field("privacyMode", "Privacy mode")}
          choices={MODES}
          description="If you choose neither, the server’s default applies, which is usually Standard. You can change it later."
        />
        {form.values.privacyMode === String(PrivacyMode.PRIVATE) && <WhatPrivateModeDoes />}
        <Submit form={form}>Create project</Submit>
      </Form>
    </Page>
  );
}
