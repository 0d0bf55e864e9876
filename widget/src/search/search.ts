/** The search's entry point, which the panel loads when a visitor first searches. */
import type { SiteHit } from "@citewell/client/visitor_search_pb";
import { addStyles } from "../browser/dom.js";
import { withoutSecrets } from "../chat/share-links.js";
import type { Client } from "../chat/transport.js";
import type { Visitor } from "../chat/visitor.js";
import { loadSearchWords } from "../i18n/search-words.js";
import type { Setup } from "../page/setup.js";
import { SearchDialog } from "./dialog.js";

const TIMEOUT_MS = 10_000;

export interface SearchParts {
  setup: Setup;
  client: Client;
  visitor: Visitor;
  ask: (question: string) => void;
}

export async function createSearch(parts: SearchParts): Promise<SearchDialog> {
  const { setup, ask } = parts;
  const words = await loadSearchWords(setup.language);
  addStyles(setup.shadow, SEARCH_STYLES);
  return new SearchDialog({ setup, words, ask, find: (query) => find(parts, query) });
}

async function find({ setup, client, visitor }: SearchParts, typed: string): Promise<SiteHit[]> {
  const { tag, appearance, signal } = setup;
  // A search that finds nothing is stored under the visitor's token, so that erasure reaches it.
  const mayBeStored = typed && appearance.privacy_mode !== "PRIVACY_MODE_PRIVATE";
  const headers = await (mayBeStored ? visitor.headers("") : visitor.knownHeaders("")).catch(() =>
    visitor.headersWith(""),
  );
  const request = { projectId: tag.projectId, query: withoutSecrets(typed) };
  return (await client.searchSite(request, { headers, signal, timeoutMs: TIMEOUT_MS })).hits;
}
