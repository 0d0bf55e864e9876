import type { Tag } from "@citewell/client/tag_pb";
import { Button, Menu, TextInput } from "@mantine/core";
import { Plus, Tags } from "lucide-react";
import { useAction } from "../api/actions";
import { Ingest, ingest } from "../api/clients";
import { ALL, useList } from "../api/queries";
import { Form, Submit } from "../forms/form";
import { FormDialog } from "../forms/form-dialog";
import { useServerForm } from "../forms/use-server-form";
import { useMay, useProject, useProjectPath } from "../shell/context";
import { MoreMenu, RowLink } from "../ui/primitives";
import { PagedTable } from "../ui/data-table";
import { confirm } from "../ui/dialogs";
import { count } from "../ui/format";
import { Empty } from "../ui/notices";
import { Page } from "../ui/page";
import { useEditor } from "../ui/use-editor";

export default function TagsPage() {
  const path = useProjectPath();
  const list = useList(Ingest.listTags, { projectId: useProject().id, pageSize: ALL });
  const mayEdit = useMay()(Ingest.updateTag);
  const editor = useEditor(list.data);
  const remove = useAction((tagId: string) => ingest.deleteTag({ tagId }), "The tag is deleted.");
  const askToDelete = ({ id, name }: Tag) =>
    confirm({
      title: `Delete “${name}”?`,
      body: "Its documents stay. A question that filters by it will be refused.",
      verb: "Delete",
      onConfirm: () => remove.mutate(id),
    });
  return (
    <Page
      title="Tags"
      back={{ to: path("documents"), label: "Documents" }}
      description="Labels by which lists, searches and questions can be narrowed."
      actions={
        mayEdit && (
          <Button leftSection={<Plus />} onClick={() => editor.open()}>
            New tag
          </Button>
        )
      }
    >
      <PagedTable
        label="Tags"
        list={list}
        columns={[
          {
            title: "Name",
            cell: (tag) => <RowLink to={path(`documents?tag=${tag.id}`)}>{tag.name}</RowLink>,
          },
          { title: "Documents", kind: "number", cell: (tag) => count(tag.documentCount) },
          { title: "Passages", kind: "number", minor: true, cell: (tag) => count(tag.chunkCount) },
          {
            title: "Stale",
            kind: "number",
            minor: true,
            cell: (tag) => count(tag.staleDocumentCount),
          },
          {
            title: "Citations",
            kind: "number",
            minor: true,
            cell: (tag) => count(tag.citationCount),
          },
          mayEdit && {
            title: "Actions",
            kind: "actions",
            cell: (tag) => (
              <MoreMenu inRow label={`Actions for ${tag.name}`}>
                <Menu.Item onClick={() => editor.open(tag)}>Rename</Menu.Item>
                <Menu.Item c="var(--bad)" onClick={() => askToDelete(tag)}>
                  Delete
                </Menu.Item>
              </MoreMenu>
            ),
          },
        ]}
        empty={
          <Empty icon={Tags} title="No tags yet">
            Tag documents by product or audience, and see how each group is used.
          </Empty>
        }
      />
      <FormDialog editor={editor} title={editor.item ? "Rename tag" : "New tag"}>
        <TagForm tag={editor.item} onClose={editor.close} />
      </FormDialog>
    </Page>
  );
}

function TagForm({ tag, onClose }: { tag?: Tag; onClose: () => void }) {
  const projectId = useProject().id;
  const form = useServerForm({
    values: { name: tag?.name ?? "" },
    etag: tag?.etag,
    submit: ({ name }, { etag }) =>
      tag
        ? ingest.updateTag({ tagId: tag.id, tag: { name, etag }, updateMask: { paths: ["name"] } })
        : ingest.createTag({ projectId, tag: { name } }),
    onDone: onClose,
  });
  return (
    <Form form={form}>
      <TextInput {...form.field("name", "Name")} data-autofocus />
      <Submit form={form} onCancel={onClose}>
        Save
      </Submit>
    </Form>
  );
}
