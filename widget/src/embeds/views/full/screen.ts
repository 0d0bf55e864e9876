import type { Child } from "../../../dom.js";
import type { Context } from "../context.js";
import { EmbedTrouble, type Opened } from "../contract.js";
import type { Kind } from "../naming.js";

/** What a full view shows under its header. Empty texts among the parts stand for nothing. */
export interface Screen {
  content: Child[];
  actions?: Child[];
  /** Whether the content reaches the edges and scrolls both ways. */
  isFlush?: boolean;
}

export type View = (embed: Opened, context: Context) => Screen | Promise<Screen>;

const page = () => import("./page-views.js");
const listing = () => import("./listing-views.js");
const media = () => import("./media-views.js");
const parent = () => import("./parent-views.js");

export const VIEWS: Record<Kind, () => Promise<View>> = {
  app_skill_use: async () => (await parent()).resultsView,
  application: async () => (await parent()).applicationView,
  website: async () => (await page()).websiteView,
  pdf: async () => (await page()).pdfView,
  document: async () => (await import("./document-view.js")).documentView,
  code: async () => (await import("./code-view.js")).codeView,
  sheet: async () => (await import("./sheet-view.js")).sheetView,
  place: async () => (await listing()).placeView,
  event: async () => (await listing()).eventView,
  image: async () => (await media()).imageView,
  video: async () => (await media()).videoView,
  audio: async () => (await media()).audioView,
  file: async () => (await media()).fileView,
  unknown: async () => (await media()).unknownView,
};

/** Code that does not load is a matter of the connection, like an embed that does not. */
export function fetched<Code>(loading: Promise<Code>): Promise<Code> {
  return loading.catch(() => Promise.reject(new EmbedTrouble("offline")));
}
