/** The types of `window.Citewell`, and of the events that the widget sends to `window`. */

export interface Citewell {
  /** Opens the chat and moves focus to it. */
  open(): void;
  close(): void;
  toggle(): void;
  /** Opens the chat and asks, after any answer that is still being written. */
  ask(question: string): void;
  /** Opens the search, with `query` if it is given. The project must have search turned on. */
  search(query?: string): void;
  /** Opens the form on which a visitor leaves a message for a person, if the project takes them. */
  handoff(): void;
  /** Begins a new conversation. The earlier one stays in the visitor's history. */
  reset(): void;
  /** Says who is signed in, by a JWT that your server signed, or `null` once nobody is. */
  identify(token: string | null): void;
  /** Removes the widget, its listeners and `window.Citewell`. A new script tag starts it again. */
  destroy(): void;
  /** Returns a function that stops listening. */
  on<Name extends keyof Events>(name: Name, listener: (detail: Events[Name]) => void): () => void;
  /** Runs calls that are written as arrays. It also works before the script has loaded. */
  push(...calls: Call[]): void;
}

export type Call =
  | ["open" | "close" | "toggle" | "handoff" | "reset" | "destroy"]
  | ["ask", string]
  | ["search", string?]
  | ["identify", string | null]
  | { [Name in keyof Events]: ["on", Name, (detail: Events[Name]) => void] }[keyof Events];

export interface Events {
  open: null;
  close: null;
  answer: Asked & { text: string; citations: Passage[]; suggestions: Passage[] };
  /** A question was not answered. If the reply was "not sure", it has suggestions. */
  refusal: Asked & { suggestions: Passage[] };
  feedback: { messageId: string; rating: "up" | "down" | null; comment: string };
  /** A message for a person was stored. */
  handoff: { handoffId: string };
  /** A question got no whole reply. For `identity`, call `identify` with a new token. */
  error: { reason: FailureKind };
}

export interface Asked {
  question: string;
  conversationId: string;
  messageId: string;
}

export interface Passage {
  number: number;
  title: string;
  url: string;
}

export type FailureKind =
  | "stopped"
  | "interrupted"
  | "offline"
  | "network"
  | "rate-limited"
  | "capped"
  | "address-capped"
  | "identity"
  | "misconfigured"
  | "insecure"
  | "not-private"
  | "unreadable"
  | "attachment"
  | "storage"
  | "server";

type WindowEvents = { [Name in keyof Events as `citewell:${Name}`]: CustomEvent<Events[Name]> };

declare global {
  interface Window {
    /** Until the script has loaded, an array of calls that wait for it, if you made one. */
    Citewell?: Citewell | Call[];
  }
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type
  interface WindowEventMap extends WindowEvents {}
}
