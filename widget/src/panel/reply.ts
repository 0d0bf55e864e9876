import { Outcome } from "@citewell/client/conversation_pb";
import type { EmbedReference } from "@citewell/client/embed_reference_pb";
import { element } from "../browser/dom.js";
import { canRetry, type Exchange, hasEnded, isUnanswered } from "../chat/exchange.js";
import { MarkdownStream } from "../markdown/stream.js";
import { copyButton, textButton } from "../ui/buttons.js";
import { Citations, removeMarkers } from "../ui/citations.js";
import { label } from "../ui/icons.js";
import { createNotice } from "../ui/notice.js";
import { outcomeLabel, outcomeName } from "../ui/outcomes.js";
import { createSuggestions } from "../ui/suggestions.js";
import { markSentences } from "../ui/unsupported.js";
import { Actions } from "./actions.js";
import type { PanelContext } from "./context.js";
import { createSendToOwner } from "./send-to-owner.js";

/** A long answer has hundreds of marks and buttons, too many to lay out in one frame. */
const EDITS_PER_STEP = 25;

interface ReplyCallbacks {
  createSlots(references: EmbedReference[]): HTMLElement[];
  onRetry?: () => void;
  onDeleted: () => void;
}

/** Draws one attempt at a reply, from the waiting dots to its end, when `data-outcome` is set. */
export class Reply {
  readonly element = element("div", { class: "reply" });
  private readonly bubble = element("div", { class: "bubble" });
  private readonly stream = new MarkdownStream();
  private readonly placed = new Set<EmbedReference>();
  private ending?: Generator<void>;

  constructor(
    private readonly context: PanelContext,
    private readonly exchange: Exchange,
    private readonly callbacks: ReplyCallbacks,
  ) {
    const dots = [element("i"), element("i"), element("i")];
    const attributes = { class: "waiting", role: "img", "aria-label": context.text.searching };
    this.bubble.append(element("div", attributes, ...dots));
    this.element.append(this.bubble);
  }

  /** Draws a little more of the exchange. False if it has not caught up with it. */
  step(): boolean {
    if (this.element.dataset.outcome) return true;
    if (!this.ending) {
      // A call that the model chose has a card count from the start, and is shown at once.
      this.place(this.exchange.embeds.filter(({ cardCount }) => cardCount > 0));
      const isWhole = hasEnded(this.exchange);
      const hasCaughtUp = this.stream.step(this.exchange.text, isWhole);
      const answer = this.stream.element;
      if (!answer.parentNode && answer.hasChildNodes()) this.bubble.replaceChildren(answer);
      if (!isWhole || !hasCaughtUp) return hasCaughtUp;
      this.ending = this.showEnded();
    }
    for (let edits = 0; edits < EDITS_PER_STEP; edits++) if (this.ending.next().done) return true;
    return false;
  }

  /** Removes the Retry button, which only the latest question may have. */
  withdrawRetry(): void {
    this.callbacks.onRetry = undefined;
    this.element.querySelector(":scope > .notice .retry")?.remove();
  }

  private place(references: EmbedReference[]): void {
    const unplaced = references.filter((one) => !this.placed.has(one) && this.placed.add(one));
    this.element.append(...this.callbacks.createSlots(unplaced));
  }

  private *showEnded(): Generator<void> {
    const { text, setup, server, askForPerson } = this.context;
    const { exchange, callbacks } = this;
    const { citations, unsupportedSentences, failure, outcome } = exchange;
    const answer = this.stream.element;
    if (!answer.parentNode) this.bubble.remove();

    if (failure && citations.length === 0) removeMarkers(answer);
    yield* markSentences(answer, unsupportedSentences);
    const sources = new Citations(text, citations);
    for (const marker of answer.querySelectorAll<HTMLElement>(".marker")) {
      sources.attach(marker);
      yield;
    }
    for (const code of answer.querySelectorAll("pre")) {
      code.after(...copyButton(text.copyCode, text.copied, () => code.textContent));
      yield;
    }

    this.bubble.prepend(...outcomeLabel(text, outcome));
    if (unsupportedSentences.length > 0) this.bubble.append(label("alert", text.unsupported));
    // Place the other embeds only now: most knowledge searches end with nothing to show.
    this.place(exchange.embeds);
    if (citations.length > 0) this.element.append(sources.element);
    // The visitor reads the passage whether or not the choice reaches the server.
    const choose = (number: number) => void server.chooseSuggestion(exchange, number).catch(() => {});
    this.element.append(...createSuggestions(text, exchange, choose));
    if (isUnanswered(exchange) && exchange.chat?.isPrivate && exchange.question)
      this.element.append(createSendToOwner(this.context, exchange));
    if ((isUnanswered(exchange) || outcome === Outcome.HANDOFF) && setup.appearance.handoff_enabled) {
      // A private question must not be sent because the visitor overlooked it in the form.
      const draft = exchange.chat?.isPrivate ? "" : exchange.question;
      const offer = textButton(text.askForPerson, () => askForPerson(draft));
      this.element.append(element("div", { class: "to-owner" }, offer));
    }

    if (failure) {
      this.element.append(createNotice(text, failure, () => callbacks.onRetry?.()));
      if (!callbacks.onRetry || !canRetry(exchange)) this.withdrawRetry();
    }
    if (exchange.messageId || exchange.earlierAttempts.length > 0)
      this.element.append(new Actions(this.context, exchange, callbacks.onDeleted).element);
    if (failure) this.element.dataset.outcome = exchange.text ? "interrupted" : "failed";
    else this.element.dataset.outcome = outcomeName(outcome);
  }
}
