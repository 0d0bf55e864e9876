import { Checkbox, Code, Text } from "@mantine/core";
import { useState } from "react";
import { admin } from "../api/clients";
import { announceImport, contentOf, CsvInput } from "../forms/csv-import";
import { Form, Submit } from "../forms/form";
import { useServerForm } from "../forms/use-server-form";
import { useProject } from "../shell/context";

export function ImportForm({ onClose }: { onClose: () => void }) {
  const projectId = useProject().id;
  const [file, setFile] = useState<File | null>(null);
  const form = useServerForm({
    values: { replace: false },
    submit: async ({ replace }) =>
      admin.importChecks({ projectId, replace, file: await contentOf(file) }),
    onDone: (imported) => {
      announceImport(imported);
      onClose();
    },
  });
  return (
    <Form form={form}>
      <Text>
        The first row names the columns: <Code>question</Code> and, as needed,{" "}
        <Code>earlier_questions</Code>, <Code>expected_document</Code>,{" "}
        <Code>expected_phrases</Code> and <Code>expect_refusal</Code> (yes or no). Each phrase or
        earlier question has a line of its own in its cell.
      </Text>
      <CsvInput
        description="A question that has a check already changes it. If any row is wrong, nothing changes."
        value={file}
        onChange={setFile}
      />
      <Checkbox
        {...form.field("replace", "Delete the checks that the file lacks", "checkbox")}
        description="That includes those made from approved answers and conversations."
      />
      <Submit form={form} onCancel={onClose}>
        {form.values.replace ? "Import and delete the rest" : "Import"}
      </Submit>
    </Form>
  );
}
