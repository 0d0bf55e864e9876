import { element } from "../browser/dom.js";
import { type Exchange, hasEnded } from "../chat/exchange.js";
import type { Failure } from "../chat/failure.js";
import { renderMarkdown } from "../markdown/render.js";
import { textButton } from "../ui/buttons.js";
import { createNotice } from "../ui/notice.js";
import type { PanelContext } from "./context.js";
import { placeHandoffNotes } from "./handoff-notes.js";
import { Slots, whenNear } from "./slots.js";
import { Turn } from "./turn.js";

/** Within this many pixels of the end, the visitor counts as following the reply. */
const FOLLOWING_DISTANCE = 8;
/** Room above a long reply, so that the end of its question stays in view. */
const QUESTION_ROOM = 84;
/** Tokens can arrive faster than frames, so those of one frame are drawn together. */
const FRAME_MS = 16;
const REPLIES_PER_FRAME = 4;
/** After this long without progress, the visitor is told that the widget is still waiting. */
const SLOW_MS = 8000;

/** The scrolling list of questions and replies. */
export class Transcript {
  readonly element: HTMLElement;
  private readonly slots: Slots;
  private readonly undrawn = new Set<Turn>();
  private turns: Turn[] = [];
  /** Aborted when another conversation takes this one's place. */
  private shown = new AbortController();
  private isRestoring = false;
  /** Where the widget last scrolled to. If it is still there, the visitor has not scrolled away. */
  private scrolledTo?: number;
  private timer?: number;
  private readonly slowNote = element("p", { class: "slow" });
  private slowTimer?: number;
  /** Shown in place of the greeting, if the server refuses the widget's key. */
  private refusal?: HTMLElement;

  constructor(
    private readonly context: PanelContext,
    /** Called before a button that has the focus is removed. */
    private readonly focusComposer: () => void,
  ) {
    const attributes = { role: "region", tabindex: "0", "aria-label": context.text.conversation };
    this.element = element("div", { class: "transcript", ...attributes });
    this.slots = new Slots(context.embeds, this.element, (slot, growth) => {
      const isLatest = this.turns.at(-1)?.element.contains(slot);
      const { scrollTop } = this.element;
      if (isLatest ? this.isFollowing(growth) : scrollTop === this.scrolledTo) this.follow(scrollTop);
    });
    context.conversation.subscribe({
      changed: (exchange) => this.show(exchange),
      replaced: (exchanges) => this.restore(exchanges),
    });
    context.setup.signal.addEventListener("abort", () => this.clear());
  }

  scrollToLatest(): void {
    const endsWithNote = this.element.lastElementChild?.matches(".handoff-note");
    this.scrollTo(endsWithNote ? this.element.scrollHeight : this.latestReplyTop);
  }

  /** Notes that a message for a person was sent from that conversation. */
  noteHandoff(conversationId: string): void {
    const after = this.turns.findLast(({ exchange }) => exchange.messageId)?.exchange.messageId;
    this.context.handoffs.add(conversationId, after ?? "");
    this.placeNotes();
  }

  /** Says in place of the greeting that no question can be answered. */
  refuse(failure: Failure): void {
    this.refusal = createNotice(this.context.text, failure);
    this.refusal.setAttribute("role", "alert");
    this.element.querySelector(".greeting")?.replaceWith(this.refusal);
  }

  /** Says why the conversation did not load. */
  showProblem(notice: HTMLElement): void {
    this.expectProgress(false);
    this.element.append(notice);
  }

  private expectProgress(isExpected: boolean): void {
    clearTimeout(this.slowTimer);
    this.slowNote.remove();
    if (isExpected) this.slowTimer = setTimeout(() => this.showSlowNote(), SLOW_MS);
  }

  private showSlowNote(): void {
    const { text, announce } = this.context;
    const isFollowing = this.isFollowing();
    this.slowNote.textContent = text.slow;
    this.element.append(this.slowNote);
    if (isFollowing) this.follow(this.element.scrollTop);
    announce(text.slow);
  }

  private placeNotes(): void {
    placeHandoffNotes(this.context, this.element, this.turns);
  }

  private scrollTo(top: number): void {
    this.element.scrollTop = top;
    this.scrolledTo = this.element.scrollTop;
  }

  /** Whether the visitor was following the reply before the transcript grew by `growth` pixels. */
  private isFollowing(growth = 0): boolean {
    const { scrollTop, scrollHeight, clientHeight } = this.element;
    const distance = scrollHeight - growth - clientHeight - scrollTop;
    return scrollTop === this.scrolledTo || distance <= FOLLOWING_DISTANCE;
  }

  private get latestReplyTop(): number {
    return (this.turns.at(-1)?.reply.element.offsetTop ?? 0) - QUESTION_ROOM;
  }

  private clear(): void {
    this.shown.abort();
    this.expectProgress(false);
    for (const turn of this.turns.splice(0)) turn.stop();
    this.undrawn.clear();
  }

