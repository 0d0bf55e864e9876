/** Embeds whose content is other embeds. */
import { element } from "../../../dom.js";
import { asResultsOf } from "../calls.js";
import { createCard } from "../cards/card.js";
import type { Context } from "../context.js";
import { EmbedTrouble } from "../contract.js";
import { button, whileBusy } from "../controls.js";
import { Fields, unique } from "../fields.js";
import { embedIcon } from "../icons.js";
import { titleOf } from "../naming.js";
import { createRequest } from "../skills/request.js";
import { troubleOf } from "../states.js";
import { fieldsOf } from "./content.js";
import { blank, paragraph } from "./parts.js";
import type { View } from "./screen.js";

/** As many as one batch reads. */
const MOST_CHILDREN = 100;
const MOST_FILES = 500;

export const resultsView: View = async (embed, context) => {
  const { words, library } = context;
  const ids = unique(embed.childIds, MOST_CHILDREN);
  const children = ids.length > 0 ? await library.embeds(ids) : [];
  const request = createRequest(words, embed);
  if (children.length === 0) return { content: [request ?? blank(embed, words.results(0))] };
  const fields = fieldsOf(embed);
  const query = fields.line("query") || fields.line("text");
  const cards = asResultsOf(embed, children).map((child) => createCard(child, context));
  return {
    content: [
      request ?? paragraph(query === titleOf(embed, words) ? "" : query, "embed-caption"),
      element("div", { class: "embed-results" }, ...cards),
    ],
  };
};

/** Lists the manifest's files. Nothing of the application runs. */
export const applicationView: View = (embed, context) => {
  const { words } = context;
  const manifest = fieldsOf(embed);
  const entrypoints = new Set(manifest.texts("entrypoints"));
  const files = [...manifest.list("file_refs"), ...manifest.list("asset_refs")]
    .slice(0, MOST_FILES)
    .map((reference) => new Fields(reference))
    .filter((file) => file.line("path") && file.line("embed_id"))
    .map((file) => fileRow(file, entrypoints.has(file.text("path")), context));
  if (files.length === 0) return { content: [blank(embed, words.files(0))] };
  return {
    content: [paragraph(manifest.line("text")), element("ul", { class: "embed-files" }, ...files)],
  };
};

function fileRow(file: Fields, isEntrypoint: boolean, context: Context): HTMLElement {
  const { words, library, signal } = context;
  const failure = element("p", { class: "form-error", role: "alert" });
  const open = async () => {
    try {
      const [child] = await library.embeds([file.line("embed_id")]);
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
    element("code", { dir: "ltr" }, file.line("path")),
    isEntrypoint ? element("span", { class: "embed-tag" }, words.entrypoint) : "",
    embedIcon("next"),
  );
  row.dataset.embed = file.line("embed_id");
  return element("li", {}, row, failure);
}
