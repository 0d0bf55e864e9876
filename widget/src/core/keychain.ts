import { type Bytes, derive, hash, hex, random, utf8 } from "../crypto/formats.js";
import type { VisitorKeys } from "../embeds/contract.js";
import { Failed } from "./failure.js";
import type { Project } from "./project.js";
import { type Change, isBlocked, storedRoot } from "./root.js";

export interface Secrets extends VisitorKeys {
  root: Bytes;
  token: string;
}

/** Storage that keeps failing counts as blocked, so that the visitor can still chat. */
const MOST_FAILURES = 3;

/** Browsers keep WebCrypto from pages on plain HTTP. */
export const canEncrypt = (): boolean => Boolean(crypto.subtle);

/** A person's root key, and what is derived from it. There is none without WebCrypto. */
export class Keychain {
  /** Empty while nobody is signed in. */
  private person = "";
  private secrets?: Secrets;
  private failures = 0;
  /** By person. Where storage is blocked, a root lasts one page. */
  private readonly unsaved = new Map<string, Bytes>();

  constructor(private readonly project: Project) {}

  get isSaved(): boolean {
    return !this.unsaved.has(this.person);
  }

  /** People who share a browser each have a root of their own. */
  switchTo(person: string): void {
    this.person = person;
    this.expire();
  }

  /** What the person's root and copies are stored under. Their id may be an email address. */
  async storageName(): Promise<string> {
    const { person } = this;
    const projectId = await this.project.id();
    return person ? `${projectId}:${await hash(utf8(projectId + person))}` : projectId;
  }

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
    const { person, unsaved } = this;
    const name = await this.storageName();
    const inMemory = () => {
      if (change) unsaved.set(person, change(unsaved.get(person)));
      return unsaved.get(person);
    };
    const root = unsaved.has(person)
      ? inMemory()
      : await storedRoot(name, change).catch((error: unknown) => {
          // A root may well be stored, and another in its place would hide its conversations.
          if (!isBlocked(error) && ++this.failures < MOST_FAILURES) throw new Failed("storage");
          return inMemory();
        });
    if (!root) return undefined;
    const [master, dedup] = [await derive(root, "master"), await derive(root, "dedup")];
    const secrets = { root, master, dedup, token: hex(await derive(root, "token")) };
    if (person === this.person) this.secrets = secrets;
    return secrets;
  }
}
