/** What passes between the widget and the runner, over the port that the runner's greeting brings. */

export const GREETING = "citewell:runner";

/** The widget's only message. */
export interface Launch {
  /** By path. */
  files: Map<string, string | Uint8Array<ArrayBuffer>>;
  page: string;
}

/** The application can send these too, so the widget trusts nothing in them. */
export type Report =
  | { type: "error"; text: string }
  /** A link to another of its pages was followed. */
  | { type: "open"; text: string }
  /** It is navigating its frame, so it is gone. */
  | { type: "left" };
