/** What passes between the panel and the code for embeds, which it loads when first needed. */
import type { EmbedReference } from "@citewell/client/embed_reference_pb";
import type { Transport } from "@connectrpc/connect";
import type { Setup } from "../contract.js";
import type { Bytes } from "../crypto/formats.js";

export interface VisitorKeys {
  master: Bytes;
  dedup: Bytes;
}

export interface ChatKeys {
  chatKey: Bytes;
  publicKey: Bytes;
  privateKey: CryptoKey;
}

export interface OpenChat {
  id: string;
  isPrivate: boolean;
  /** Missing without WebCrypto. Its embeds then come opened. */
  keys?: ChatKeys;
}

/** An embed that goes with the next question. */
export interface Attachment {
  embedId: string;
  title: string;
}

/** What the panel lends. */
export interface EmbedHost {
  setup: Setup;
  transport: Transport;
  /** The key, the visitor's token and their identity. */
  headers(): Promise<Headers>;
  visitorKeys(): Promise<VisitorKeys | undefined>;
  /** What this person's copies are stored under. */
  storageName(): Promise<string>;
  /** The conversation on show, if it has begun. */
  chat(): OpenChat | undefined;
  /** The same, begun without a question if need be. It rejects if it is less private than was shown. */
  begunChat(isShownPrivate: boolean): Promise<OpenChat>;
  attach(attachment: Attachment): void;
  /** An empty element above the composer, for the progress and failures of uploads. */
  uploadStatus: HTMLElement;
  /** Says it to screen readers. */
  announce(words: string): void;
}

/** Each shows its own failures, apart from `dataKey`, which rejects. */
export interface Embeds {
  /** Fills the slot with an embed's placeholder or cards, and follows it until the signal. */
  show(slot: HTMLElement, chat: OpenChat, reference: EmbedReference, signal: AbortSignal): void;
  /** Opens its full view. */
  open(chat: OpenChat, embedId: string): void;
  dataKey(embedId: string, version: number): Promise<Bytes>;
  /** Encrypts and stores the files, and attaches them. */
  upload(files: File[], isShownPrivate: boolean): Promise<void>;
  /** Opens the dialog that shares the conversation on show. */
  shareChat(): void;
  /** Opens a share whose link was pasted as a question, and which is never sent. */
  openShare(link: string): void;
  /** Drops the browser's copies of a conversation's embeds, or of all. */
  forget(conversationId?: string): Promise<void>;
  /** Ends all that is open, unsaved or under way, so that none of it reaches the next person. */
  reset(): void;
}

export interface EmbedsModule {
  createEmbeds(host: EmbedHost): Promise<Embeds>;
}
