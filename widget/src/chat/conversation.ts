import type { ChatEvent } from "@citewell/client/chat_service_pb";
import type { Message, Outcome } from "@citewell/client/conversation_pb";
import { PrivacyMode } from "@citewell/client/encryption_pb";
import type { ErrorReason } from "@citewell/client/errors_pb";
import type { Chat } from "./chat.js";
import {
  addEmbed,
  canRetry,
  type Exchange,
  exchangesOf,
  mayBeRunning,
  newExchange,
  nextAttempt,
  startOfLast,
} from "./exchange.js";
import { ChatError, type Failure, failureOf, isUnusable } from "./failure.js";
import type { Project } from "./project.js";
import type { Server } from "./server.js";
import { withoutSecrets } from "./share-links.js";

// A number, so that the whole enum stays out of the bundle.
const MODEL_UNAVAILABLE: ErrorReason.MODEL_UNAVAILABLE = 16;

export const MESSAGE_LIMIT = 4000;

/** Reading pauses this often, or a backlog of events would block the host page. */
const YIELD_AFTER_MS = 8;
/** Only this many are decrypted and drawn at once, so a long conversation opens quickly. */
const EXCHANGES_PER_PAGE = 10;

interface Listener {
  /** Called on each change of an exchange, and exactly once after its reply ends. */
  changed?(exchange: Exchange): void;
  /** Called when another conversation, or an empty one, replaces this one. */
  replaced?(exchanges: Exchange[]): void;
  /** Called when the conversation's id or privacy mode may have changed. */
  identified?(): void;
}

/** The state of the conversation on screen. It does not touch the DOM. */
export class Conversation {
  id = "";
  /** Set once the conversation has been created or loaded. */
  chat?: Chat;
  private readonly listeners: Listener[] = [];
  private earlier?: { chat: Chat; messages: Message[] };
  private latest?: Exchange;
  private call?: AbortController;
  private queue: Promise<unknown> = Promise.resolve();
  /** Aborted when the conversation is replaced, so that nothing late reaches the next one. */
  private shown = new AbortController();

  constructor(
    private readonly server: Pick<Server, "draft" | "begin" | "chat" | "read" | "resume" | "stop">,
    private readonly project: Pick<Project, "isPrivate">,
    private readonly remembered: { conversationId: string },
  ) {}

  get busy(): boolean {
    return this.call !== undefined;
  }

  get isLoading(): boolean {
    return this.id !== "" && !this.chat;
  }

  /** The conversation's mode, or the project's for a new one. Undefined while it is unknown. */
  get isPrivate(): boolean | undefined {
    return this.id ? this.chat?.isPrivate : this.project.isPrivate;
  }

  get hasEarlier(): boolean {
    return Boolean(this.earlier?.messages.length);
  }

  subscribe(listener: Listener): void {
    this.listeners.push(listener);
  }

  /**
   * Loads a stored conversation, or starts a new one if the id is empty. Rejects if loading fails.
   */
  async show(id: string): Promise<void> {
    this.leave();
    const { signal } = (this.shown = new AbortController());
    this.earlier = undefined;
    this.identify(id);
    this.replace([]);
    const reading = id ? this.read(id, signal) : Promise.resolve(undefined);
    const resume = async (running?: Exchange) => {
      if (running && !signal.aborted) await this.run(running, signal, (call) => this.resume(running, call));
    };
    this.queue = reading.then(resume, () => {});
    await reading.catch((error: unknown) => {
      if (signal.aborted) return;
      if (!isUnusable(error)) throw error;
      this.identify("");
      this.replace([]);
    });
  }

  /** Returns the previous page of exchanges. Each page is returned once. */
  async takeEarlier(): Promise<Exchange[]> {
    if (!this.earlier) return [];
    const { chat, messages } = this.earlier;
    return exchangesOf(chat, messages.splice(startOfLast(EXCHANGES_PER_PAGE, messages)));
  }

  /** Cancels the reply in progress and every queued question. */
  leave(): void {
    this.shown.abort();
    this.stop();
    this.call = undefined;
  }

  /**
   * Queues a question, to be asked once the conversation has loaded and earlier ones have ended.
   */
  ask(question: string, embedIds?: string[]): Promise<unknown> {
    return this.enqueue(() => (this.latest = newExchange(withoutSecrets(question), embedIds)));
  }

  /** Asks the latest question again if its reply failed, and replaces that reply. */
  retry(): Promise<unknown> {
    return this.enqueue(() => {
      const { latest } = this;
      if (!latest || !canRetry(latest)) return undefined;
      // If only the connection failed, the server is still writing the reply that this replaces.
      if (latest.messageId) this.server.stop(latest).catch(() => {});
      return Object.assign(latest, nextAttempt(latest));
    });
  }

  stop(): void {
    this.call?.abort();
  }

  /**
   * Returns the conversation, first creating an empty one if there is none. `isShownPrivate` says
   * that the visitor was shown private mode, and then a standard conversation is refused.
   */
  async begun(isShownPrivate?: boolean): Promise<Chat> {
    if (this.chat) return requirePrivacy(this.chat, isShownPrivate);
    const { signal } = this.shown;
    const beginning = this.queue.then(async () => {
      signal.throwIfAborted();
      const found = await this.continued(signal, isShownPrivate || this.isPrivate);
      signal.throwIfAborted();
      const chat = found.id ? found : await this.server.begin(found);
      signal.throwIfAborted();
      this.identify(chat.id, chat);
      return chat;
    });
    this.queue = beginning.catch(() => this.announceIdentity());
    return beginning;
  }

