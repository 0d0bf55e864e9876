import { Outcome, Rating } from "@citewell/client/conversation_pb";
import { EmbedStatus } from "@citewell/client/embed_reference_pb";
import { element } from "../browser/dom.js";
import type { Exchange } from "../chat/exchange.js";
import { failureOf } from "../chat/failure.js";
import { copyButton, iconButton } from "../ui/buttons.js";
import { askToConfirm } from "../ui/confirmation.js";
import { describeFailure } from "../ui/notice.js";
import type { PanelContext } from "./context.js";

const COMMENT_LIMIT = 2000;
const HAS_RESULTS = [EmbedStatus.FINISHED, EmbedStatus.PROCESSING];

/** The buttons under a stored reply: Delete, and for a whole answer Copy, results and feedback. */
export class Actions {
  readonly element = element("div", { class: "actions" });
  private readonly status = element("p", { class: "actions-status", "aria-live": "polite" });
  private readonly thumbs: Map<Rating, HTMLElement>;
  private form?: HTMLElement;
  private sending: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: PanelContext,
    private readonly exchange: Exchange,
    private readonly onDeleted: () => void,
  ) {
    const { text, setup } = context;
    this.thumbs = new Map([
      [Rating.UP, iconButton("thumb-up", text.helpful, () => this.choose(Rating.UP))],
      [Rating.DOWN, iconButton("thumb-down", text.unhelpful, () => this.choose(Rating.DOWN))],
    ]);
    const copy = copyButton(text.copy, text.copied, () => withSources(exchange));
    const { failure, outcome } = exchange;
    if (!failure && outcome !== Outcome.SMALL_TALK && outcome !== Outcome.HANDOFF)
      this.element.append(...copy, ...this.createResultsButton(), ...this.thumbs.values());
    const bin = iconButton("bin", text.deleteExchange, () => {
      const mayBeShared = setup.appearance.visitor_shares_enabled && exchange.chat?.keys;
      const question = text.confirmDeleteExchange + (mayBeShared ? ` ${text.endsShares}` : "");
      const choice = { question, action: text.delete, isDangerous: true };
      askToConfirm(text, bin, this.element, { ...choice, act: () => this.delete() });
    });
    this.element.append(bin, this.status);
    this.show(exchange.rating);
  }

  /** Opens all that the search found, whether or not any of it has a card. */
  private createResultsButton(): HTMLElement[] {
    const { text, embeds } = this.context;
    const { chat, citations, embeds: references } = this.exchange;
    // The knowledge search is the last embed, and exists only if the reply has citations.
    const parent = citations[0] && references.at(-1);
    if (!chat || !parent || !HAS_RESULTS.includes(parent.status)) return [];
    const open = () => void embeds.use(this.element, (loaded) => loaded.open(chat, parent.embedId));
    return [iconButton("results", text.results, open)];
  }

  private async delete(): Promise<void> {
    const { text, server, embeds, announce } = this.context;
    const { chat, embeds: results, attachments } = this.exchange;
    await server.deleteExchange(this.exchange);
    this.onDeleted();
    announce(text.exchangeDeleted);
    if (chat && results.length + attachments.length > 0) void embeds.forget(chat.id);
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

  /** Sends feedback one request at a time, so that the server keeps the visitor's last choice. */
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
    const { comment: label, sendComment, ownerReadsComment } = this.context.text;
    const input = element("input", {
      ...{ name: "comment", dir: "auto", autocomplete: "off", maxlength: String(COMMENT_LIMIT) },
      ...{ placeholder: label, "aria-label": label },
    });
    const send = element("button", { class: "action" }, sendComment);
    const form = element("form", { class: "comment" }, input, send);
    if (this.exchange.chat?.isPrivate) {
      const id = `comment-${this.exchange.messageId}`;
      form.append(element("small", { id }, ownerReadsComment));
      input.setAttribute("aria-describedby", id);
    }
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

/** Appends the sources to the copied text, so that its citation numbers still mean something. */
function withSources({ text, citations, suggestions, outcome }: Exchange): string {
  const listed = outcome === Outcome.NOT_SURE ? suggestions : citations;
  const sources = listed.map(({ number, title, url }) => `[${number}] ${title} ${url}`.trim());
  return [text, sources.join("\n")].join("\n\n").trim();
}
