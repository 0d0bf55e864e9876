/** Builds the options of the search dialog's list. */
import type { SiteHit, TextRange } from "@citewell/client/visitor_search_pb";
import { type Child, element, externalLink, svgIcon } from "../browser/dom.js";
import { CHAT } from "../ui/icon-paths.js";

const PAGE = "M7 3h7l5 5v11a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM14 3v5h5M9 13h6M9 17h4";
const SECTION = "M10 4 8 20M16 4l-2 16M4.5 9h16M3.5 15h16";
const ENTER = "M19 6v5a3 3 0 0 1-3 3H5M9 10l-4 4 4 4";

/** Groups the hits by page, in the order in which the pages first appear. */
export function pageGroups(hits: SiteHit[], ask: () => void): HTMLElement[] {
  const pages = new Map<string, HTMLElement>();
  for (const hit of hits) {
    const page = pages.get(hit.documentId) ?? group(hit.title, marked(hit.title, hit.titleMarks));
    pages.set(hit.documentId, page);
    page.append(hitOption(hit, ask));
  }
  return [...pages.values()];
}

export function group(name: string, title: Child[], ...options: HTMLElement[]): HTMLElement {
  const heading = element("div", { class: "search-page", "aria-hidden": "true" }, isolated(title));
  return element("div", { role: "group", "aria-label": name }, heading, ...options);
}

export function askOption(name: string, detail: string, ask: () => void): HTMLElement {
  const option = filled(element("div", { class: "search-ask" }), CHAT, [name], detail ? [detail] : []);
  option.onclick = ask;
  return option;
}

/** A document with no address cannot be opened, so choosing it asks the assistant. */
function hitOption(hit: SiteHit, ask: () => void): HTMLElement {
  const link = externalLink(hit.snippetUrl);
  if (link?.origin === location.origin) link.removeAttribute("target");
  const option = link ?? element("div");
  if (link) link.tabIndex = -1;
  else option.onclick = ask;
  const name = hit.heading ? marked(hit.heading, hit.headingMarks) : marked(hit.title, hit.titleMarks);
  const path = hit.heading ? SECTION : PAGE;
  return filled(option, link ? path : CHAT, name, marked(hit.snippet, hit.snippetMarks));
}

function filled(option: HTMLElement, path: string, name: Child[], detail: Child[]): HTMLElement {
  const text = element("span", { class: "search-text" }, element("b", {}, isolated(name)));
  if (detail.length) text.append(" ", element("span", {}, isolated(detail)));
  option.setAttribute("role", "option");
  option.append(svgIcon(path, ""), text, svgIcon(ENTER, "search-enter"));
  return option;
}

/** The site's language may be written in the other direction than the widget's. */
function isolated(children: Child[]): HTMLElement {
  return element("bdi", {}, ...children);
}

/** The ranges count code points, which a string's indexes do not. */
function marked(text: string, marks: TextRange[]): Child[] {
  const characters = [...text];
  const slice = (start = 0, end?: number) => characters.slice(start, end).join("");
  const parts = marks.flatMap(({ start, end }, place) => [
    slice(marks[place - 1]?.end, start),
    element("mark", {}, slice(start, end)),
  ]);
  return [...parts, slice(marks.at(-1)?.end)];
}
