import type { Child } from "../../../dom.js";
import type { Context } from "../context.js";
import type { Opened } from "../contract.js";

/** What a full view shows under its header. Empty texts among the parts stand for nothing. */
export interface Screen {
  content: Child[];
  actions?: Child[];
  /** Whether the content reaches the edges and scrolls both ways. */
  isFlush?: boolean;
}

export type View = (embed: Opened, context: Context) => Screen | Promise<Screen>;
