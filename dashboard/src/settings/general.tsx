import { Button, Group, NumberInput, Stack, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { useDeletion } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { reload } from "../api/queries";
import { FormDialog } from "../forms/form-dialog";
import { SideBySide } from "../forms/side-by-side";
import { useMay, useProject } from "../shell/context";
import { Card } from "../ui/page";
import { useEditor } from "../ui/use-editor";
import { confirmRetention } from "./retention";
import { numberFields, SettingsForm, useSettingsForm } from "./settings-form";

const NUMBERS = numberFields("conversationRetentionDays");

export function General() {
  const project = useProject();
  const { id, name } = project;
  const form = useSettingsForm(
    { name, ...NUMBERS.valuesOf(project) },
    (values) => ({ name: values.name, ...NUMBERS.settingsFrom(values) }),
    (values) => confirmRetention(project, NUMBERS.settingsFrom(values).conversationRetentionDays),
  );
  const mayDelete = useMay()(Admin.deleteProject);
  const deleting = useEditor();
  return (
    <>
      <SettingsForm form={form}>
        <Card title="Project">
          <SideBySide>
            <TextInput {...form.field("name", "Name")} description="Visitors do not see it." />
            <TextInput
              label="Id"
              value={id}
              variant="filled"
              readOnly
              description="For the API and the command line."
            />
          </SideBySide>
        </Card>
        <Card
          title="Retention"
          description="Older conversations are deleted for good, as soon as you save. Analytics keep their totals."
        >
          <SideBySide>
            <NumberInput
              {...form.field("conversationRetentionDays", "Days to keep a conversation")}
              allowDecimal={false}
              description="From its first question. 0 keeps it for ever."
            />
          </SideBySide>
        </Card>
      </SettingsForm>
      {mayDelete && (
        <Card
          title="Delete this project"
          description="With its documents, keys, conversations and gaps, for good."
          actions={
            <Button variant="default" c="var(--bad)" onClick={() => deleting.open()}>
              Delete project
            </Button>
          }
        >
          <FormDialog editor={deleting} title={`Delete “${name}”?`}>
            <Deletion onCancel={deleting.close} />
          </FormDialog>
        </Card>
      )}
    </>
  );
}

function Deletion({ onCancel }: { onCancel: () => void }) {
  const { id: projectId, name } = useProject();
  const [typed, setTyped] = useState("");
  const remove = useDeletion(
    async () => {
      await admin.deleteProject({ projectId });
      // Reload the list first, or the front page would redirect to the deleted project.
      await reload(Admin.listProjects);
    },
    "/",
    "The project is deleted.",
  );
  return (
    <Stack>
      <Text>
        Everything that it holds goes for good, and its widget stops answering on every site.
      </Text>
      <TextInput
        label="Type the project’s name to confirm"
        autoComplete="off"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        data-autofocus
      />
      <Group gap="xs" justify="flex-end">
        <Button variant="default" onClick={onCancel}>
          Cancel
        </Button>
        <Button
          color="red"
          disabled={typed.trim() !== name}
          loading={remove.isPending}
          onClick={() => remove.mutate()}
        >
          Delete for good
        </Button>
      </Group>
    </Stack>
  );
}
