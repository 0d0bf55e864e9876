/** The lower part of a card: a glimpse of what the full view holds. */
import { type Child, element } from "../../../dom.js";
import { isWrite } from "../calls.js";
import type { Context } from "../context.js";
import type { Opened } from "../contract.js";
import { asList, asText, Fields } from "../fields.js";
import { highlight } from "../highlight.js";
import { embedIcon, type EmbedIconName } from "../icons.js";
import { hasInline } from "../media-types.js";
import { type Kind, kindOf } from "../naming.js";
import { createThumbnail } from "../picture.js";
import { createStrip } from "./strip.js";

const CODE_LINES = 6;
const CODE_CHARACTERS = 600;
const SHEET_ROWS = 3;
const SHEET_COLUMNS = 4;
const CELL_CHARACTERS = 60;
const PICTURE_PIXELS = 560;
/** Width over height. A taller picture would push the answer out of view. */
const PICTURE_SHAPES = { tallest: 1.5, widest: 4 };

type Excerpt = (preview: Fields, embed: Opened, context: Context) => Child;

const EXCERPTS: Partial<Record<Kind, Excerpt>> = {
  app_skill_use: call,
  code,
  sheet,
  place: (preview) => facts(preview, { address: "place", phone: "phone" }),
  event: (preview) => facts(preview, { location: "place" }),
  image: picture,
  pdf: picture,
  video: picture,
};

export function createExcerpt(embed: Opened, context: Context): Child {
  const preview = new Fields(embed.preview);
  return EXCERPTS[kindOf(embed)]?.(preview, embed, context) || prose(preview);
}

function prose(preview: Fields): Child {
  const text = preview.line("text");
  return text && element("p", { class: "embed-prose", dir: "auto" }, text);
}

function call(preview: Fields, embed: Opened, context: Context): Child {
  // A write's full view shows its arguments, and exactly.
  return element("div", {}, isWrite(embed) ? "" : prose(preview), createStrip(embed, context));
}

function code(preview: Fields): Child {
  const text = preview.text("text").slice(0, CODE_CHARACTERS).split("\n", CODE_LINES).join("\n");
  const coloured = highlight(text, preview.line("language"));
  return text && element("pre", { class: "embed-code" }, ...coloured);
}

function sheet(preview: Fields): Child {
  const columns = preview.list("columns").slice(0, SHEET_COLUMNS);
  if (columns.length === 0) return "";
  const row = (tag: "th" | "td", values: unknown[]) => {
    const texts = columns.map((_, at) => asText(values[at]).slice(0, CELL_CHARACTERS));
    const cell = (text: string) => element(text ? tag : "td", {}, element("bdi", {}, text));
    return element("tr", {}, ...texts.map(cell));
  };
  const rows = preview.list("rows").slice(0, SHEET_ROWS);
  return element(
    "table",
    { class: "embed-sheet" },
    element("thead", {}, row("th", columns)),
    element("tbody", {}, ...rows.map((values) => row("td", asList(values)))),
  );
}

function facts(preview: Fields, icons: Record<string, EmbedIconName>): Child {
  const lines = Object.entries(icons)
    .filter(([field]) => preview.line(field))
    .map(([field, name]) =>
      element("p", {}, embedIcon(name), element("bdi", {}, preview.line(field))),
    );
  return lines.length > 0 ? element("div", { class: "embed-lines" }, ...lines) : "";
}

function picture(preview: Fields, embed: Opened, { signal }: Context): Child {
  if (!hasInline("image", embed)) return "";
  const frame = createThumbnail(embed, PICTURE_PIXELS, signal);
  const shape = preview.count("width") / preview.count("height");
  if (embed.type === "image" && shape > 0) {
    const { tallest, widest } = PICTURE_SHAPES;
    frame.style.aspectRatio = String(Math.min(Math.max(shape, tallest), widest));
  }
  if (embed.type === "video")
    frame.append(element("span", { class: "embed-play" }, embedIcon("play")));
  return frame;
}
