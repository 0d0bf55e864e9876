import type { StoredValue } from "../browser/storage.js";
import { box, type Bytes, fromUtf8, hex, unbox, utf8 } from "../crypto/formats.js";
import { canEncrypt, type Keychain } from "./keychain.js";
import { withoutSecrets } from "./share-links.js";
import type { Visitor } from "./visitor.js";

const BINDING = utf8("citewell/1/draft");

/** What the visitor has typed and not sent: a question, and a message for a person. */
export type Draft = Partial<Record<"question" | "email" | "message", string>>;

interface Slot {
  stored: StoredValue;
  /** What the last page left. */
  restored: Promise<Draft>;
  changes: Draft;
  key?: Promise<Bytes | undefined>;
}

/** Keeps the draft for the tab's next page, encrypted with a key of the person who typed it. */
export class Drafts {
  private slot: Slot;

  constructor(
    private readonly visitor: Visitor,
    private readonly keychain: Keychain,
    /** Whether a draft may be stored readable, where the browser cannot encrypt. */
    private readonly mayBeReadable: () => boolean,
  ) {
    this.slot = this.open();
  }

  /** Returns the draft, or an empty one if the person changes meanwhile. */
  async read(): Promise<Draft> {
    const { slot } = this;
    const restored = await slot.restored;
    return slot === this.slot ? { ...restored, ...slot.changes } : {};
  }

  save(change: Draft): void {
    const { slot } = this;
    const changes = (slot.changes = { ...slot.changes, ...change });
    void slot.restored.then(async (restored) => {
      const value = await this.encode(slot, { ...restored, ...changes });
      if (slot === this.slot && changes === slot.changes) slot.stored.value = value;
    });
  }

  /** Deletes the draft, and turns to that of the current person and root key. */
  reset(): void {
    this.slot.stored.value = "";
    this.slot = this.open();
  }

  private open(): Slot {
    const stored = this.visitor.stored("sessionStorage", "draft");
    return { stored, changes: {}, restored: this.decode(stored.value).catch(() => ({})) };
  }

  private async encode(slot: Slot, draft: Draft): Promise<string> {
    if (slot !== this.slot || !Object.values(draft).some(Boolean)) return "";
    const json = JSON.stringify(draft, (_, value: unknown) =>
      typeof value === "string" ? withoutSecrets(value) : value,
    );
    if (!canEncrypt()) return this.mayBeReadable() ? json : "";
    const key = await (slot.key ??= this.keychain.draftKey(true));
    return key ? hex(await box(key, BINDING, utf8(json))) : "";
  }

  private async decode(value: string): Promise<Draft> {
    if (!value) return {};
    if (!canEncrypt()) return JSON.parse(value) as Draft;
    const key = await this.keychain.draftKey(false);
    const boxed = Uint8Array.from(value.match(/../g) ?? [], (pair) => parseInt(pair, 16));
    return key ? (JSON.parse(fromUtf8(await unbox(key, BINDING, boxed))) as Draft) : {};
  }
}
