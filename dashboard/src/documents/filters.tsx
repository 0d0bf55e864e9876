import { DocumentStatus } from "@citewell/client/document_pb";
import { Group } from "@mantine/core";
import { Ingest } from "../api/clients";
import { ALL, useList } from "../api/queries";
import { useProject } from "../shell/context";
import { Filter, SearchBox } from "../ui/filters";
import { useUrlFilters } from "../ui/url-state";
import { OrderChoice } from "./order";
import { useTagChoices } from "./tags";

const STATUSES: Record<string, { status?: DocumentStatus; enabled?: boolean }> = {
  ready: { status: DocumentStatus.READY, enabled: true },
  waiting: { status: DocumentStatus.PENDING },
  indexing: { status: DocumentStatus.PROCESSING },
  failed: { status: DocumentStatus.FAILED },
  disabled: { enabled: false },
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
    ...STATUSES[values.status],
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
          disabled: "Disabled",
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
      <OrderChoice />
    </Group>
  );
}
