import { Stored } from "../storage.js";

/**
 * What makes conversations this visitor's own: a random token that the browser keeps, and the
 * identity that the site vouches for. No message is stored in the browser.
 */
export class Visitor {
  private readonly token: Stored;
  private current: Stored;

  constructor(
    private readonly key: string,
    private identity: string | null,
  ) {
    this.token = new Stored("localStorage", key, "token");
    this.current = this.storedConversation();
  }

  /** False until the first question, before which nothing is stored. */
  get hasAsked(): boolean {
    return this.token.value !== "";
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
    if (hasChanged) this.current = this.storedConversation();
    return hasChanged;
  }

  headers(): Headers {
    this.token.value ||= crypto.getRandomValues(new Uint32Array(6)).join("-");
    const headers = new Headers({
      authorization: `Bearer ${this.key}`,
      "x-visitor-token": this.token.value,
    });
    if (this.identity) headers.set("x-visitor-identity", encodeURI(this.identity));
    return headers;
  }

  private storedConversation(): Stored {
    return new Stored("localStorage", this.key, "conversation", blurred(personOf(this.identity)));
  }
}

/** Unverified, so it only picks which conversation to ask the server for. */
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
