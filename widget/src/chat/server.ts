import type { ChatEvent, CreateHandoffRequest } from "@citewell/client/chat_service_pb";
import type { Conversation, Message, Rating } from "@citewell/client/conversation_pb";
import type { RecordKey } from "@citewell/client/encryption_pb";
import { Code, ConnectError } from "@connectrpc/connect";
import type { Bytes } from "../crypto/formats.js";
import { type Chat, chatOf, newChat } from "./chat.js";
import type { Exchange } from "./exchange.js";
import { ChatError, hasCode } from "./failure.js";
import type { Project } from "./project.js";
import { replyEvents } from "./reply-stream.js";
import { dataKeyOf, decryptMessage, decryptTitle } from "./sealed.js";
import type { Client } from "./transport.js";
import type { Visitor } from "./visitor.js";

const HISTORY_LENGTH = 200;
const TITLE_LENGTH = 100;
/** The server may ask for keys several times: first for messages', then for their embeds'. */
const MOST_ROUNDS = 4;
/** The server reads attached files before it sends its first event. */
const READING_FILES_MS = 120_000;

export interface Question {
  message: string;
  embedIds: string[];
}

export type HandoffRequest = Omit<CreateHandoffRequest, "$typeName" | "$unknown" | "recordKeys"> & {
  recordKeys: Pick<RecordKey, "recordId" | "dataKey">[];
};

export interface StoredChat {
  chat: Chat;
  messages: Message[];
}

export interface ListedConversation extends Pick<Conversation, "id" | "createTime"> {
  isPrivate: boolean;
  /** Missing if it cannot be read. */
  title?: string;
}

/** The widget's calls to the chat API, all made as the visitor. */
export class Server {
  constructor(
    private readonly client: Client,
    private readonly project: Project,
    private readonly visitor: Visitor,
    private readonly embedKey: (embedId: string, version: number) => Promise<Bytes>,
  ) {}

  /** Creates a new conversation's keys. It is private if the visitor was told that it would be. */
  async draft(isShownPrivate: boolean): Promise<Chat> {
    const projectId = await this.project.id();
    const isPrivate = isShownPrivate || Boolean(this.project.isPrivate);
    return newChat(projectId, isPrivate, await this.visitor.keychain.findOrCreate());
  }

  /** Creates the conversation on the server, without a question. */
  async begin(draft: Chat): Promise<Chat> {
    try {
      const begun = await this.client.beginConversation(privacyFields(draft), await this.own());
      return await chatOf(begun, await this.visitor.keychain.find());
    } catch (error) {
      await this.checkMode(draft, error);
      throw error;
    }
  }

  /** Streams a reply's events. If the server needs keys, the request is repeated with them. */
  async *chat(chat: Chat, question: Question, signal: AbortSignal): AsyncIterable<ChatEvent> {
    const recordKeys: Omit<RecordKey, "$typeName" | "seal">[] = [];
    const request = {
      ...privacyFields(chat),
      ...question,
      conversationId: chat.id,
      includeEmbeds: true,
      resumable: true,
    };
    const firstEventMs = question.embedIds.length > 0 ? READING_FILES_MS : undefined;
    try {
      for (let round = 0; round < MOST_ROUNDS; round++) {
        let needed: RecordKey[] | undefined;
        const { headers } = await this.own(chat.id);
        const open = (signal: AbortSignal) =>
          this.client.chat({ ...request, recordKeys }, { headers, signal });
        const stop = (messageId: string) => this.client.stopReply({ messageId }, { headers });
        for await (const step of replyEvents({ open, stop, firstEventMs }, signal)) {
          if (step.event.case === "keysNeeded") needed = step.event.value.records;
          else if (!needed) yield step;
        }
        if (!needed) return;
        recordKeys.push(...(await Promise.all(needed.map((one) => this.withKey(chat, one)))));
      }
    } catch (error) {
      await this.checkMode(chat, error);
      if (!question.embedIds.length || !hasCode(error, Code.NotFound, Code.FailedPrecondition))
        throw error;
      if (chat.id) await this.read(chat.id, signal); // It rejects if that is what is gone.
      throw new ChatError("attachment");
    }
  }

  /** Streams the text of a reply that another page asked for, from its start. */
  async *resume({ chat, messageId }: Exchange, signal: AbortSignal): AsyncIterable<ChatEvent> {
    const { headers } = await this.own(chat?.id);
    const open = (signal: AbortSignal) => this.client.resumeReply({ messageId }, { headers, signal });
    const stop = () => this.client.stopReply({ messageId }, { headers });
    yield* replyEvents({ open, stop, messageId }, signal);
  }

  async stop({ chat, messageId }: Exchange): Promise<void> {
    await this.client.stopReply({ messageId }, await this.own(chat?.id));
  }

