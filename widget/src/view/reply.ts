import { Outcome } from "@citewell/client/conversation_pb";
import { type Exchange, hasEnded } from "../core/conversation.js";
import { element } from "../dom.js";
import { MarkdownStream } from "../markdown/stream.js";
import { text } from "../text.js";
import { Citations } from "./citations.js";
import { icon, type IconName } from "./icons.js";
import { createNotice } from "./notice.js";

/** The values of `data-outcome`. An outcome from a newer server shows as a generated answer. */
const OUTCOME_NAMES: Partial<Record<Outcome, string>> = {
  [Outcome.QUOTED]: "quoted",
  [Outcome.REFUSED]: "refused",
  [Outcome.SMALL_TALK]: "small-talk",
};

const LABELS: Partial<Record<Outcome, [IconName, string]>> = {
  [Outcome.QUOTED]: ["quote", text.quoted],
  [Outcome.REFUSED]: ["search", text.refused],
};

/** One reply, from the first wait to its end. `data-outcome` is set once it has ended. */
export class Reply {
  readonly element = element("div", { class: "reply" });
  private readonly bubble = element("div", { class: "bubble" });
  private stream?: MarkdownStream;

  constructor(private readonly onRetry: () => void) {}

  update(exchange: Exchange): void {
    if (hasEnded(exchange)) this.showEnded(exchange);
    else if (exchange.text) this.showWriting(exchange.text);
    else this.showWaiting();
  }

  /** Only the latest question can be asked again in place. */
  withdrawRetry(): void {
    this.element.querySelector(".retry")?.remove();
  }

  private showWaiting(): void {
    this.stream = undefined;
    delete this.element.dataset.outcome;
    const dots = [element("i"), element("i"), element("i")];
    this.bubble.replaceChildren(
      element("div", { class: "waiting", role: "img", "aria-label": text.searching }, ...dots),
    );
    this.element.replaceChildren(this.bubble);
  }

  private showWriting(markdown: string): void {
    if (!this.stream) {
      // Citations come after the last token, so until then a marker leads nowhere.
      this.stream = new MarkdownStream((number) =>
        element("span", { class: "marker", "data-number": String(number) }, String(number)),
      );
      this.bubble.replaceChildren(this.stream.element);
    }
    this.stream.update(markdown);
  }

  private showEnded({
    text: markdown,
    citations,
    failure,
    outcome = Outcome.INTERRUPTED,
  }: Exchange): void {
    if (markdown) this.showWriting(markdown);
    else this.bubble.remove();

    const sources = new Citations(citations);
    for (const marker of this.bubble.querySelectorAll<HTMLElement>(".marker")) {
      const number = Number(marker.dataset.number);
      marker.replaceWith(sources.linkTo(number) ?? `[${number}]`);
    }
    if (citations.length > 0) this.element.append(sources.element);

    const label = LABELS[outcome];
    if (label) this.bubble.prepend(element("p", { class: "label" }, icon(label[0]), label[1]));

    if (failure) {
      this.element.append(createNotice(failure, this.onRetry));
      this.element.dataset.outcome = markdown ? "interrupted" : "failed";
    } else {
      this.element.dataset.outcome = OUTCOME_NAMES[outcome] ?? "generated";
    }
  }
}
