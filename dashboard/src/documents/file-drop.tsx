import type { Document } from "@citewell/client/document_pb";
import { Stack, Text } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { Upload } from "lucide-react";
import { useState } from "react";
import { actOnEach, useAction } from "../api/actions";
import { replaceDocumentFile, uploadDocument } from "../api/files";
import { Hint } from "../ui/primitives";
import { ReplacePrompt, findDuplicate, type Upload as FileUpload } from "./duplicate-names";
import { reportIndexing } from "./indexing";

/**
 * A drop zone for uploads. It accepts any file, and the server reports those that it cannot read.
 */
export function FileDrop({ projectId, onAdded }: { projectId: string; onAdded?: () => void }) {
  const [undecided, setUndecided] = useState<FileUpload[]>();
  const upload = useAction(async (uploads: FileUpload[]) => {
    setUndecided(undefined);
    const accepted: Document[] = [];
    const send = async ({ file, existing }: FileUpload) =>
      accepted.push(
        await (existing
          ? replaceDocumentFile(existing.id, file, existing.etag)
          : uploadDocument(projectId, file)),
      );
    await actOnEach(uploads, send, { nameOf: ({ file }) => file.name });
    void reportIndexing(accepted);
    if (accepted.length) onAdded?.();
  });
  const check = useAction(async (files: File[]) => {
    const uploads = await Promise.all(files.map((file) => findDuplicate(projectId, file)));
    if (uploads.some(({ existing }) => existing)) setUndecided(uploads);
    else upload.mutate(uploads);
  });
  if (undecided)
    return (
      <ReplacePrompt
        uploads={undecided}
        onReplace={() => upload.mutate(undecided)}
        onKeepBoth={() => upload.mutate(undecided.map(({ file }) => ({ file })))}
        onCancel={() => setUndecided(undefined)}
      />
    );
  return (
    <Dropzone
      onDrop={check.mutate}
      loading={check.isPending || upload.isPending}
      useFsAccessApi={false}
      inputProps={{ "aria-label": "Files to upload" }}
      radius="lg"
      py="lg"
    >
      <Stack align="center" gap={4} ta="center">
        <Upload />
        <Text fw={500}>Drop files here, or choose them</Text>
        <Hint>
          PDF, Word, PowerPoint, Excel, CSV, HTML, text, Markdown, reStructuredText, AsciiDoc,
          Jupyter or OpenAPI, up to 25 MB each
        </Hint>
      </Stack>
    </Dropzone>
  );
}
