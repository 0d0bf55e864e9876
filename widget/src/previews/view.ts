/** An application's full view: a player that runs it after a click, its files and a download. */
import { element } from "../browser/dom.js";
import type { ViewContext } from "../embed-ui/context.js";
import { button, whileBusy } from "../embed-ui/controls.js";
import { fileName, lazyDownload } from "../embed-ui/downloads.js";
import { embedIcon } from "../embed-ui/icons.js";
import { titleOf } from "../embed-ui/labels.js";
import type { View } from "../embed-ui/screen.js";
import { blank, paragraph } from "../embed-ui/screen-parts.js";
import { troubleOf } from "../embed-ui/states.js";
import { fieldsOf } from "../embeds/content.js";
import { EmbedTrouble } from "../embeds/types.js";
import { type FileReference, loadArchive, referencesOf } from "./files.js";
import { PreviewPlayer } from "./player.js";

export const applicationView: View = (embed, context) => {
  const { words, library } = context;
  const manifest = fieldsOf(embed);
  const entrypoints = new Set(manifest.texts("entrypoints"));
  const rows = referencesOf(manifest).map((file) =>
    fileRow(file, entrypoints.has(file.path), context),
  );
  if (rows.length === 0) return { content: [blank(embed, words.files(0))] };
  const player = library.preview && new PreviewPlayer(embed, context, library.preview);
  const archiveName = fileName(titleOf(embed, words), "zip");
  return {
    intents: { run: () => player?.runOrStop() },
    content: [
      paragraph(manifest.line("text")),
      player?.element ?? "",
      element("ul", { class: "embed-files" }, ...rows),
    ],
    actions: lazyDownload(archiveName, () => loadArchive(embed, library), context),
  };
};

function fileRow(file: FileReference, isEntrypoint: boolean, context: ViewContext): HTMLElement {
  const { words, library, signal } = context;
  const failure = element("p", { class: "form-error", role: "alert" });
  const open = async () => {
    try {
      const [child] = await library.embeds([file.embedId]);
      if (!child) throw new EmbedTrouble("gone");
      if (!signal.aborted) context.open(child);
    } catch (error) {
      failure.textContent = words.troubles[troubleOf(error)];
    }
  };
  const row = button(
    "embed-file",
    () => void whileBusy(row, open),
    embedIcon("file"),
    element("code", { dir: "ltr" }, file.path),
    isEntrypoint ? element("span", { class: "embed-tag" }, words.entrypoint) : "",
    embedIcon("next"),
  );
  row.dataset.embed = file.embedId;
  return element("li", {}, row, failure);
}
