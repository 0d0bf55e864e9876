import { type ChatEvent, ChatService } from "@citewell/client/chat_service_pb";
import type { Conversation, Message, Rating } from "@citewell/client/conversation_pb";
import { createClient } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import type { Tag } from "../contract.js";
import type { Visitor } from "./visitor.js";

const HISTORY_LENGTH = 200;

/** What the widget asks of Citewell, always as the visitor. */
export interface Server {
  chat(message: string, conversationId: string, signal: AbortSignal): AsyncIterable<ChatEvent>;
  messages(conversationId: string, signal: AbortSignal): Promise<Message[]>;
  conversations(): Promise<Conversation[]>;
  delete(conversationId: string): Promise<unknown>;
  rate(messageId: string, rating: Rating, comment: string): Promise<unknown>;
}

export function connect({ apiUrl, projectId }: Tag, visitor: Visitor): Server {
  const transport = createGrpcWebTransport({
    baseUrl: apiUrl,
    fetch: (address, options) => fetch(address, { ...options, credentials: "omit" }),
  });
  const client = createClient(ChatService, transport);
  const own = (signal?: AbortSignal) => ({ headers: visitor.headers(), signal });
  return {
    chat: (message, conversationId, signal) =>
      client.chat({ projectId, message, conversationId }, own(signal)),
    messages: async (conversationId, signal) =>
      (await client.getOwnConversation({ conversationId }, own(signal))).messages,
    async conversations() {
      if (!visitor.hasAsked) return [];
      const request = { projectId, pageSize: HISTORY_LENGTH };
      return (await client.listOwnConversations(request, own())).items;
    },
    delete: (conversationId) => client.deleteOwnConversation({ conversationId }, own()),
    rate: (messageId, rating, comment) =>
      client.sendFeedback({ messageId, feedback: { rating, comment } }, own()),
  };
}
