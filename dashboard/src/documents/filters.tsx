import { DocumentStatus } from "@citewell/client/document_pb";
import { Group } from "@mantine/core";
import { Ingest } from "../api/clients";
import { ALL, useList } from "../api/queries";
import { useProject } from "../shell/context";
import { Filter, SearchBox } from "../ui/filters";
import { useUrlFilters } from "../ui/url-state";
import { useTagChoices } from "./tags";

const STATUSES: Record<string, DocumentStatus> = {
  ready: DocumentStatus.READY,
  waiting: DocumentStatus.PENDING,
  indexing: DocumentStatus.PROCESSING,
  failed: DocumentStatus.FAILED,
};
const USES: Record<string, { cited?: boolean; stale?: boolean }> = {
  cited: { cited: true },
  uncited: { cited: false },
  stale: { stale: true },
};

export function useDocumentFilters() {
  const { values, ...filters } = useUrlFilters("q", "status", "use", "source", "tag");
  const request = {
    projectId: useProject().id,
    query: values.q,
    status: STATUSES[values.status],
    sourceId: values.source,
    tagId: values.tag,
    ...USES[values.use],
  };
  return { ...filters, request };
}

export function DocumentFilters() {
  const { bind, request } = useDocumentFilters();
  const { data: sources = [] } = useList(Ingest.listSources, {
    projectId: request.projectId,
    pageSize: ALL,
  });
  return (
    <Group gap="xs">
      <SearchBox label="Search titles" {...bind("q")} />
      <Filter
        label="Status"
        choices={{
          "": "Any status",
          ready: "Ready",
          waiting: "Waiting",
          indexing: "Indexing",
          failed: "Failed",
        }}
        {...bind("status")}
      />
      <Filter
        label="Use"
        choices={{ "": "Any use", cited: "Cited", uncited: "Never cited", stale: "Stale" }}
        {...bind("use")}
      />
      <Filter
        label="Source"
        choices={{
          "": "Any source",
          ...Object.fromEntries(sources.map(({ id, name }) => [id, name])),
        }}
        {...bind("source")}
      />
      <Filter label="Tag" choices={{ "": "Any tag", ...useTagChoices() }} {...bind("tag")} />
    </Group>
  );
}
