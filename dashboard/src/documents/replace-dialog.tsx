import { DocumentStatus, type Document } from "@citewell/client/document_pb";
import { FileInput, Modal, Textarea } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ingest } from "../api/clients";
import { replaceDocumentFile } from "../api/files";
import { Form, Submit } from "../forms/form";
import { useServerForm } from "../forms/use-server-form";
import { Loaded } from "../ui/loaded";
import { Caution } from "../ui/notices";
import { reportIndexing } from "./indexing";

/** Typing in a longer text is too slow. */
const MAX_EDITED_LENGTH = 500_000;

interface Props {
  document: Document;
  onClose: () => void;
}

export function ReplaceDialog({ opened, ...props }: Props & { opened: boolean }) {
  return (
    <Modal
      opened={opened}
      onClose={props.onClose}
      title="Replace content"
      size="xl"
      closeOnClickOutside={false}
    >
      <Editor {...props} />
    </Modal>
  );
}

interface Content {
  text: string;
  etag: string;
  /** Why there is no text to edit, if there is none. */
  lack?: string;
}

async function contentOf({ id: documentId, status, etag }: Document): Promise<Content> {
  try {
    const content = await ingest.getDocumentText({ documentId });
    if (content.text.length <= MAX_EDITED_LENGTH) return content;
    const lack =
      "The present text is too long to edit here. Download it, and choose the edited file.";
    return { text: "", etag: content.etag, lack };
  } catch (error) {
    if (status !== DocumentStatus.FAILED) throw error;
    return {
      text: "",
      etag,
      lack: "The present file cannot be read, so there is no text to edit.",
    };
  }
}

function Editor({ document, onClose }: Props) {
  const content = useQuery({
    queryKey: ["document-text", { id: document.id }],
    gcTime: 0,
    refetchOnWindowFocus: false,
    queryFn: () => contentOf(document),
  });
  return (
    <Loaded query={content}>
      {(loaded) => <ReplaceForm content={loaded} document={document} onClose={onClose} />}
    </Loaded>
  );
}

function ReplaceForm({ document, content, onClose }: Props & { content: Content }) {
  const { text, etag, lack } = content;
  const [file, setFile] = useState<File | null>(null);
  const form = useServerForm({
    // With the file among its values, the form keeps the etag from before it was chosen.
    values: { text, chosenFile: "" },
    etag,
    submit: async ({ text, chosenFile }, { etag, paths }) => {
      // Saving an untouched text would delete the file that it was read from.
      if (!paths.length && !lack) return undefined;
      return file && chosenFile
        ? replaceDocumentFile(document.id, file, etag)
        : ingest.replaceDocumentText({ documentId: document.id, text, etag });
    },
    onDone: (replaced) => {
      onClose();
      if (replaced) void reportIndexing([replaced]);
    },
  });
  return (
    <Form form={form}>
      {lack && <Caution>{lack}</Caution>}
      <Textarea
        {...form.field("text", "Text")}
        minRows={8}
        maxRows={16}
        disabled={!!form.values.chosenFile}
        description={
          document.fileName && !lack
            ? `Markdown, read from ${document.fileName}. Saving it deletes that file; tags and settings stay.`
            : "Markdown. The earlier text goes for good; tags and settings stay."
        }
      />
      <FileInput
        label="Or a new file"
        placeholder="Choose a file"
        value={form.values.chosenFile ? file : null}
        onChange={(file) => {
          setFile(file);
          form.set({ chosenFile: file?.name ?? "" });
        }}
        clearable
        clearButtonProps={{ "aria-label": "Remove the file" }}
      />
      <Submit form={form} onCancel={onClose}>
        Replace
      </Submit>
    </Form>
  );
}
