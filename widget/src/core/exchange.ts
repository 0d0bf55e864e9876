import { type Citation, type Message, Outcome, Rating } from "@citewell/client/conversation_pb";
import type { Failure } from "./failure.js";

/** A question and its reply so far. A reply that has ended has an outcome or a failure. */
export interface Exchange {
  readonly question: string;
  messageId: string;
  text: string;
  citations: Citation[];
  unsupportedSentences: string[];
  rating: Rating;
  outcome?: Outcome;
  failure?: Failure;
}

export function newExchange(question: string): Exchange {
  const empty = { messageId: "", text: "", citations: [], unsupportedSentences: [] };
  return { question, ...empty, rating: Rating.UNSPECIFIED };
}

export function hasEnded(exchange: Exchange): boolean {
  return exchange.outcome !== undefined || exchange.failure !== undefined;
}

/** As the visitor saw them: a retry took the place of the attempt before it. */
export function exchangesOf(messages: Message[]): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const [index, reply] of messages.entries()) {
    const question = messages[index - 1]?.text;
    if (reply.outcome === Outcome.UNSPECIFIED || question === undefined) continue;
    const previous = exchanges.at(-1);
    if (previous?.failure && previous.question === question) exchanges.pop();
    const { id: messageId, text, citations, unsupportedSentences, outcome } = reply;
    exchanges.push({
      ...{ question, messageId, text, citations, unsupportedSentences },
      rating: reply.feedback?.rating ?? Rating.UNSPECIFIED,
      ...(outcome === Outcome.INTERRUPTED ? { failure: { kind: "interrupted" } } : { outcome }),
    });
  }
  return exchanges;
}