  private restore(exchanges: Exchange[]): void {
    const { text, setup, conversation } = this.context;
    const greeting = element("div", { class: "greeting bubble markdown", dir: "auto" });
    greeting.append(...renderMarkdown(setup.appearance.greeting || text.greeting));
    const starters = (conversation.isLoading ? [] : (setup.appearance.starter_questions ?? [])).map(
      (question) => textButton(question, () => this.start(question), "starter"),
    );
    const offered = element("div", { class: "starters" }, ...starters);
    this.element.replaceChildren(this.refusal ?? greeting, offered);
    this.clear();
    this.shown = new AbortController();
    this.expectProgress(conversation.isLoading);
    this.isRestoring = exchanges.length > 0;
    // The latest is drawn first, since it is the one in view.
    for (const turn of exchanges.map((one) => this.add(one)).reverse()) this.schedule(turn);
    this.placeNotes();
  }

  private start(question: string): void {
    this.takeFocus();
    void this.context.conversation.ask(question);
  }

  /**
   * Moves the focus to the composer, or on a phone to the transcript, to keep the keyboard closed.
   */
  private takeFocus(): void {
    if (matchMedia("(pointer: coarse)").matches) this.element.focus();
    else this.focusComposer();
  }

  private show(exchange: Exchange): void {
    this.expectProgress(!hasEnded(exchange));
    let turn = this.turns.at(-1);
    if (turn?.exchange !== exchange) {
      turn = this.add(exchange);
      this.scrollTo(this.element.scrollHeight);
    } else if (!exchange.text && !exchange.embeds[0] && !hasEnded(exchange)) turn.restart();
    this.schedule(turn);
  }

  private add(exchange: Exchange): Turn {
    this.turns.at(-1)?.reply.withdrawRetry();
    this.element.querySelector(".starters")?.remove();
    const turn = this.createTurn(exchange);
    this.turns.push(turn);
    this.element.append(turn.element);
    return turn;
  }

  private createTurn(exchange: Exchange): Turn {
    return new Turn(this.context, exchange, this.slots, {
      onRetry: () => {
        this.focusComposer();
        void this.context.conversation.retry();
      },
      onDeleted: (turn) => {
        if (turn.element.matches(":focus-within")) this.takeFocus();
        turn.stop();
        turn.element.remove();
        this.turns = this.turns.filter((other) => other !== turn);
      },
    });
  }

  /** Adds a button that loads earlier messages. Scrolling near it also presses it. */
  private offerEarlier(): void {
    const { text, conversation } = this.context;
    if (!conversation.hasEarlier) return;
    let isPressed = false;
    const press = () => {
      if (!isPressed) void this.showEarlier(button);
      isPressed = true;
    };
    const button = textButton(text.earlier, press, "action earlier");
    this.element.querySelector(".greeting")?.after(button);
    whenNear(this.element, button, this.shown.signal, press);
  }

  /**
   * Shows earlier messages. They are drawn off screen first, so that the scroll position can stay.
   */
  private async showEarlier(button: HTMLElement): Promise<void> {
    const { signal } = this.shown;
    const turns = (await this.context.conversation.takeEarlier()).map((one) => this.createTurn(one));
    for (const turn of turns) {
      turn.reply.withdrawRetry();
      do await new Promise((resume) => setTimeout(resume));
      while (!signal.aborted && !turn.step());
    }
    if (signal.aborted) return turns.forEach((turn) => turn.stop());

    const fromEnd = this.element.scrollHeight - this.element.scrollTop;
    if (button.matches(":focus")) this.element.focus();
    button.replaceWith(...turns.map((turn) => turn.element));
    this.turns.unshift(...turns);
    this.placeNotes();
    this.offerEarlier();
    this.element.scrollTop = this.element.scrollHeight - fromEnd;
  }

  private schedule(turn?: Turn): void {
    if (turn) this.undrawn.add(turn);
    this.timer ??= setTimeout(() => this.draw(), FRAME_MS);
  }

  private draw(): void {
    const { scrollTop } = this.element;
    const isFollowing = this.isFollowing();
    for (const turn of [...this.undrawn].slice(0, REPLIES_PER_FRAME))
      if (turn.step()) this.undrawn.delete(turn);

    if (this.isRestoring && this.undrawn.size === 0) this.offerEarlier();
    if (this.isRestoring) this.scrollToLatest();
    else if (isFollowing) this.follow(scrollTop);
    this.timer = undefined;
    if (this.undrawn.size > 0) this.schedule();
    else this.isRestoring = false;
  }

  /** Scrolls with a growing reply, but not past what the visitor has yet to read. */
  private follow(scrollTop: number): void {
    const replyStart = this.latestReplyTop;
    const isReadingOn = scrollTop > replyStart + FOLLOWING_DISTANCE;
    this.scrollTo(isReadingOn ? this.element.scrollHeight : replyStart);
  }
}
