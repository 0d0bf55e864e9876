import { type Exchange, hasEnded } from "../core/exchange.js";
import { element } from "../dom.js";
import { renderMarkdown } from "../markdown/render.js";
import { textButton } from "./buttons.js";
import { type Context, subheading } from "./context.js";
import { Reply } from "./reply.js";

/** Within this many pixels of the end, the visitor counts as following the reply. */
const FOLLOWING_DISTANCE = 8;
/** Room above a long reply, so that the end of its question stays in view. */
const QUESTION_ROOM = 84;
/** Tokens can outrun the screen, so those of one frame are drawn together. */
const FRAME_MS = 16;
const REPLIES_A_FRAME = 4;

/** The scrolling list of questions and replies. */
export class Transcript {
  readonly element: HTMLElement;
  private readonly undrawn = new Set<Reply>();
  private latest?: Reply;
  private isRestoring = false;
  private timer?: number;

  constructor(
    private readonly context: Context,
    /** For when the focused button is about to go. */
    private readonly focusComposer: () => void,
  ) {
    const attributes = { role: "region", tabindex: "0", "aria-label": context.text.conversation };
    this.element = element("div", { class: "transcript", ...attributes });
    context.conversation.subscribe({
      changed: (exchange) => this.show(exchange),
      replaced: (exchanges) => this.restore(exchanges),
    });
  }

  scrollToLatest(): void {
    this.element.scrollTop = (this.latest?.element.offsetTop ?? 0) - QUESTION_ROOM;
  }

  private restore(exchanges: Exchange[]): void {
    const { text, setup, conversation } = this.context;
    const greeting = element("div", { class: "greeting bubble markdown", dir: "auto" });
    greeting.append(...renderMarkdown(setup.appearance.greeting || text.greeting));
    const starters = (conversation.id ? [] : (setup.appearance.starter_questions ?? [])).map(
      (question) => textButton(question, () => this.start(question), "starter"),
    );
    this.element.replaceChildren(greeting, element("div", { class: "starters" }, ...starters));
    this.undrawn.clear();
    this.latest = undefined;
    this.isRestoring = exchanges.length > 0;
    for (const exchange of exchanges) this.add(exchange);
  }

  private start(question: string): void {
    // Focus in the text box would bring a phone's keyboard up over the answer.
    if (matchMedia("(pointer: coarse)").matches) this.element.focus();
    else this.focusComposer();
    void this.context.conversation.ask(question);
  }

  private show(exchange: Exchange): void {
    const { latest } = this;
    if (latest?.exchange !== exchange) {
      this.add(exchange);
      this.element.scrollTop = this.element.scrollHeight;
    } else if (!exchange.text && !hasEnded(exchange)) {
      this.undrawn.delete(latest);
      latest.element.replaceWith(this.createReply(exchange));
    } else this.schedule(latest);
  }

  private add(exchange: Exchange): void {
    this.latest?.withdrawRetry();
    this.element.querySelector(".starters")?.remove();
    this.element.append(
      subheading(this.context, { class: "unseen" }, this.context.text.youAsked),
      element("p", { class: "question", dir: "auto" }, exchange.question),
      this.createReply(exchange),
    );
  }

  private createReply(exchange: Exchange): HTMLElement {
    this.latest = new Reply(this.context, exchange, () => {
      this.focusComposer();
      void this.context.conversation.retry();
    });
    this.schedule(this.latest);
    return this.latest.element;
  }

  private schedule(reply?: Reply): void {
    if (reply) this.undrawn.add(reply);
    this.timer ??= setTimeout(() => this.draw(), FRAME_MS);
  }

  private draw(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.element;
    for (const reply of [...this.undrawn].slice(0, REPLIES_A_FRAME))
      if (reply.step()) this.undrawn.delete(reply);

    if (this.isRestoring) this.scrollToLatest();
    else if (scrollHeight - clientHeight - scrollTop <= FOLLOWING_DISTANCE) this.follow(scrollTop);
    this.timer = undefined;
    if (this.undrawn.size > 0) this.schedule();
    else this.isRestoring = false;
  }

  /** Scrolls with a growing reply, but not past what the visitor has yet to read. */
  private follow(scrollTop: number): void {
    const replyStart = (this.latest?.element.offsetTop ?? 0) - QUESTION_ROOM;
    const isReadingOn = scrollTop > replyStart + FOLLOWING_DISTANCE;
    this.element.scrollTop = isReadingOn ? this.element.scrollHeight : replyStart;
  }
}
