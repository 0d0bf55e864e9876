/** An embed's history, and the visitor's edits, which are encrypted here. */
import type { Embed } from "@citewell/client/embed_pb";
import { reasonOf } from "../core/failure.js";
import { utf8 } from "../crypto/formats.js";
import type { Context } from "./context.js";
import { Problem } from "./problems.js";
import { decryptEmbed, encryptDraft, type Plain, throwUnreadable } from "./records.js";
import { EmbedTrouble, type Opened } from "./views/contract.js";

const MOST_CONTENT_BYTES = 500 * 1024;

/** Newest first. */
export async function listVersions(context: Context, embedId: string): Promise<Plain[]> {
  const records: Embed[] = [];
  for await (const record of history(context, embedId)) records.push(record);
  // Whoever shows an older version learns of the newest in this way.
  const [newest, ...older] = records;
  if (!newest) throw new EmbedTrouble("gone");
  const opening = older.map((record) => decryptVersion(context, record));
  return Promise.all([context.resolver.accept(newest), ...opening]);
}

export async function findVersion(context: Context, id: string, version: number): Promise<Plain> {
  const [known] = await context.resolver.resolve([id]);
  if (known?.version === version) return known;
  for await (const record of history(context, id))
    if (record.version === version) return decryptVersion(context, record);
  throw new EmbedTrouble("gone");
}

export async function saveVersion(
  context: Context,
  { id, type, version }: Opened,
  next: Pick<Opened, "content" | "preview">,
): Promise<Plain | "stale"> {
  const { projectId, remote, resolver, chats } = context;
  if (utf8(next.content).length > MOST_CONTENT_BYTES) throw new Problem("largeEdit");
  const { hashedChatId } = await findVersion(context, id, version);
  // It is sealed to the conversation that the embed was made in, whichever is on show.
  const chat = (await chats.find(hashedChatId)) ?? throwUnreadable();
  const value = await encryptDraft(
    { ...next, type },
    { projectId, hashedChatId, recordId: id, version: version + 1 },
    chat,
    (await context.visitorKeys()).dedup,
  );
  try {
    const change = { case: "encrypted", value } as const;
    const saved = await remote.embeds.reviseEmbed({
      embedId: id,
      expectedVersion: version,
      change,
    });
    if (saved.embedId !== id || saved.version !== version + 1) throwUnreadable();
    return await resolver.accept(saved);
  } catch (error) {
    if (reasonOf(error) === "CONFLICT") return "stale";
    throw error;
  }
}

async function* history({ remote }: Context, embedId: string): AsyncGenerator<Embed> {
  let [pageToken, later] = ["", Infinity];
  do {
    const page = await remote.embeds.listEmbedVersions({ embedId, pageToken });
    for (const record of page.items) {
      if (record.embedId !== embedId || record.version >= later) throwUnreadable();
      later = record.version;
      yield record;
    }
    pageToken = page.nextPageToken;
  } while (pageToken);
}

async function decryptVersion({ projectId, keyring }: Context, record: Embed): Promise<Plain> {
  const key = record.opened ? undefined : await keyring.open(record);
  return decryptEmbed(projectId, record, key?.dataKey);
}
