import { Stored } from "../storage.js";
import type { Keychain } from "./keychain.js";

/**
 * What makes conversations this visitor's own: a token that comes of their root key, and
 * the identity that the site vouches for. No message is stored in the browser.
 */
export class Visitor {
  /** The token of each conversation that has been read or listed. */
  readonly owners = new Map<string, string>();
  /** It stands in where there is no WebCrypto, and still opens the conversations that it began. */
  private readonly plainToken: Stored;
  private current: Stored;

  constructor(
    readonly keychain: Keychain,
    private readonly key: string,
    private identity: string | null,
  ) {
    this.plainToken = new Stored("localStorage", key, "token");
    keychain.switchTo(personOf(identity));
    this.current = this.storedConversation();
  }

  get conversationId(): string {
    return this.current.value;
  }

  set conversationId(id: string) {
    this.current.value = id;
  }

  /** True if it is another person now, as opposed to the same one with a newer token. */
  identify(identity: string | null): boolean {
    const hasChanged = personOf(identity) !== personOf(this.identity);
    this.identity = identity;
    if (!hasChanged) return false;
    this.keychain.switchTo(personOf(identity));
    this.current = this.storedConversation();
    return true;
  }

  /** None until the first question, before which nothing is stored. */
  async tokens(): Promise<string[]> {
    return [(await this.keychain.find())?.token ?? "", this.plainToken.value].filter(Boolean);
  }

  /** For a conversation, or with an empty id for a new one. */
  async headers(conversationId: string): Promise<Headers> {
    return this.headersWith(
      this.owners.get(conversationId) ??
        (await this.keychain.findOrCreate())?.token ??
        (this.plainToken.value ||= crypto.getRandomValues(new Uint32Array(6)).join("-")),
    );
  }

  /** The same, but it stores nothing: a visitor who has not yet asked has no token. */
  async knownHeaders(conversationId: string): Promise<Headers> {
    return this.headersWith(this.owners.get(conversationId) ?? (await this.tokens())[0] ?? "");
  }

  headersWith(token: string): Headers {
    const headers = new Headers({ authorization: `Bearer ${this.key}`, "x-visitor-token": token });
    if (this.identity) headers.set("x-visitor-identity", encodeURI(this.identity));
    return headers;
  }

  private storedConversation(): Stored {
    return new Stored("localStorage", this.key, "conversation", blurred(personOf(this.identity)));
  }
}

/** Unverified, so it only picks which root to use and which conversation to ask the server for. */
function personOf(identity: string | null): string {
  if (!identity) return "";
  try {
    const claims = (identity.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/");
    return `#${(JSON.parse(atob(claims)) as { sub: string }).sub}`;
  } catch {
    return "unreadable";
  }
}

/** Keeps a person's id, which may be an email address, out of a shared computer's storage. */
function blurred(person: string): string {
  const hash = [...person].reduce((sum, sign) => Math.imul(sum ^ sign.charCodeAt(0), 16777619), 1);
  return (hash >>> 0).toString(36);
}