  /** Shows a stored conversation. Returns its last exchange if that reply may not have ended. */
  private async read(id: string, signal: AbortSignal): Promise<Exchange | undefined> {
    const stored = await this.server.read(id, signal);
    signal.throwIfAborted();
    const isRunning = mayBeRunning(stored.messages.at(-1));
    this.earlier = stored;
    const exchanges = await this.takeEarlier();
    signal.throwIfAborted();
    const running = isRunning ? exchanges.at(-1) : undefined;
    if (running) running.failure = undefined;
    this.identify(id, stored.chat);
    this.replace(exchanges);
    return running;
  }

  /** Returns the chat for the next question. If loading it failed earlier, that is retried. */
  private async continued(signal: AbortSignal, isPrivate = false): Promise<Chat> {
    if (!this.id) return this.server.draft(isPrivate);
    return requirePrivacy(this.chat ?? (await this.server.read(this.id, signal)).chat, isPrivate);
  }

  private enqueue(next: () => Exchange | undefined): Promise<unknown> {
    const { signal } = this.shown;
    // The question was written under the mode shown now, which may change while it is queued.
    const { isPrivate } = this;
    return (this.queue = this.queue.then(() => {
      const exchange = signal.aborted ? undefined : next();
      return exchange && this.answer(exchange, signal, isPrivate || this.isPrivate);
    }));
  }

  private answer(exchange: Exchange, shown: AbortSignal, isPrivate?: boolean): Promise<void> {
    return this.run(exchange, shown, (signal) =>
      this.send(exchange, signal, isPrivate).catch((error: unknown) => {
        if (signal.aborted || !this.id || !isUnusable(error)) throw error;
        this.identify("");
        // A conversation that takes the place of a private one must be private too.
        return this.send(exchange, signal, isPrivate);
      }),
    );
  }

  /** Runs the call that fills in a reply, and ends the reply with its outcome or a failure. */
  private async run(
    exchange: Exchange,
    shown: AbortSignal,
    call: (signal: AbortSignal) => Promise<Outcome | undefined>,
  ): Promise<void> {
    const { signal } = (this.call = new AbortController());
    this.notify(exchange);
    let failure: Failure | undefined;
    try {
      exchange.outcome = await call(signal);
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
    this.announceIdentity();
    this.notify(exchange);
  }

  private async send(
    exchange: Exchange,
    signal: AbortSignal,
    isShownPrivate?: boolean,
  ): Promise<Outcome | undefined> {
    const chat = await this.continued(signal, isShownPrivate);
    signal.throwIfAborted();
    const embedIds = exchange.attachments.map(({ embedId }) => embedId);
    const events = this.server.chat(chat, { message: exchange.question, embedIds }, signal);
    return this.receive(exchange, chat, events, signal);
  }

  /** Follows a reply that was asked for on another page, then reads the rest of it as stored. */
  private async resume(exchange: Exchange, signal: AbortSignal): Promise<Outcome | undefined> {
    const chat = await this.continued(signal);
    await this.receive(exchange, chat, this.server.resume(exchange, signal), signal);
    const { messages } = await this.server.read(chat.id, signal);
    const pair = messages.filter(({ id }) => id === exchange.questionId || id === exchange.messageId);
    const [stored] = await exchangesOf(chat, pair);
    if (!stored) throw new ChatError("interrupted");
    const { text, citations, suggestions, unsupportedSentences, embeds, failure } = stored;
    Object.assign(exchange, { text: text || exchange.text, citations, suggestions, unsupportedSentences });
    for (const embed of embeds) addEmbed(exchange, embed);
    if (failure) throw new ChatError(failure.kind);
    return stored.outcome;
  }

  /** Reads a reply's stream into the exchange. Returns its outcome, or nothing without `done`. */
  private async receive(
    exchange: Exchange,
    chat: Chat,
    events: AsyncIterable<ChatEvent>,
    signal: AbortSignal,
  ): Promise<Outcome | undefined> {
    let pausedAt = performance.now();
    for await (const { event } of events) {
      if (performance.now() - pausedAt > YIELD_AFTER_MS && !document.hidden) {
        await new Promise((resume) => setTimeout(resume));
        pausedAt = performance.now();
      }
      signal.throwIfAborted();
      switch (event.case) {
        case "conversation": {
          const { conversationId: id, privacyMode, questionId, messageId } = event.value;
          const isPrivate = privacyMode === PrivacyMode.PRIVATE;
          const begun = chat.id ? chat : { ...chat, id, isPrivate, encryptedChatKeys: undefined };
          Object.assign(exchange, { chat: begun, questionId, messageId });
          this.identify(id, begun);
          break;
        }
        case "token":
          exchange.text += event.value.text;
          this.notify(exchange);
          break;
        case "citations":
          exchange.citations = event.value.items;
          exchange.unsupportedSentences = event.value.unsupportedSentences;
          break;
        case "suggestions":
          exchange.suggestions = event.value.items;
          break;
        case "embed":
          addEmbed(exchange, event.value);
          this.notify(exchange);
          break;
        case "done":
          return event.value.outcome;
        case "error":
          if (event.value.code === MODEL_UNAVAILABLE) throw new ChatError("network");
      }
    }
    return undefined;
  }

  private identify(id: string, chat?: Chat): void {
    this.id = this.remembered.conversationId = id;
    this.chat = chat;
    this.announceIdentity();
  }

  private announceIdentity(): void {
    for (const listener of this.listeners) listener.identified?.();
  }

  private replace(exchanges: Exchange[]): void {
    this.latest = exchanges.at(-1);
    for (const listener of this.listeners) listener.replaced?.(exchanges);
  }

  private notify(exchange: Exchange): void {
    for (const listener of this.listeners) listener.changed?.(exchange);
  }
}

function requirePrivacy(chat: Chat, isShownPrivate?: boolean): Chat {
  if (isShownPrivate && !chat.isPrivate) throw new ChatError("not-private");
  return chat;
}
