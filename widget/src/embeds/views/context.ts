import type { Library, Opened } from "./contract.js";
import type { Words } from "./words/index.js";

/** An edit that is not saved yet, and the version that it began from. */
export interface Draft {
  base: Opened;
  content: string;
}

/** What all the views in one shadow root have in common. */
export interface Shared {
  words: Words;
  /** Dispatches an event named after an embed's id, whose `detail` is its newest version. */
  saves: EventTarget;
  /** By embed id. They outlive their dialog, so a stray Escape loses nothing. */
  drafts: Map<string, Draft>;
}

/** What a view is opened for, beyond being read. */
export type Intent = "run";

export interface Context extends Shared {
  library: Library;
  /** Aborted when the view is taken down. Whatever arrives later is dropped. */
  signal: AbortSignal;
  /** Shows a full view: in a new dialog from a card, and in place from another full view. */
  open: (embed: Opened, intent?: Intent) => void;
}
