import { PrivacyMode } from "@citewell/client/encryption_pb";
import { NumberInput, Switch } from "@mantine/core";
import { SideBySide } from "../forms/side-by-side";
import { MODES, WhatPrivateModeDoes } from "../privacy/modes";
import { useProject } from "../shell/context";
import { ChoiceCards } from "../ui/choice-cards";
import { Card } from "../ui/page";
import { numberFields, SettingsForm, useSettingsForm } from "./settings-form";

const NUMBERS = numberFields("visitorStorageLimitMb");

export function Privacy() {
  const project = useProject();
  const form = useSettingsForm(
    {
      privacyMode: String(project.privacyMode || PrivacyMode.STANDARD),
      visitorUploadsEnabled: !!project.visitorUploadsEnabled,
      visitorSharesEnabled: !!project.visitorSharesEnabled,
      visitorEditsEnabled: !!project.visitorEditsEnabled,
      visitorSearchEnabled: !!project.visitorSearchEnabled,
      ...NUMBERS.valuesOf(project),
    },
    (values) => ({
      ...values,
      ...NUMBERS.settingsFrom(values),
      privacyMode: Number(values.privacyMode),
    }),
  );
  return (
    <SettingsForm form={form}>
      <Card title="Who can read conversations">
        <ChoiceCards
          {...form.field("privacyMode", "Privacy mode")}
          choices={MODES}
          description="For new conversations. Each keeps the mode that it began in, so a change neither hides nor opens earlier ones."
        />
        <WhatPrivateModeDoes />
      </Card>
      <Card title="What visitors may do" description="Each of these stores what a visitor chose.">
        <Switch
          {...form.field("visitorUploadsEnabled", "Add files to a conversation", "checkbox")}
          description="Up to 10 files of 10 MB each. They never join your documents."
        />
        <Switch
          {...form.field("visitorSharesEnabled", "Share results and chats by link", "checkbox")}
          description="A link opens on this server’s address, and may show the visitor’s own words and files. While this is off, no link opens."
        />
        <Switch
          {...form.field("visitorEditsEnabled", "Edit code, documents and tables", "checkbox")}
          description="They change their own copy, and its history is kept."
        />
        <Switch
          {...form.field("visitorSearchEnabled", "Search as they type", "checkbox")}
          description="They see short snippets of any enabled document. A search that finds nothing is kept as a gap, except in private mode."
        />
        <SideBySide>
          <NumberInput
            {...form.field("visitorStorageLimitMb", "Storage for visitors, in MB")}
            allowDecimal={false}
            thousandSeparator=" "
            description="For all their files, edits and shares, and the pictures of answers."
          />
        </SideBySide>
      </Card>
    </SettingsForm>
  );
}
