import type { Chats } from "./chats.js";
import type { EmbedHost, VisitorKeys } from "./contract.js";
import type { Keyring } from "./keyring.js";
import type { Plain } from "./records.js";
import type { Remote } from "./remote.js";
import type { Resolver } from "./resolver.js";
import type { Opened, Views } from "./views/contract.js";
import type { Words } from "./words/index.js";

/** What every flow may use. */
export interface Context {
  host: EmbedHost;
  /** Aborted by a reset. Nothing in this context reaches the server or the keys after that. */
  signal: AbortSignal;
  projectId: string;
  words: Words;
  views: Views;
  remote: Remote;
  chats: Chats;
  keyring: Keyring;
  resolver: Resolver;
  /** Rejects without WebCrypto. */
  visitorKeys: () => Promise<VisitorKeys>;
  /** For the views. */
  opened: (plain: Plain) => Opened;
}
