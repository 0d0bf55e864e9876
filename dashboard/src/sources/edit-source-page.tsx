import type { Source } from "@citewell/client/source_pb";
import { useQuery } from "@connectrpc/connect-query";
import { useParams } from "react-router";
import { Ingest, ingest } from "../api/clients";
import { EditForm } from "../forms/edit-form";
import { useServerForm } from "../forms/use-server-form";
import { useMay, useProjectPath } from "../shell/context";
import { LoadedPage } from "../ui/loaded";
import { Page } from "../ui/page";
import { SourceFields } from "./source-fields";
import { maskFor, sourceFrom, valuesOf } from "./values";

export default function EditSourcePage() {
  const { sourceId } = useParams();
  const query = useQuery(Ingest.getSource, { sourceId });
  return (
    <LoadedPage title="Source settings" query={query}>
      {(source) => <Editor source={source} />}
    </LoadedPage>
  );
}

function Editor({ source }: { source: Source }) {
  const kind = source.kind.case ?? "crawl";
  const mayEdit = useMay()(Ingest.updateSource);
  const back = { to: useProjectPath()(`sources/${source.id}`), label: "Source" };
  const form = useServerForm({
    values: valuesOf(source),
    etag: source.etag,
    submit: (values, { paths, etag }) =>
      ingest.updateSource({
        sourceId: source.id,
        source: sourceFrom(kind, values, etag),
        updateMask: { paths: maskFor(kind, paths) },
      }),
    done: "Saved.",
  });
  return (
    <Page
      narrow
      title="Source settings"
      back={back}
      description="A change to what it reads starts a new sync."
    >
      <EditForm form={form} mayEdit={mayEdit}>
        <SourceFields form={form} kind={kind} hasSecret />
      </EditForm>
    </Page>
  );
}
