import { Rating } from "@citewell/client/conversation_pb";
import type { Exchange } from "../core/exchange.js";
import { failureOf } from "../core/failure.js";
import { element } from "../dom.js";
import { copyButton, iconButton } from "./buttons.js";
import type { Context } from "./context.js";
import { describeFailure } from "./notice.js";

const COMMENT_LIMIT = 2000;

/** Under a whole reply: copy, thumbs up and down, and a comment once it is rated. */
export class Actions {
  readonly element = element("div", { class: "actions" });
  private readonly status = element("p", { class: "actions-status", "aria-live": "polite" });
  private readonly thumbs: Map<Rating, HTMLElement>;
  private form?: HTMLElement;
  private sending: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: Context,
    private readonly exchange: Exchange,
  ) {
    const { text } = context;
    this.thumbs = new Map([
      [Rating.UP, iconButton("thumb-up", text.helpful, () => this.choose(Rating.UP))],
      [Rating.DOWN, iconButton("thumb-down", text.unhelpful, () => this.choose(Rating.DOWN))],
    ]);
    const copy = copyButton(text.copy, text.copied, () => withSources(exchange));
    this.element.append(...copy, ...this.thumbs.values(), this.status);
    this.show(exchange.rating);
  }

  private choose(chosen: Rating): void {
    const isWithdrawn = this.thumbs.get(chosen)?.getAttribute("aria-pressed") === "true";
    const rating = isWithdrawn ? Rating.UNSPECIFIED : chosen;
    this.show(rating);
    this.form?.remove();
    this.send(rating, "", () => {
      this.form?.remove();
      if (isWithdrawn) return;
      this.element.append((this.form = this.createForm(rating)));
      this.form.scrollIntoView({ block: "nearest" });
    });
  }

  /** One at a time, so that the server ends on the visitor's last choice. */
  private send(rating: Rating, comment: string, onSent: () => void): void {
    const { text, rate } = this.context;
    this.sending = this.sending.then(async () => {
      try {
        await rate(this.exchange, rating, comment);
        this.exchange.rating = rating;
        this.status.textContent = rating === Rating.UNSPECIFIED ? "" : text.thanks;
        onSent();
      } catch (error) {
        this.status.textContent = describeFailure(text, failureOf(error));
        this.show(this.exchange.rating);
      }
    });
  }

  private show(rating: Rating): void {
    for (const [own, thumb] of this.thumbs) thumb.setAttribute("aria-pressed", `${own === rating}`);
  }

  private createForm(rating: Rating): HTMLElement {
    const { comment: label, sendComment } = this.context.text;
    const input = element("input", {
      ...{ name: "comment", dir: "auto", autocomplete: "off", maxlength: String(COMMENT_LIMIT) },
      ...{ placeholder: label, "aria-label": label },
    });
    const send = element("button", { class: "action" }, sendComment);
    const form = element("form", { class: "comment" }, input, send);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.send(rating, input.value.trim(), () => {
        if (form.matches(":focus-within")) this.thumbs.get(rating)?.focus();
        form.remove();
      });
    });
    return form;
  }
}

/** Its numbers would otherwise point nowhere once it is pasted. */
function withSources({ text, citations }: Exchange): string {
  const sources = citations.map(({ number, title, url }) => `[${number}] ${title} ${url}`.trim());
  return [text, sources.join("\n")].join("\n\n").trim();
}
