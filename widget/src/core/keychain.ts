import { type Bytes, derive, hex, random } from "../crypto/formats.js";
import type { VisitorKeys } from "../embeds/contract.js";
import type { Project } from "./project.js";
import { type Change, storedRoot } from "./root.js";

export interface Secrets extends VisitorKeys {
  root: Bytes;
  token: string;
}

/** Browsers keep WebCrypto from pages on plain HTTP. */
export const canEncrypt = (): boolean => Boolean(crypto.subtle);

/** The visitor's root key, and what is derived from it. There is none without WebCrypto. */
export class Keychain {
  private secrets?: Secrets;
  /** Where storage is blocked, the root lasts one page. */
  private unsaved?: Bytes;

  constructor(private readonly project: Project) {}

  /** Nothing until the first question. */
  async find(): Promise<Secrets | undefined> {
    return this.secrets ?? this.load();
  }

  async findOrCreate(): Promise<Secrets | undefined> {
    return this.secrets ?? this.load((stored) => stored ?? random());
  }

  async replace(root: Bytes): Promise<void> {
    await this.load(() => root);
  }

  /** Reads storage again next time: it may have been cleared, or changed by another tab. */
  expire(): void {
    this.secrets = undefined;
  }

  private async load(change?: Change): Promise<Secrets | undefined> {
    if (!canEncrypt()) return undefined;
    const projectId = await this.project.id();
    const inMemory = () => (this.unsaved = change?.(this.unsaved) ?? this.unsaved);
    const root = this.unsaved ? inMemory() : await storedRoot(projectId, change).catch(inMemory);
    if (!root) return undefined;
    const [master, dedup] = [await derive(root, "master"), await derive(root, "dedup")];
    return (this.secrets = { root, master, dedup, token: hex(await derive(root, "token")) });
  }
}
