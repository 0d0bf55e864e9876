import { Code, Text } from "@mantine/core";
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
    values: {},
    submit: async () => admin.importCuratedAnswers({ projectId, file: await contentOf(file) }),
    onDone: (imported) => {
      announceImport(imported);
      onClose();
    },
  });
  return (
    <Form form={form}>
      <Text>
        The first row names the columns. <Code>question</Code> and <Code>answer</Code> are enough,
        and an export shows the others. Each wording has a line of its own in its cell.
      </Text>
      <CsvInput
        description="A row that shares a wording with an answer changes that answer. If any row is wrong, nothing changes."
        value={file}
        onChange={setFile}
      />
      <Submit form={form} onCancel={onClose}>
        Import
      </Submit>
    </Form>
  );
}
