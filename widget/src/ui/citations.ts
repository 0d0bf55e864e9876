import type { Citation } from "@citewell/client/conversation_pb";
import { element, externalLink } from "../browser/dom.js";
import type { ChatWords } from "../i18n/chat-words.js";
import { renderMarkdown } from "../markdown/render.js";
import { icon } from "./icons.js";

/** Removes the markers of a reply that ended before its sources came, with the space before each. */
export function removeMarkers(answer: HTMLElement): void {
  for (const marker of answer.querySelectorAll(".marker")) {
    const before = marker.previousSibling;
    if (before instanceof Text) before.data = before.data.replace(/\u00a0$/, "");
    marker.remove();
  }
}

/** A reply's numbered sources. Each unfolds to show its quote. */
export class Citations {
  readonly element: HTMLElement;
  private readonly cards = new Map<string, HTMLDetailsElement>();

  constructor(
    private readonly text: ChatWords,
    citations: Citation[],
    /** Called whenever the visitor unfolds a source or follows its link. */
    onOpen?: (number: number, card: HTMLElement) => void,
  ) {
    this.element = element("ol", { class: "citations", "aria-label": text.sources });
    for (const citation of citations) {
      const card = this.createCard(citation);
      this.cards.set(String(citation.number), card);
      const opened = () => onOpen?.(citation.number, card);
      card.ontoggle = () => card.open && opened();
      const item = element("li", { class: "citation" }, card);
      const link = externalLink(citation.url, icon("external"));
      if (link) {
        link.className = "citation-link";
        link.title = text.openSource(citation.title);
        link.setAttribute("aria-label", link.title);
        link.onclick = link.onauxclick = opened;
        item.append(link);
      }
      this.element.append(item);
    }
  }

  /** Makes a reply's `[number]` show its source, or plain text again if there is none. */
  attach(marker: HTMLElement): void {
    const number = marker.textContent;
    const card = this.cards.get(number);
    if (!card) return marker.replaceWith(`[${number}]`);
    // The element keeps its box, so a long answer needs no new layout.
    marker.setAttribute("role", "button");
    marker.setAttribute("aria-label", this.text.source(number));
    marker.tabIndex = 0;
    marker.onclick = () => {
      card.open = true;
      card.scrollIntoView({ block: "nearest" });
      card.querySelector("summary")?.focus();
    };
    marker.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      marker.click();
    };
  }

  private createCard({ number, title, headings, page, quote }: Citation): HTMLDetailsElement {
    // A longer path would be cut off before its last heading, which says most.
    const section = headings
      .filter((heading, at) => at > 0 || !title.startsWith(heading))
      .slice(-2);
    const place = [page > 0 ? this.text.page(String(page)) : "", section.join(" › ")];
    const names = element(
      "span",
      { class: "citation-names" },
      element("bdi", { class: "citation-title" }, title),
      element("bdi", { class: "citation-place" }, place.filter(Boolean).join(" · ")),
    );
    const badge = element("span", { class: "citation-number" }, String(number));
    const passage = element("blockquote", { class: "citation-quote markdown", dir: "auto" });
    passage.append(...renderMarkdown(quote));
    // A quote may begin with its section's heading, which the card already shows.
    const first = passage.firstElementChild;
    if (first?.nextSibling && [title, ...headings].includes(first.textContent)) first.remove();
    // In a source's own text, these are its footnotes.
    for (const marker of passage.querySelectorAll(".marker"))
      marker.replaceWith(`[${marker.textContent}]`);
    return element("details", {}, element("summary", {}, badge, names, icon("down")), passage);
  }
}
