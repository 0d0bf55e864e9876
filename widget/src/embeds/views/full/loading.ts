/** The code of each screen, which loads when it is first opened. */
import { lazy } from "../../../lazy.js";
import { EmbedTrouble } from "../contract.js";
import type { Kind } from "../naming.js";
import type { View } from "./screen.js";

export const loadHistory = fetched(() => import("../versions/history-screen.js"));
export const loadEditor = fetched(() => import("../versions/editor-screen.js"));
export const loadConfirmation = fetched(() => import("../skills/confirmation.js"));
export const loadRunPanel = fetched(() => import("../skills/run-panel.js"));

const parents = fetched(() => import("./parent-views.js"));
const applications = fetched(() => import("../../previews/view.js"));
const pages = fetched(() => import("./page-views.js"));
const documents = fetched(() => import("./document-view.js"));
const code = fetched(() => import("./code-view.js"));
const sheets = fetched(() => import("./sheet-view.js"));
const listings = fetched(() => import("./listing-views.js"));
const media = fetched(() => import("./media-views.js"));

export const VIEWS: Record<Kind, () => Promise<View>> = {
  app_skill_use: async () => (await parents()).resultsView,
  application: async () => (await applications()).applicationView,
  website: async () => (await pages()).websiteView,
  pdf: async () => (await pages()).pdfView,
  document: async () => (await documents()).documentView,
  code: async () => (await code()).codeView,
  sheet: async () => (await sheets()).sheetView,
  place: async () => (await listings()).placeView,
  event: async () => (await listings()).eventView,
  image: async () => (await media()).imageView,
  video: async () => (await media()).videoView,
  audio: async () => (await media()).audioView,
  file: async () => (await media()).fileView,
  unknown: async () => (await media()).unknownView,
};

/** Code that does not load is a matter of the connection, like an embed that does not. */
function fetched<Module>(load: () => Promise<Module>): () => Promise<Module> {
  const loadOnce = lazy(load);
  return () => loadOnce().catch(() => Promise.reject(new EmbedTrouble("offline")));
}
