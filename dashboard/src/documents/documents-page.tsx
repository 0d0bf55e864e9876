import type { Document } from "@citewell/client/document_pb";
import { Badge, Button, Group, Text } from "@mantine/core";
import { FileText, SearchX, Tags } from "lucide-react";
import { Link } from "react-router";
import { Ingest } from "../api/clients";
import { useIngestion } from "../api/ingestion";
import { useList } from "../api/queries";
import { useMay, useProjectPath } from "../shell/context";
import { Hint, RowLink, When } from "../ui/primitives";
import { PagedTable } from "../ui/data-table";
import type { Choices } from "../ui/filters";
import { count, plural } from "../ui/format";
import { Empty } from "../ui/notices";
import { Page } from "../ui/page";
import { AddDocuments } from "./add-documents";
import { BulkActions, nameOf } from "./bulk-actions";
import { DocumentFilters, useDocumentFilters } from "./filters";
import { useDocumentOrder } from "./order";
import { useDocumentSelection } from "./selection";
import { DocumentState, IngestionSummary } from "./status";
import { useTagChoices } from "./tags";

export default function DocumentsPage() {
  const path = useProjectPath();
  const { request, isFiltered } = useDocumentFilters();
  const progress = useIngestion(request.projectId);
  const { orderBy, sortBy } = useDocumentOrder();
  const list = useList(Ingest.listDocuments, { ...request, orderBy });
  const selection = useDocumentSelection(request, list.data);
  const tags = useTagChoices();
  const mayEdit = useMay()(Ingest.updateDocument);
  const isPartial = list.hasNextPage && selection.items.length <= (list.data?.length ?? 0);
  return (
    <Page
      title="Documents"
      description={progress ? <IngestionSummary progress={progress} /> : "Counting…"}
      actions={
        <>
          <Button variant="default" component={Link} to={path("tags")} leftSection={<Tags />}>
            Tags
          </Button>
          {mayEdit && <AddDocuments />}
        </>
      }
    >
      <DocumentFilters />
      <PagedTable
        label="Documents"
        list={list}
        selection={mayEdit && { ...selection.rows, nameOf }}
        columns={[
          {
            title: "Title",
            sort: sortBy("title"),
            cell: (it) => <TitleCell document={it} tags={tags} />,
          },
          { title: "Status", cell: (it) => <DocumentState document={it} /> },
          {
            title: "Passages",
            sort: sortBy("chunk_count"),
            kind: "number",
            minor: true,
            cell: (it) => count(it.chunkCount),
          },
          {
            title: "Citations",
            sort: sortBy("citation_count"),
            kind: "number",
            minor: true,
            cell: (it) => count(it.citationCount),
          },
          {
            title: "Verified",
            sort: sortBy("verify_time"),
            minor: true,
            cell: (it) => <When time={it.verifyTime} />,
          },
          {
            title: "Added",
            sort: sortBy("create_time"),
            minor: true,
            cell: (it) => <When time={it.createTime} />,
          },
        ]}
        empty={
          isFiltered ? (
            <Empty
              icon={SearchX}
              title="No document matches"
              action={
                <Button variant="default" component={Link} to=".">
                  Clear filters
                </Button>
              }
            >
              Try another title, or fewer filters.
            </Empty>
          ) : (
            <Empty
              icon={FileText}
              title="No documents yet"
              action={
                mayEdit && (
                  <Button variant="default" component={Link} to={path("sources/new")}>
                    Add a site
                  </Button>
                )
              }
            >
              The assistant answers only from what is here. Upload files, add text, or have it read
              your site.
            </Empty>
          )
        }
      />
      {mayEdit && <BulkActions selection={selection} isPartial={isPartial} />}
    </Page>
  );
}

function TitleCell({ document, tags }: { document: Document; tags: Choices }) {
  const { id, tagIds, warnings, error, url, fileName } = document;
  return (
    <>
      <Group gap="2px 6px">
        <RowLink to={id}>{nameOf(document)}</RowLink>
        {tagIds.map(
          (tagId) =>
            tags[tagId] && (
              <Badge key={tagId} maw={140}>
                {tags[tagId]}
              </Badge>
            ),
        )}
        {warnings.length > 0 && (
          <Badge c="var(--caution)">{plural(warnings.length, "warning")}</Badge>
        )}
      </Group>
      {error ? (
        <Text size="xs" c="var(--bad)">
          {error}
        </Text>
      ) : (
        <Hint lines={1}>{url || fileName}</Hint>
      )}
    </>
  );
}
