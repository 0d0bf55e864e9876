import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Document, ListDocumentsRequestSchema } from "@citewell/client/document_pb";
import { useState } from "react";
import { ingest } from "../api/clients";
import { ALL } from "../api/queries";
import { useSelection, type Selection } from "../ui/url-state";

type Filters = MessageInitShape<typeof ListDocumentsRequestSchema>;

export interface DocumentSelection extends Selection<Document> {
  /** The part of it that is among the loaded rows. */
  rows: Selection<Document>;
  selectAllMatches: () => Promise<void>;
}

async function allMatches(filters: Filters): Promise<Document[]> {
  const found: Document[] = [];
  let pageToken = "";
  do {
    const page = await ingest.listDocuments({ ...filters, pageSize: ALL, pageToken });
    found.push(...page.items);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return found;
}

/** The ticked rows, or every match of the filters. Those are too many to keep in the URL. */
export function useDocumentSelection(filters: Filters, listed: Document[] = []): DocumentSelection {
  const ticked = useSelection(listed);
  const key = JSON.stringify(filters);
  const [matches, setMatches] = useState<{ key: string; items: Document[] }>();
  if (matches && matches.key !== key) setMatches(undefined);
  const set = (items: Document[]) => setMatches(items.length ? { key, items } : undefined);
  const selectAllMatches = async () => {
    set(await allMatches(filters));
    ticked.set([]);
  };
  if (!matches) return { ...ticked, rows: ticked, selectAllMatches };

  const loaded = new Map(listed.map((document) => [document.id, document]));
  const chosen = matches.items.flatMap(({ id }) => loaded.get(id) ?? []);
  const unloaded = matches.items.filter(({ id }) => !loaded.has(id));
  const setRows = (rows: Document[]) => set(rows.length ? [...rows, ...unloaded] : []);
  return {
    items: [...chosen, ...unloaded],
    set,
    rows: { items: chosen, set: setRows },
    selectAllMatches,
  };
}
