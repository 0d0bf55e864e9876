import type { Document } from "@citewell/client/document_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Anchor, Button, Grid, Menu, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { BadgeCheck } from "lucide-react";
import { Link, useParams } from "react-router";
import { useAction, useDeletion } from "../api/actions";
import { Ingest, ingest } from "../api/clients";
import { saveFile } from "../api/files";
import { useIngestion } from "../api/ingestion";
import { useMay, useProject, useProjectPath } from "../shell/context";
import { Facts, MoreMenu, OutsideLink, When } from "../ui/primitives";
import { confirm } from "../ui/dialogs";
import { plural, size } from "../ui/format";
import { LoadedPage } from "../ui/loaded";
import { Caution, Problem } from "../ui/notices";
import { Card, Page } from "../ui/page";
import { nameOf } from "./bulk-actions";
import { Chunks } from "./chunks";
import { DocumentForm } from "./document-form";
import { ReplaceDialog } from "./replace-dialog";
import { DocumentState } from "./status";

export default function DocumentPage() {
  const { documentId } = useParams();
  useIngestion(useProject().id);
  const query = useQuery(Ingest.getDocument, { documentId });
  return (
    <LoadedPage title="Document" query={query}>
      {(document) => <Details key={document.id} document={document} />}
    </LoadedPage>
  );
}

function Details({ document }: { document: Document }) {
  const path = useProjectPath();
  const { error, warnings, sourceId, url } = document;
  return (
    <Page
      title={nameOf(document)}
      back={{ to: path("documents"), label: "Documents" }}
      description={<DocumentState document={document} />}
      actions={<Actions document={document} />}
    >
      {error && <Problem title="This document could not be indexed">{error}</Problem>}
      {warnings.length > 0 && (
        <Caution title="Some of it was left out">
          {warnings.map((warning) => (
            <div key={warning}>{warning}</div>
          ))}
        </Caution>
      )}
      <Grid gutter="lg">
        <Grid.Col span={{ base: 12, md: 5 }} order={{ md: 2 }}>
          <Stack gap="lg">
            <Card title="About">
              <Facts
                facts={{
                  From: sourceId ? (
                    <Anchor component={Link} to={path(`sources/${sourceId}`)}>
                      A source
                    </Anchor>
                  ) : (
                    document.fileName || "Text"
                  ),
                  Address: url && <OutsideLink href={url} />,
                  Size: size(document.sizeBytes),
                  "Cited in": plural(document.citationCount, "answer"),
                  Added: <When time={document.createTime} />,
                  Verified: <When time={document.verifyTime} />,
                }}
              />
            </Card>
            <Card title="Settings">
              <DocumentForm document={document} />
            </Card>
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 7 }}>
          <Chunks document={document} />
        </Grid.Col>
      </Grid>
    </Page>
  );
}

function Actions({ document }: { document: Document }) {
  const documentId = document.id;
  const mayEdit = useMay()(Ingest.updateDocument);
  const [isReplacing, replacing] = useDisclosure();
  const verify = useAction(() => ingest.verifyDocument({ documentId }), "Marked as still true.");
  const remove = useDeletion(
    () => ingest.deleteDocument({ documentId }),
    useProjectPath()("documents"),
    "The document is deleted.",
  );
  const download = useAction(async () =>
    saveFile(document.fileName || `${nameOf(document)}.md`, [
      (await ingest.getDocumentFile({ documentId })).data,
    ]),
  );
  const askToDelete = () =>
    confirm({
      title: `Delete “${nameOf(document)}”?`,
      body: document.sourceId
        ? "Its source will bring it back at the next sync. To keep it out of answers, disable it instead."
        : "Its file and passages go for good, and no answer will use it again.",
      verb: "Delete",
      onConfirm: remove.mutate,
    });
  return (
    <>
      {mayEdit && (
        <Button
          variant="default"
          leftSection={<BadgeCheck />}
          loading={verify.isPending}
          onClick={() => verify.mutate()}
        >
          Verify
        </Button>
      )}
      <MoreMenu label="More actions">
        <Menu.Item onClick={() => download.mutate()}>Download</Menu.Item>
        {mayEdit && !document.sourceId && (
          <Menu.Item onClick={replacing.open}>Replace content</Menu.Item>
        )}
        {mayEdit && (
          <Menu.Item c="var(--bad)" onClick={askToDelete}>
            Delete
          </Menu.Item>
        )}
      </MoreMenu>
      <ReplaceDialog document={document} opened={isReplacing} onClose={replacing.close} />
    </>
  );
}
