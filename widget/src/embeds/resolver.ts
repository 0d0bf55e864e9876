/** Finds the latest version of an embed: in memory, then in the browser's store, then on the server. */
import type { Embed } from "@citewell/client/embed_pb";
import type { Bytes } from "../crypto/formats.js";
import { batched } from "./batch.js";
import type { Copies, Copy } from "./copies.js";
import type { Keyring } from "./keyring.js";
import { decryptEmbed, decryptFile, isPending, type Plain, throwUnreadable } from "./records.js";
import { readFile, type Remote } from "./remote.js";

const MOST_IN_MEMORY = 500;
/** The model or another tab can revise these, so the server is asked again behind an older copy. */
const REVISABLE = ["code", "document", "sheet", "application"];
const REVISABLE_TRUST_MS = 30_000;
/** The others can only be deleted, and their messages say when they are. */
const FIXED_TRUST_MS = 24 * 3600_000;

/** Is told of an embed that has a newer version or other children than were given out, or that is gone. */
type Listener = (id: string) => void;

export class Resolver {
  private readonly memory = new Map<string, Copy>();
  private readonly fetching = new Map<string, Promise<Plain | undefined>>();
  private readonly listeners = new Set<Listener>();
  private readonly fetchRecord = batched((ids: string[]) => this.fetchRecords(ids));
  /** Grows with each `forget`, so that what was then on its way is not kept. */
  private era = 0;

  constructor(
    private readonly projectId: string,
    private readonly remote: Remote,
    private readonly keyring: Keyring,
    private readonly copies: Copies,
  ) {}

  /** In order. Those that are gone are left out. */
  async resolve(ids: string[]): Promise<Plain[]> {
    // All look-ups end before any fetch begins, so that the misses make one batch.
    const copies = await Promise.all(ids.map((id) => this.findCopy(id)));
    const found = ids.map(async (id, at) => {
      const copy = copies[at];
      if (!copy || isPending(copy.plain.status)) return this.fetch(id);
      if (isDoubtful(copy)) void this.fetch(id).catch(() => {});
      return copy.plain;
    });
    return (await Promise.all(found)).filter((plain) => plain !== undefined);
  }

  /** The same, but what can change is read from the server, as it is after this call. */
  async resolveCurrent(ids: string[]): Promise<Plain[]> {
    const copies = await Promise.all(ids.map((id) => this.findCopy(id)));
    const found = ids.map(async (id, at) => {
      const plain = copies[at]?.plain;
      if (plain && !isPending(plain.status) && !REVISABLE.includes(plain.type)) return plain;
      // A read that is under way may have begun before the change.
      await this.fetching.get(id)?.catch(() => {});
      return this.fetch(id);
    });
    return (await Promise.all(found)).filter((plain) => plain !== undefined);
  }

  /** Opens a record that the server has just given as the latest, and keeps it. */
  async accept(embed: Embed): Promise<Plain> {
    const { era } = this;
    const key = embed.opened ? undefined : await this.keyring.open(embed);
    const plain = await decryptEmbed(this.projectId, embed, key?.dataKey);
    const before = this.memory.get(plain.id)?.plain;
    // A slow read can end after an edit.
    if (before && before.version > plain.version) return before;
    if (era !== this.era) return plain;
    const copy = this.remember({ plain, checkTime: Date.now() });
    // Without a copy, the next page opens the seal again and has another go at storing the keys.
    void key?.isStored
      .then(async (isStored) => {
        if (isStored && !isPending(plain.status) && this.memory.get(plain.id) === copy)
          await this.copies.put(copy);
      })
      .catch(() => {});
    if (before && hasChanged(before, plain)) this.tell(plain.id);
    return plain;
  }

  async file(plain: Plain): Promise<Bytes> {
    const decrypt = (file: Bytes) => decryptFile(this.projectId, plain, file);
    const copy = plain.dataKey && (await this.copies.getFile(plain));
    const opened = copy && (await decrypt(copy).catch(() => undefined));
    if (opened) return opened;
    const { era } = this;
    const { embeds } = this.remote;
    const stored = await readFile((offset) => embeds.getEmbedFile({ embedId: plain.id, offset }));
    const file = await decrypt(stored);
    if (era === this.era) void this.copies.putFile(plain, stored);
    return file;
  }

  subscribe(listener: Listener, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.listeners.add(listener);
    signal.addEventListener("abort", () => this.listeners.delete(listener));
  }

  /** For an embed that has been deleted, and its descendants with it. */
  async drop(id: string): Promise<void> {
    const childIds = (await this.findCopy(id))?.plain.childIds ?? [];
    this.memory.delete(id);
    await Promise.all([this.copies.delete(id), ...childIds.map((child) => this.drop(child))]);
  }

  /** The copies of one conversation, or all. */
  async forget(hashedChatId?: string): Promise<void> {
    this.era++;
    for (const [id, { plain }] of this.memory)
      if (!hashedChatId || plain.hashedChatId === hashedChatId) this.memory.delete(id);
    await this.copies.clear(hashedChatId);
  }

  private async findCopy(id: string): Promise<Copy | undefined> {
    const stored = this.memory.has(id) ? undefined : await this.copies.get(id);
    // The page that stored it may have been left before a later edit reached the store.
    if (stored && REVISABLE.includes(stored.plain.type)) stored.checkTime = 0;
    const copy = this.memory.get(id) ?? stored;
    return copy && this.remember(copy);
  }

  /** A map keeps its order, so the first is the one that has gone unused for longest. */
  private remember(copy: Copy): Copy {
    this.memory.delete(copy.plain.id);
    this.memory.set(copy.plain.id, copy);
    const [oldest = ""] = this.memory.keys();
    if (this.memory.size > MOST_IN_MEMORY) this.memory.delete(oldest);
    return copy;
  }

  private fetch(id: string): Promise<Plain | undefined> {
    const fetching =
      this.fetching.get(id) ?? this.refresh(id).finally(() => this.fetching.delete(id));
    this.fetching.set(id, fetching);
    return fetching;
  }

  private async refresh(id: string): Promise<Plain | undefined> {
    const embed = await this.fetchRecord(id);
    // A placeholder has no version.
    if (embed?.version) return this.accept(embed);
    if (!this.memory.has(id)) return undefined;
    await this.drop(id);
    this.tell(id);
    return undefined;
  }

  /** Only what was asked for is taken from the replies. */
  private async fetchRecords(ids: string[]): Promise<(Embed | undefined)[]> {
    const found = new Map<string, Embed>();
    for (let embedIds = ids; embedIds.length > 0;) {
      const { items, remainingEmbedIds } = await this.remote.embeds.batchGetEmbeds({ embedIds });
      for (const embed of items) found.set(embed.embedId, embed);
      if (remainingEmbedIds.length >= embedIds.length) throwUnreadable();
      embedIds = remainingEmbedIds;
    }
    return ids.map((id) => found.get(id));
  }

  private tell(id: string): void {
    for (const listener of [...this.listeners]) listener(id);
  }
}

/** A run replaces the children of its code, whose version stays. */
function hasChanged(before: Plain, now: Plain): boolean {
  return before.version < now.version || String(before.childIds) !== String(now.childIds);
}

function isDoubtful({ plain, checkTime }: Copy): boolean {
  const trust = REVISABLE.includes(plain.type) ? REVISABLE_TRUST_MS : FIXED_TRUST_MS;
  // A clock that has been set back must not make a copy last.
  return Math.abs(Date.now() - checkTime) > trust;
}
