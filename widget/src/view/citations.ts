import type { Citation } from "@citewell/client/conversation_pb";
import { element, externalLink } from "../dom.js";
import { renderMarkdown } from "../markdown/render.js";
import { text } from "../text.js";
import { icon } from "./icons.js";

/** A reply's numbered sources. Each unfolds to show its quote. */
export class Citations {
  readonly element = element("ol", { class: "citations", "aria-label": text.sources });
  private readonly cards = new Map<number, HTMLDetailsElement>();

  constructor(citations: Citation[]) {
    for (const citation of citations) {
      const card = createCard(citation);
      this.cards.set(citation.number, card);
      const item = element("li", { class: "citation" }, card);
      const link = externalLink(citation.url, icon("external"));
      if (link) {
        link.className = "citation-link";
        link.title = link.ariaLabel = text.openSource(citation.title);
        item.append(link);
      }
      this.element.append(item);
    }
  }

  /** The link that stands for `[number]` in the reply, if there is such a source. */
  linkTo(number: number): HTMLElement | undefined {
    const card = this.cards.get(number);
    if (!card) return undefined;
    const attributes = { class: "marker", href: "#", "aria-label": text.source(number) };
    const link = element("a", attributes, String(number));
    link.addEventListener("click", (event) => {
      // A fragment cannot reach into a shadow root, and would change the host's address.
      event.preventDefault();
      card.open = true;
      card.scrollIntoView({ block: "nearest" });
      card.querySelector("summary")?.focus();
    });
    return link;
  }
}

function createCard({ number, title, headings, page, quote }: Citation): HTMLDetailsElement {
  const section = (headings[0] === title ? headings.slice(1) : headings).join(" › ");
  const place = [page > 0 ? text.page(page) : "", section].filter(Boolean).join(" · ");
  const names = element(
    "span",
    { class: "citation-names", dir: "auto" },
    element("span", { class: "citation-title" }, title),
    element("span", { class: "citation-place" }, place),
  );
  const badge = element("span", { class: "citation-number" }, String(number));
  return element(
    "details",
    {},
    element("summary", {}, badge, names, icon("down")),
    element(
      "blockquote",
      { class: "citation-quote markdown", dir: "auto" },
      ...renderMarkdown(quote),
    ),
  );
}
