import type { Citation, Outcome } from "@citewell/client/conversation_pb";
import type { Chat, Thread } from "./chat.js";
import { type Failure, failureOf, isNotFound } from "./failure.js";

export const MESSAGE_LIMIT = 4000;

/** A question and its reply so far. A reply that has ended has an outcome or a failure. */
export interface Exchange {
  readonly question: string;
  text: string;
  citations: Citation[];
  outcome?: Outcome;
  failure?: Failure;
}

type Listener = (exchange: Exchange) => void;

export function hasEnded(exchange: Exchange): boolean {
  return exchange.outcome !== undefined || exchange.failure !== undefined;
}

/** The state of one visitor's conversation. It knows nothing of the DOM. */
export class Conversation {
  private readonly listeners: Listener[] = [];
  private readonly thread: Thread = { conversationId: "", visitorToken: "" };
  private latest?: Exchange;
  private call?: AbortController;

  constructor(private readonly chat: Chat) {}

  get busy(): boolean {
    return this.call !== undefined;
  }

  /** Calls the listener on each change of an exchange, and exactly once after its reply ends. */
  subscribe(listener: Listener): void {
    this.listeners.push(listener);
  }

  async ask(question: string): Promise<void> {
    if (this.busy) return;
    this.latest = { question, text: "", citations: [] };
    await this.answer(this.latest);
  }

  /** Asks the latest question again if its reply failed, and replaces that reply. */
  async retry(): Promise<void> {
    if (!this.latest?.failure) return;
    await this.answer(Object.assign(this.latest, { text: "", citations: [], failure: undefined }));
  }

  stop(): void {
    this.call?.abort();
  }

  private async answer(exchange: Exchange): Promise<void> {
    this.call = new AbortController();
    const { signal } = this.call;
    this.notify(exchange);
    let failure: Failure | undefined;
    try {
      exchange.outcome = await this.receiveOrStartAfresh(exchange, signal);
    } catch (error) {
      failure = failureOf(error);
    }
    if (exchange.outcome === undefined) {
      if (signal.aborted) exchange.failure = { kind: "stopped" };
      else if (exchange.text) exchange.failure = { kind: "interrupted" };
      else exchange.failure = failure ?? { kind: "server" };
    }
    this.call = undefined;
    this.notify(exchange);
  }

  private async receiveOrStartAfresh(
    exchange: Exchange,
    signal: AbortSignal,
  ): Promise<Outcome | undefined> {
    try {
      return await this.receive(exchange, signal);
    } catch (error) {
      if (!this.thread.conversationId || !isNotFound(error)) throw error;
      this.thread.conversationId = "";
      return await this.receive(exchange, signal);
    }
  }

  /** Gives the outcome of `done`, or nothing if the stream ends without it, as after `error`. */
  private async receive(exchange: Exchange, signal: AbortSignal): Promise<Outcome | undefined> {
    for await (const { event } of this.chat(exchange.question, { ...this.thread }, signal)) {
      switch (event.case) {
        case "conversation":
          this.thread.conversationId = event.value.conversationId;
          this.thread.visitorToken ||= event.value.visitorToken;
          break;
        case "token":
          exchange.text += event.value.text;
          this.notify(exchange);
          break;
        case "citations":
          exchange.citations = event.value.items;
          break;
        case "done":
          return event.value.outcome;
      }
    }
    return undefined;
  }

  private notify(exchange: Exchange): void {
    for (const listener of this.listeners) listener(exchange);
  }
}
