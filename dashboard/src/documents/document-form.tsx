import type { Document } from "@citewell/client/document_pb";
import { NumberInput, Switch, TextInput } from "@mantine/core";
import { Ingest, ingest } from "../api/clients";
import { EditForm } from "../forms/edit-form";
import { toNumber, toNumeric } from "../forms/fields";
import { useServerForm } from "../forms/use-server-form";
import { useMay } from "../shell/context";
import { TagsField } from "./tags";

export function DocumentForm({ document }: { document: Document }) {
  const mayEdit = useMay()(Ingest.updateDocument);
  const { id: documentId, title, url, tagIds, downloadable, enabled = true } = document;
  const form = useServerForm({
    values: {
      title,
      url,
      tagIds,
      downloadable,
      enabled,
      trustScore: toNumeric(document.trustScore),
    },
    etag: document.etag,
    submit: async ({ tagIds, trustScore, ...values }, change) => {
      let { etag } = change;
      const paths = change.paths.filter((path) => path !== "tag_ids");
      if (paths.length)
        ({ etag } = await ingest.updateDocument({
          documentId,
          document: { ...values, trustScore: toNumber(trustScore), etag },
          updateMask: { paths },
        }));
      // Tags have a method of their own.
      return change.paths.includes("tag_ids")
        ? ingest.setDocumentTags({ documentId, tagIds, etag })
        : { etag };
    },
    done: "Saved.",
  });
  return (
    <EditForm form={form} mayEdit={mayEdit}>
      <TextInput {...form.field("title", "Title")} />
      <TextInput
        {...form.field("url", "Link")}
        placeholder="https://"
        description="Where citations lead."
      />
      <TagsField {...form.field("tagIds", "Tags")} disabled={!mayEdit} />
      <NumberInput
        {...form.field("trustScore", "Trust")}
        step={0.1}
        description="From 0 to 1. At 0 its passages count half. Empty follows its source."
      />
      <Switch {...form.field("enabled", "Use in answers", "checkbox")} />
      <Switch {...form.field("downloadable", "Visitors may download the file", "checkbox")} />
    </EditForm>
  );
}
