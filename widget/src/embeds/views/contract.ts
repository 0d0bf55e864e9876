/** What the views of embeds are given. They know nothing of keys or of the server. */
import type { Bytes } from "../../crypto/formats.js";
import type { StartPreview } from "../previews/contract.js";

/** One version, decrypted. docs/embeds.md gives each type's fields, none of which is trusted. */
export interface Opened {
  id: string;
  type: string;
  preview: Record<string, unknown>;
  /** TOON, or text for code and documents. */
  content: string;
  version: number;
  byVisitor: boolean;
  time: Date;
  childIds: string[];
  /** Missing if it has no file. */
  file?: () => Promise<Bytes>;
}

export type Trouble = "error" | "cancelled" | "gone" | "unreadable" | "offline";

export class EmbedTrouble extends Error {
  constructor(readonly trouble: Trouble) {
    super(trouble);
  }
}

/** A save, a run or a decision that did not go through. Its message says why, in the visitor's language. */
export class Refusal extends Error {}

export interface Versions {
  /** Newest first. */
  list(embed: Opened): Promise<Opened[]>;
  /** Missing unless the visitor may edit. Gives "stale" if another version came first. */
  save?(latest: Opened, next: Pick<Opened, "content" | "preview">): Promise<Opened | "stale">;
}

export interface Printed {
  text: string;
  isError: boolean;
}

export interface Runs {
  canRun(embed: Opened): boolean;
  /** Settles when its record and files are the code's children. Rejects with `Refusal`. */
  run(code: Opened, onOutput: (printed: Printed) => void, signal: AbortSignal): Promise<void>;
}

/** What the visitor may do with a write that waits. Both reject with `Refusal`. */
export interface Decision {
  expireTime: Date;
  confirm(): Promise<void>;
  decline(): Promise<void>;
}

/** Why a write was not sent. The last is for either of the others. */
export type Unsent = "declined" | "expired" | "unsent";
export type Ending = "error" | "cancelled" | Unsent;

/** A call that the model chose, while it has no cards. */
export interface CallViews {
  running(call: Opened, library: Library, cancel: () => void): HTMLElement;
  waiting(call: Opened, decision: Decision, signal: AbortSignal): HTMLElement;
  ended(call: Opened, library: Library, ending: Ending): HTMLElement;
  /** For screen readers. Without an ending, it has finished. */
  spoken(call: Opened, ending?: Ending): string;
}

/** Where embeds come from, and what may be done with them. Reads reject with `EmbedTrouble`. */
export interface Library {
  /** In one batch. Those that are gone are left out. */
  embeds(ids: string[]): Promise<Opened[]>;
  /** The same, but never from a copy that may be out of date. Missing if nothing can change. */
  current?(ids: string[]): Promise<Opened[]>;
  /** Whether the reader is the visitor who edited or uploaded them. */
  isOwn?: boolean;
  /** Whether they are read in a private conversation. */
  isPrivate?: boolean;
  versions?: Versions;
  runs?: Runs;
  /** Missing unless the project runs applications. */
  preview?: StartPreview;
  share?(embed: Opened): void;
  askAbout?(embed: Opened): void;
}

/** Each draws into a shadow root that has the panel's styles. */
export interface Views {
  /** A parent's `cards`, or the one card of any other embed. A click opens the full view. */
  cards(embed: Opened, library: Library, signal: AbortSignal): HTMLElement;
  /** Its own card, also if it is a parent. */
  card(embed: Opened, library: Library, signal: AbortSignal): HTMLElement;
  placeholder(cancel: () => void): HTMLElement;
  calls: CallViews;
  trouble(trouble: Trouble, retry?: () => void): HTMLElement;
  /** The full view in a modal dialog. */
  open(embed: Opened, library: Library): void;
  /** The full view, to place in a page. */
  full(embed: Opened, library: Library, signal: AbortSignal): HTMLElement;
  /** A modal dialog in the same style, already open. It removes itself when it is closed. */
  dialog(title: string, ...content: Node[]): HTMLDialogElement;
  /** Closes every dialog, with what it plays or watches, and drops the drafts. */
  reset(): void;
}
