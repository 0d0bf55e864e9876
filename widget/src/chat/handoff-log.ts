import type { StoredValue } from "../browser/storage.js";

const MOST_ENTRIES = 50;

export interface LoggedHandoff {
  /** Empty if it was sent before the first question. */
  conversationId: string;
  /** The id of the reply that it followed, if any. Ids sort by time. */
  after: string;
  time: number;
}

/**
 * Where in their conversations the visitor left a message for a person. The browser keeps this,
 * because the server must not link a handoff to a private conversation that did not go with it.
 */
export class HandoffLog {
  constructor(private readonly stored: () => StoredValue) {}

  of(conversationId: string): LoggedHandoff[] {
    return this.entries.filter((entry) => entry.conversationId === conversationId);
  }

  add(conversationId: string, after: string): void {
    this.entries = [...this.entries, { conversationId, after, time: Date.now() }];
  }

  /** Gives a conversation that has just begun the handoffs from before its first question. */
  adopt(conversationId: string): void {
    this.entries = this.entries.map((entry) => ({
      ...entry,
      conversationId: entry.conversationId || conversationId,
    }));
  }

  forget(conversationId: string): void {
    this.entries = this.entries.filter((entry) => entry.conversationId !== conversationId);
  }

  private get entries(): LoggedHandoff[] {
    try {
      return [...(JSON.parse(this.stored().value) as LoggedHandoff[])];
    } catch {
      return [];
    }
  }

  private set entries(entries: LoggedHandoff[]) {
    this.stored().value = entries.length > 0 ? JSON.stringify(entries.slice(-MOST_ENTRIES)) : "";
  }
}
