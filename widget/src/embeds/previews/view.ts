/** An application in full: the stage on which it runs after a click, and its files. */
import { element } from "../../dom.js";
import type { Context } from "../views/context.js";
import { EmbedTrouble } from "../views/contract.js";
import { button, whileBusy } from "../views/controls.js";
import { fieldsOf } from "../views/full/content.js";
import { blank, paragraph } from "../views/full/parts.js";
import type { View } from "../views/full/screen.js";
import { embedIcon } from "../views/icons.js";
import { troubleOf } from "../views/states.js";
import { type FileReference, referencesOf } from "./files.js";
import { Stage } from "./stage.js";

export const applicationView: View = (embed, context) => {
  const { words, library } = context;
  const manifest = fieldsOf(embed);
  const entrypoints = new Set(manifest.texts("entrypoints"));
  const rows = referencesOf(manifest).map((file) =>
    fileRow(file, entrypoints.has(file.path), context),
  );
  if (rows.length === 0) return { content: [blank(embed, words.files(0))] };
  const stage = library.preview && new Stage(embed, context, library.preview);
  return {
    intents: { run: () => stage?.runOrStop() },
    content: [
      paragraph(manifest.line("text")),
      stage?.element ?? "",
      element("ul", { class: "embed-files" }, ...rows),
    ],
  };
};

function fileRow(file: FileReference, isEntrypoint: boolean, context: Context): HTMLElement {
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
