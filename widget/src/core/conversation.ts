import type { Outcome } from "@citewell/client/conversation_pb";
import { type Exchange, exchangesOf, newExchange } from "./exchange.js";
import { type Failure, failureOf, isUnusable } from "./failure.js";
import type { Server } from "./server.js";

export const MESSAGE_LIMIT = 4000;

/** Events that have all arrived would otherwise be read without a pause for the host's page. */
const LONGEST_TURN_MS = 8;

interface Listener {
  /** On each change of an exchange, and exactly once after its reply ends. */
  changed?(exchange: Exchange): void;
  /** When another conversation, or none, takes this one's place. */
  replaced?(exchanges: Exchange[]): void;
}

/** The conversation that is shown. It knows nothing of the DOM. */
export class Conversation {
  id = "";
  private readonly listeners: Listener[] = [];
  private latest?: Exchange;
  private call?: AbortController;
  private queue: Promise<unknown> = Promise.resolve();
  /** Aborted when the conversation is replaced, so that nothing late reaches the next one. */
  private shown = new AbortController();

  constructor(
    private readonly server: Pick<Server, "chat" | "messages">,
    private readonly remembered: { conversationId: string },
  ) {}

  get busy(): boolean {
    return this.call !== undefined;
  }

  subscribe(listener: Listener): void {
    this.listeners.push(listener);
  }

  /** Shows a stored conversation, or with an empty id a new one. It rejects if that cannot be read. */
  async show(id: string): Promise<void> {
    this.leave();
    const { signal } = (this.shown = new AbortController());
    this.setId(id);
    this.replace([]);
    const reading = id ? this.server.messages(id, signal) : Promise.resolve([]);
    const shown = reading.then((messages) => signal.aborted || this.replace(exchangesOf(messages)));
    this.queue = shown.catch(() => {});
    await shown.catch((error: unknown) => {
      if (signal.aborted) return;
      if (!isUnusable(error)) throw error;
      this.setId("");
      this.replace([]);
    });
  }

  /** Drops whatever is in progress or waiting. */
  leave(): void {
    this.shown.abort();
    this.stop();
    this.call = undefined;
  }

  /** Waits for the conversation to load, and for the questions before it. */
  ask(question: string): Promise<unknown> {
    return this.enqueue(() => (this.latest = newExchange(question)));
  }

  /** Asks the latest question again if its reply failed, and replaces that reply. */
  retry(): Promise<unknown> {
    return this.enqueue(() => {
      const { latest } = this;
      const afresh = { ...newExchange(latest?.question ?? ""), failure: undefined };
      return latest?.failure && Object.assign(latest, afresh);
    });
  }

  stop(): void {
    this.call?.abort();
  }

  private enqueue(next: () => Exchange | undefined): Promise<unknown> {
    const { signal } = this.shown;
    return (this.queue = this.queue.then(() => {
      const exchange = signal.aborted ? undefined : next();
      return exchange && this.answer(exchange, signal);
    }));
  }

  private async answer(exchange: Exchange, shown: AbortSignal): Promise<void> {
    const { signal } = (this.call = new AbortController());
    this.notify(exchange);
    let failure: Failure | undefined;
    try {
      exchange.outcome = await this.receive(exchange, signal).catch((error: unknown) => {
        if (signal.aborted || !this.id || !isUnusable(error)) throw error;
        this.setId("");
        return this.receive(exchange, signal);
      });
    } catch (error) {
      failure = failureOf(error);
    }
    if (shown.aborted) return;
    if (exchange.outcome === undefined) {
      if (signal.aborted) exchange.failure = { kind: "stopped" };
      else if (exchange.text) exchange.failure = { kind: "interrupted" };
      else exchange.failure = failure ?? { kind: "server" };
    }
    this.call = undefined;
    this.notify(exchange);
  }

  /** Gives the outcome of `done`, or nothing if the stream ends without it, as after `error`. */
  private async receive(exchange: Exchange, signal: AbortSignal): Promise<Outcome | undefined> {
    let pausedAt = performance.now();
    for await (const { event } of this.server.chat(exchange.question, this.id, signal)) {
      if (performance.now() - pausedAt > LONGEST_TURN_MS && !document.hidden) {
        await new Promise((resume) => setTimeout(resume));
        pausedAt = performance.now();
      }
      signal.throwIfAborted();
      switch (event.case) {
        case "conversation":
          this.setId(event.value.conversationId);
          exchange.messageId = event.value.messageId;
          break;
        case "token":
          exchange.text += event.value.text;
          this.notify(exchange);
          break;
        case "citations":
          exchange.citations = event.value.items;
          exchange.unsupportedSentences = event.value.unsupportedSentences;
          break;
        case "done":
          return event.value.outcome;
      }
    }
    return undefined;
  }

  private setId(id: string): void {
    this.id = this.remembered.conversationId = id;
  }

  private replace(exchanges: Exchange[]): void {
    this.latest = exchanges.at(-1);
    for (const listener of this.listeners) listener.replaced?.(exchanges);
  }

  private notify(exchange: Exchange): void {
    for (const listener of this.listeners) listener.changed?.(exchange);
  }
}
