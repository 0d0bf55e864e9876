import type { Embed } from "@citewell/client/embed_pb";
import { embeds } from "../../api/clients";

const MOST_AT_ONCE = 100;

export async function readEmbeds(ids: string[], signal: AbortSignal): Promise<Embed[]> {
  const found: Embed[] = [];
  for (let waiting = ids; waiting.length;) {
    const embedIds = waiting.slice(0, MOST_AT_ONCE);
    const { items, remainingEmbedIds } = await embeds.batchGetEmbeds({ embedIds }, { signal });
    found.push(...items);
    waiting = [...remainingEmbedIds, ...waiting.slice(MOST_AT_ONCE)];
  }
  return found;
}

export async function readFile(embedId: string, signal?: AbortSignal): Promise<Uint8Array[]> {
  const parts: Uint8Array[] = [];
  let offset = 0;
  do {
    const piece = await embeds.getEmbedFile({ embedId, offset }, { signal });
    parts.push(piece.data);
    offset = piece.nextOffset;
  } while (offset);
  return parts;
}