  async read(conversationId: string, signal?: AbortSignal): Promise<StoredChat> {
    for (const token of await this.visitor.tokens()) {
      const options = { headers: this.visitor.headersWith(token), signal };
      try {
        const stored = await this.client.getOwnConversation({ conversationId }, options);
        this.visitor.owners.set(conversationId, token);
        const chat = await chatOf(stored, await this.visitor.keychain.find());
        return { chat, messages: stored.messages };
      } catch (error) {
        if (!hasCode(error, Code.NotFound)) throw error;
      }
    }
    throw new ConnectError("There is no such conversation.", Code.NotFound);
  }

  async conversations(): Promise<ListedConversation[]> {
    const all: Conversation[] = [];
    for (const token of await this.visitor.tokens()) {
      const request = { projectId: await this.project.id(), pageSize: HISTORY_LENGTH };
      const headers = this.visitor.headersWith(token);
      const { items } = await this.client.listOwnConversations(request, { headers });
      for (const { id } of items) this.visitor.owners.set(id, token);
      all.push(...items);
    }
    return Promise.all(all.map((stored) => this.listed(stored)));
  }

  async delete(conversationId: string): Promise<void> {
    const options = await this.own(conversationId);
    await this.client.deleteOwnConversation({ conversationId }, options).catch(ignoreNotFound);
  }

  /** Deletes an exchange and the attempts that it replaced, which hold the same question. */
  async deleteExchange({ chat, messageId, earlierAttempts }: Exchange): Promise<void> {
    const options = await this.own(chat?.id);
    for (const id of [...earlierAttempts, messageId].filter(Boolean))
      await this.client.deleteOwnMessage({ messageId: id }, options).catch(ignoreNotFound);
  }

  async sendToOwner({ chat: asked, questionId: messageId }: Exchange): Promise<void> {
    const { chat, messages } = await this.read(asked?.id ?? "");
    const seal = messages.find(({ id }) => id === messageId)?.record?.seal;
    const dataKey = await dataKeyOf(chat, messageId, seal);
    await this.client.sendQuestionToOwner({ messageId, dataKey }, await this.own(chat.id));
  }

  async createHandoff(request: HandoffRequest): Promise<string> {
    const options = await this.own(request.conversationId);
    return (await this.client.createHandoff(request, options)).handoffId;
  }

  async rate({ chat, messageId }: Exchange, rating: Rating, comment: string): Promise<void> {
    const request = { messageId, feedback: { rating, comment } };
    await this.client.sendFeedback(request, await this.own(chat?.id));
  }

  async chooseSuggestion({ chat, messageId }: Exchange, number: number): Promise<void> {
    await this.client.chooseSuggestion({ messageId, number }, await this.own(chat?.id));
  }

  private async own(conversationId = "", signal?: AbortSignal) {
    return { headers: await this.visitor.headers(conversationId), signal };
  }

  private async listed(stored: Conversation): Promise<ListedConversation> {
    const chat = await chatOf(stored, await this.visitor.keychain.find());
    const title = chat.isPrivate
      ? await this.privateTitle(chat, stored).catch(() => undefined)
      : stored.title;
    return { id: chat.id, isPrivate: chat.isPrivate, createTime: stored.createTime, title };
  }

  /** A title is deleted with the first question, and the server cannot read the next to make one. */
  private async privateTitle(chat: Chat, { titleRecord }: Conversation): Promise<string | undefined> {
    if (titleRecord) return decryptTitle(chat, titleRecord);
    const [first] = (await this.read(chat.id)).messages;
    return first && [...(await decryptMessage(chat, first)).text].slice(0, TITLE_LENGTH).join("");
  }

  private async withKey(chat: Chat, { recordId, version, seal }: RecordKey) {
    const dataKey = recordId.startsWith("msg_")
      ? await dataKeyOf(chat, recordId, seal)
      : await this.embedKey(recordId, version);
    return { recordId, version, dataKey };
  }

  /**
   * Explains a refused new conversation: the owner may have changed the mode since the page loaded.
   */
  private async checkMode(chat: Chat, refusal: unknown): Promise<void> {
    if (chat.id || !hasCode(refusal, Code.FailedPrecondition, Code.InvalidArgument)) return;
    await this.project.refresh();
    if (chat.isPrivate && !this.project.isPrivate) throw new ChatError("not-private");
    if (this.project.isPrivate && !chat.keys) throw new ChatError("insecure");
  }
}

/** Builds a request's privacy fields. Throws if the conversation is private and has no keys. */
function privacyFields({ id, projectId, isPrivate, keys, encryptedChatKeys }: Chat) {
  if (isPrivate && !keys) throw new ChatError(id ? "unreadable" : "insecure");
  const visitorPublicKey = keys?.publicKey;
  return { projectId, visitorPublicKey, encryptedChatKeys, requirePrivate: isPrivate };
}

/** Ignores "not found" from a deletion, because another tab may have deleted it first. */
function ignoreNotFound(error: unknown): void {
  if (!hasCode(error, Code.NotFound)) throw error;
}
