import { type Bytes, derive, hash, hex, random, utf8 } from "../crypto/formats.js";
import type { VisitorKeys } from "../crypto/keys.js";
import { ChatError } from "./failure.js";
import type { Project } from "./project.js";
import { isBlocked, type RootUpdate, storedRoot } from "./root-key.js";

export interface Secrets extends VisitorKeys {
  root: Bytes;
  token: string;
}

/** Storage that keeps failing counts as blocked, so that the visitor can still chat. */
const MOST_FAILURES = 3;

/** Whether WebCrypto is available, which it is not on plain HTTP. */
export const canEncrypt = (): boolean => Boolean(crypto.subtle);

/** Holds a person's root key and the keys derived from it. There are none without WebCrypto. */
export class Keychain {
  /** Empty while nobody is signed in. */
  private person = "";
  private secrets?: Secrets;
  private failures = 0;
  /**
   * Root keys by person, kept in memory where storage is blocked. They last until the page is left.
   */
  private readonly unsaved = new Map<string, Bytes>();

  constructor(private readonly project: Project) {}

  get isSaved(): boolean {
    return !this.unsaved.has(this.person);
  }

  /** Switches to another person's keys. People who share a browser each have their own root key. */
  switchTo(person: string): void {
    this.person = person;
    this.expire();
  }

  /**
   * Names the person's root key and embed cache in storage. Their id is hashed, because it may be
   * an email address.
   */
  async storageName(): Promise<string> {
    const { person } = this;
    const projectId = await this.project.id();
    return person ? `${projectId}:${await hash(utf8(projectId + person))}` : projectId;
  }

  /** Returns the person's keys. There are none before the first question. */
  async find(): Promise<Secrets | undefined> {
    return this.secrets ?? this.load();
  }

  async findOrCreate(): Promise<Secrets | undefined> {
    return this.secrets ?? this.load((stored) => stored ?? random());
  }

  /** Derives the key for drafts. If storage fails there is none, as no next page could read them. */
  async draftKey(mayCreate: boolean): Promise<Bytes | undefined> {
    const create: RootUpdate | undefined = mayCreate ? (stored) => stored ?? random() : undefined;
    const root = await this.storageName()
      .then((name) => storedRoot(name, create))
      .catch(() => undefined);
    return root && derive(root, "draft");
  }

  async replace(root: Bytes): Promise<void> {
    await this.load(() => root);
  }

  /** Drops the cached keys, because storage may have been cleared or changed by another tab. */
  expire(): void {
    this.secrets = undefined;
  }

  private async load(change?: RootUpdate): Promise<Secrets | undefined> {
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
          // A root key may be stored despite the error, and a new one would hide its conversations.
          if (!isBlocked(error) && ++this.failures < MOST_FAILURES) throw new ChatError("storage");
          return inMemory();
        });
    if (!root) return undefined;
    const [master, dedup] = [await derive(root, "master"), await derive(root, "dedup")];
    const secrets = { root, master, dedup, token: hex(await derive(root, "token")) };
    if (person === this.person) this.secrets = secrets;
    return secrets;
  }
}
