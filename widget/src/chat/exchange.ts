import { type Citation, type Message, Outcome, Rating } from "@citewell/client/conversation_pb";
import { type EmbedReference, EmbedStatus } from "@citewell/client/embed_reference_pb";
import type { MessageContent } from "../crypto/messages.js";
import type { Chat } from "./chat.js";
import type { Failure } from "./failure.js";
import { decryptMessage } from "./sealed.js";

const EMPTY_CONTENT: MessageContent = {
  text: "",
  citations: [],
  suggestions: [],
  unsupportedSentences: [],
};

/** A question and its reply so far. A reply that has ended has an outcome or a failure. */
export interface Exchange {
  /** Empty if it cannot be decrypted. */
  readonly question: string;
  attachments: EmbedReference[];
  /** The conversation in which it is stored. Missing until the server has it. */
  chat?: Chat;
  questionId: string;
  messageId: string;
  /** The ids of the failed replies that this one replaced. */
  earlierAttempts: string[];
  text: string;
  citations: Citation[];
  suggestions: Citation[];
  unsupportedSentences: string[];
  embeds: EmbedReference[];
  rating: Rating;
  isSentToOwner: boolean;
  outcome?: Outcome;
  failure?: Failure;
}

export function newExchange(question: string, embedIds: string[] = []): Exchange {
  const attachments = embedIds.map((embedId): EmbedReference => {
    const $typeName = "citewell.v1.EmbedReference";
    return { $typeName, embedId, status: EmbedStatus.FINISHED, cardCount: 1 };
  });
  return {
    ...{
      ...EMPTY_CONTENT,
      question,
      attachments,
      questionId: "",
      messageId: "",
      earlierAttempts: [],
    },
    ...{ embeds: [], rating: Rating.UNSPECIFIED, isSentToOwner: false, failure: undefined },
  };
}

/** Prepares a retry of the question. Attachments are dropped if one of them caused the failure. */
export function nextAttempt(failed: Exchange): Exchange {
  const attachments = failed.failure?.kind === "attachment" ? [] : failed.attachments;
  return { ...newExchange(failed.question), attachments, earlierAttempts: attemptsOf(failed) };
}

export function hasEnded(exchange: Exchange): boolean {
  return exchange.outcome !== undefined || exchange.failure !== undefined;
}

/** Whether the question was refused, or met with "not sure". */
export function isUnanswered({ outcome }: Exchange): boolean {
  return outcome === Outcome.REFUSED || outcome === Outcome.NOT_SURE;
}

/** Whether the reply failed in a way that a retry can fix, which a decryption failure is not. */
export function canRetry({ question, failure }: Exchange): boolean {
  return Boolean(question && failure && failure.kind !== "unreadable");
}

/** Whether a stored reply may still be being written: nothing of it is stored until it ends. */
export function mayBeRunning(reply?: Message): boolean {
  return reply?.outcome === Outcome.INTERRUPTED && !reply.record && !reply.text;
}

/** Adds an embed to the reply, or updates it in place. */
export function addEmbed({ embeds }: Exchange, embed: EmbedReference): void {
  const known = embeds.find(({ embedId }) => embedId === embed.embedId);
  if (known) Object.assign(known, embed);
  else embeds.push(embed);
}

/** Finds the index at which the last `count` exchanges begin. Retries stay with their question. */
export function startOfLast(count: number, messages: Message[]): number {
  let start = Math.max(0, messages.length - 2 * count);
  while (start > 1 && messages[start - 1]?.outcome === Outcome.INTERRUPTED) start -= 2;
  return start;
}

/** Pairs stored messages into exchanges. A retry replaces the attempt before it, as it did live. */
export async function exchangesOf(chat: Chat, messages: Message[]): Promise<Exchange[]> {
  const said = await Promise.all(messages.map((message) => read(chat, message)));
  const exchanges: Exchange[] = [];
  for (const [index, reply] of messages.entries()) {
    const asked = messages[index - 1];
    if (reply.outcome === Outcome.UNSPECIFIED || !asked) continue;
    const question = said[index - 1]?.text ?? "";
    const exchange: Exchange = {
      ...{ ...newExchange(question), chat, questionId: asked.id, messageId: reply.id },
      attachments: asked.embeds.map((one) => ({ ...one, cardCount: one.cardCount || 1 })),
      isSentToOwner: asked.sentToOwner,
      ...replyOf(reply, said[index]),
    };
    const previous = exchanges.at(-1);
    if (previous && canRetry(previous) && previous.question === question) {
      exchange.earlierAttempts = attemptsOf(previous);
      exchanges.pop();
    }
    exchanges.push(exchange);
  }
  return exchanges;
}

function attemptsOf({ earlierAttempts, messageId }: Exchange): string[] {
  return messageId ? [...earlierAttempts, messageId] : earlierAttempts;
}

/**
 * Returns a message's content, or nothing if it cannot be decrypted. An interrupted reply may have
 * no record at all.
 */
async function read(chat: Chat, message: Message): Promise<MessageContent | undefined> {
  if (!chat.isPrivate) return message;
  if (!message.record && message.outcome === Outcome.INTERRUPTED) return EMPTY_CONTENT;
  return decryptMessage(chat, message).catch(() => undefined);
}

function replyOf({ outcome, embeds, feedback }: Message, said?: MessageContent): Partial<Exchange> {
  if (!said) return { failure: { kind: "unreadable" } };
  const { text, citations, suggestions, unsupportedSentences } = said;
  return {
    ...{ text, citations, suggestions, unsupportedSentences, embeds },
    rating: feedback?.rating ?? Rating.UNSPECIFIED,
    ...(outcome === Outcome.INTERRUPTED ? { failure: { kind: "interrupted" } } : { outcome }),
  };
}
