import { StoredValue } from "../browser/storage.js";
import type { Keychain } from "./keychain.js";

/**
 * The visitor's credentials: a token that is derived from their root key, and the identity that
 * the site has signed. No message is stored in the browser.
 */
export class Visitor {
  /** The visitor token that owns each conversation that has been read or listed, by its id. */
  readonly owners = new Map<string, string>();
  /**
   * A random token for browsers without WebCrypto. It is kept to open the conversations it began.
   */
  private readonly plainToken: StoredValue;
  private readonly values = new Map<string, StoredValue>();

  constructor(
    readonly keychain: Keychain,
    private readonly key: string,
    private identity: string | null,
  ) {
    this.plainToken = new StoredValue("localStorage", key, "token");
    keychain.switchTo(personOf(identity));
  }

  get isSignedIn(): boolean {
    return Boolean(this.identity);
  }

  get conversationId(): string {
    return this.stored("localStorage", "conversation").value;
  }

  set conversationId(id: string) {
    this.stored("localStorage", "conversation").value = id;
  }

  /** Sets the identity token. Returns true if the person has changed, and not only their token. */
  identify(identity: string | null): boolean {
    const hasChanged = personOf(identity) !== personOf(this.identity);
    this.identity = identity;
    if (!hasChanged) return false;
    this.keychain.switchTo(personOf(identity));
    return true;
  }

  /** Returns the visitor's tokens. There are none before the first question. */
  async tokens(): Promise<string[]> {
    return [(await this.keychain.find())?.token ?? "", this.plainToken.value].filter(Boolean);
  }

  /** Builds the headers for a conversation, or for a new one if the id is empty. */
  async headers(conversationId: string): Promise<Headers> {
    return this.headersWith(
      this.owners.get(conversationId) ??
        (await this.keychain.findOrCreate())?.token ??
        (this.plainToken.value ||= crypto.getRandomValues(new Uint32Array(6)).join("-")),
    );
  }

  /** Like `headers`, but creates no token for a visitor who has not yet asked anything. */
  async knownHeaders(conversationId: string): Promise<Headers> {
    return this.headersWith(this.owners.get(conversationId) ?? (await this.tokens())[0] ?? "");
  }

  headersWith(token: string): Headers {
    const headers = new Headers({ authorization: `Bearer ${this.key}`, "x-visitor-token": token });
    if (this.identity) headers.set("x-visitor-identity", encodeURI(this.identity));
    return headers;
  }

  /** Returns the current person's stored value of that name. */
  stored(area: "localStorage" | "sessionStorage", name: string): StoredValue {
    const own = `${name}:${shortHash(personOf(this.identity))}`;
    const value = this.values.get(own) ?? new StoredValue(area, this.key, own);
    this.values.set(own, value);
    return value;
  }
}

/**
 * Reads the subject of an identity token. It is not verified, so it only selects the root key and
 * the conversation to ask for.
 */
function personOf(identity: string | null): string {
  if (!identity) return "";
  try {
    const claims = (identity.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/");
    return `#${(JSON.parse(atob(claims)) as { sub: string }).sub}`;
  } catch {
    return "unreadable";
  }
}

/** Hashes a person's id, which may be an email address, to keep it out of shared storage. */
function shortHash(person: string): string {
  const hash = [...person].reduce((sum, sign) => Math.imul(sum ^ sign.charCodeAt(0), 16777619), 1);
  return (hash >>> 0).toString(36);
}
