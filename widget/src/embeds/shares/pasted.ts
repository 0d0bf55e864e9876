/** Opens a share in the widget, whose calls say who the visitor is, as the viewer page's cannot. */
import { loadText } from "../../languages/index.js";
import type { Context } from "../context.js";
import { ShareReader } from "./reader.js";

export function openPastedShare({ host, words, views, remote }: Context, link: string): void {
  const closed = new AbortController();
  const look = async () => ({ words, views, text: await loadText(host.setup.language) });
  const reader = new ShareReader(remote, link, look, "notYours", closed.signal);
  views.dialog(words.shared, reader.element).addEventListener("close", () => closed.abort());
}
