import type { Child } from "../../../dom.js";
import type { Context, Intent } from "../context.js";
import type { Opened } from "../contract.js";

/** What a full view shows under its header. Empty texts among the parts stand for nothing. */
export interface Screen {
  content: Child[];
  /** Stands between the content and the actions, and scrolls by itself. */
  aside?: HTMLElement;
  actions?: Child[];
  /** What it does at once if it was opened for that. */
  intents?: Partial<Record<Intent, () => void>>;
  /** Whether the content reaches the edges and scrolls both ways. */
  isFlush?: boolean;
}

export type View = (embed: Opened, context: Context) => Screen | Promise<Screen>;
