import { element } from "../../../dom.js";
import type { Opened } from "../contract.js";
import { button } from "../controls.js";
import { readSheet } from "../full/sheet.js";
import type { Words } from "../words/index.js";
import { type Change, diffLines } from "./diff.js";
import { linesOf } from "./lines.js";

/** Unchanged lines that are shown on each side of a change. */
const CONTEXT_LINES = 3;
const LINES_AT_ONCE = 500;
const TAGS = { same: "span", removed: "del", added: "ins" } as const;

/** What changed between two versions, line by line. If nothing did, the whole text. */
export function createComparison(before: Opened, after: Opened, words: Words): HTMLElement {
  const changes = diffLines(comparable(before), comparable(after));
  const isChanged = (change: Change) => change.kind !== "same";
  const lines = element("div", { class: "embed-diff", "data-kind": after.type });
  if (!changes.some(isChanged)) {
    lines.append(element("p", { class: "embed-diff-note" }, words.noChanges));
    lines.append(...drawLines(changes, words));
    return lines;
  }
  const isNearChange = (at: number) =>
    changes.slice(Math.max(at - CONTEXT_LINES, 0), at + CONTEXT_LINES + 1).some(isChanged);
  for (let start = 0, end = 0; start < changes.length; start = end) {
    const isShown = isNearChange(start);
    while (end < changes.length && isNearChange(end) === isShown) end++;
    const run = changes.slice(start, end);
    if (isShown || run.length === 1) lines.append(...drawLines(run, words));
    else lines.append(fold(words.unchanged(run.length), run, words));
  }
  return lines;
}

function comparable({ type, content }: Opened): string[] {
  if (type !== "sheet") return linesOf(content);
  const { columns, rows } = readSheet(content);
  return [columns, ...rows].map((cells) => cells.join("  │  "));
}

function drawLines(changes: Change[], words: Words): HTMLElement[] {
  const lines: HTMLElement[] = changes.slice(0, LINES_AT_ONCE).map(({ kind, text }) => {
    // Few screen readers tell of `ins` and `del` unless asked to.
    const label = kind === "same" ? "" : element("span", { class: "unseen" }, `${words[kind]} `);
    return element(TAGS[kind], { class: "embed-diff-line" }, label, text);
  });
  const rest = changes.slice(LINES_AT_ONCE);
  return rest.length > 0 ? [...lines, fold(words.showMore, rest, words)] : lines;
}

function fold(label: string, changes: Change[], words: Words): HTMLElement {
  const unfold = () => {
    control.closest<HTMLElement>(".embed-body")?.focus({ preventScroll: true });
    control.replaceWith(...drawLines(changes, words));
  };
  const control = button("embed-diff-note", unfold, label);
  return control;
}
