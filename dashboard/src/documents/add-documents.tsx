import { Button, Textarea, TextInput } from "@mantine/core";
import { modals } from "@mantine/modals";
import { Plus, Upload } from "lucide-react";
import { ingest } from "../api/clients";
import { Form, Submit } from "../forms/form";
import { useServerForm } from "../forms/use-server-form";
import { useProject } from "../shell/context";
import { FileDrop } from "./file-drop";
import { reportIndexing } from "./indexing";

export function AddDocuments() {
  const projectId = useProject().id;
  const addText = () =>
    modals.open({
      title: "Add text",
      size: "lg",
      closeOnClickOutside: false,
      children: <TextForm projectId={projectId} />,
    });
  const upload = () =>
    modals.open({
      title: "Upload files",
      size: "lg",
      children: <FileDrop projectId={projectId} onAdded={modals.closeAll} />,
    });
  return (
    <>
      <Button variant="default" leftSection={<Plus />} onClick={addText}>
        Add text
      </Button>
      <Button leftSection={<Upload />} onClick={upload}>
        Upload
      </Button>
    </>
  );
}

function TextForm({ projectId }: { projectId: string }) {
  const form = useServerForm({
    values: { title: "", text: "", url: "" },
    submit: (values) => ingest.createDocument({ projectId, ...values }),
    onDone: (document) => {
      modals.closeAll();
      void reportIndexing([document]);
    },
  });
  return (
    <Form form={form}>
      <TextInput
        {...form.field("title", "Title")}
        description="If empty, the text’s first heading."
        data-autofocus
      />
      <Textarea {...form.field("text", "Text")} description="Markdown." minRows={8} />
      <TextInput
        {...form.field("url", "Link")}
        placeholder="https://"
        description="Optional. Citations link to it."
      />
      <Submit form={form} onCancel={modals.closeAll}>
        Add document
      </Submit>
    </Form>
  );
}
