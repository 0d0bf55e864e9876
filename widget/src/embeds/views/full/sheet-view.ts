import { element } from "../../../dom.js";
import { Fields } from "../fields.js";
import { titleOf } from "../naming.js";
import { fileName, textDownload } from "./downloads.js";
import { addRowsInSteps } from "./paging.js";
import { sourceLink } from "./parts.js";
import type { View } from "./screen.js";
import { readSheet, toCsv } from "./sheet.js";

export const sheetView: View = (embed, { words }) => {
  const sheet = readSheet(embed.content);
  const { columns, rows } = sheet;
  const row = (cells: string[], tag: "th" | "td" = "td") => {
    const cell = (text: string) => element(text ? tag : "td", {}, element("bdi", {}, text));
    return element("tr", {}, ...cells.map(cell));
  };
  const body = element("tbody");
  const more = addRowsInSteps(body, rows, columns.length, (cells) => row(cells), words);
  const head = element("thead", {}, row(columns, "th"));
  return {
    content: [element("table", { class: "embed-sheet" }, head, body), more],
    actions: [
      textDownload(words.downloadCsv, fileName(titleOf(embed, words), "csv"), () => toCsv(sheet)),
      sourceLink(new Fields(embed.preview), words),
    ],
    isFlush: true,
  };
};
