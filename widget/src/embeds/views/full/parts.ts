/** What several full views are built from. */
import { type Child, element } from "../../../dom.js";
import { renderMarkdown, toLines } from "../../../markdown/render.js";
import { icon } from "../../../view/icons.js";
import type { Context } from "../context.js";
import type { Opened } from "../contract.js";
import { linkAction } from "../controls.js";
import type { Fields } from "../fields.js";
import { embedIcon } from "../icons.js";
import { kindOf } from "../naming.js";
import { drawPicture } from "../picture.js";
import { createLoading, loadInto } from "../states.js";
import type { Words } from "../words/index.js";

const PICTURE_PIXELS = 2400;
const MOST_CELLS = 200_000;

export function markdown(source: string, tag: "div" | "blockquote" = "div"): Child {
  if (!source.trim()) return "";
  if (mostCellsOf(source) > MOST_CELLS) return paragraph(source);
  const node = element(tag, { class: "markdown embed-text", dir: "auto" });
  for (const block of renderMarkdown(source)) node.append(block);
  // In a source's own text, these are its footnotes.
  for (const marker of node.querySelectorAll(".marker"))
    marker.replaceWith(`[${marker.textContent}]`);
  return node;
}

/** Short rows are filled up to a table's width, so a small text could ask for millions of cells. */
function mostCellsOf(source: string): number {
  const lines = toLines(source);
  return lines.reduce((most, line) => Math.max(most, line.split("|").length), 0) * lines.length;
}

export function paragraph(text: string, className = "embed-text"): Child {
  return text && element("p", { class: className, dir: "auto" }, text);
}

export function sourceLink(fields: Fields, words: Words): Child {
  return linkAction(fields.text("url"), icon("external"), words.openSource);
}

/** Stands where there is nothing to show inline, and says why. */
export function blank(embed: Opened, reason: string): HTMLElement {
  const picture = embedIcon(kindOf(embed));
  return element("div", { class: "embed-blank" }, picture, element("p", {}, reason));
}

/** It loads by itself, so that the text and the links beside it need not wait. */
export function picture(embed: Opened, description: string, context: Context): HTMLElement {
  const { words, signal } = context;
  const frame = element("div", { class: "embed-picture" }, createLoading(words));
  const show = (canvas?: HTMLCanvasElement) => {
    canvas?.setAttribute("role", "img");
    canvas?.setAttribute("aria-label", description);
    frame.replaceChildren(canvas ?? blank(embed, words.noPreview));
  };
  loadInto(frame, context, () => drawPicture(embed, PICTURE_PIXELS, signal), show);
  return frame;
}
