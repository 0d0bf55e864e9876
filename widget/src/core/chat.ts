import { type ChatEvent, ChatService } from "@citewell/client/chat_service_pb";
import { createClient } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import type { Config } from "../config.js";

/** What continues a conversation. Both are empty until the server has given them. */
export interface Thread {
  conversationId: string;
  visitorToken: string;
}

export type Chat = (
  message: string,
  thread: Thread,
  signal: AbortSignal,
) => AsyncIterable<ChatEvent>;

export function createChat({ apiUrl, key, projectId }: Config): Chat {
  const client = createClient(ChatService, createGrpcWebTransport({ baseUrl: apiUrl }));
  return (message, { conversationId, visitorToken }, signal) => {
    const headers = new Headers({ authorization: `Bearer ${key}` });
    if (visitorToken) headers.set("x-visitor-token", visitorToken);
    return client.chat({ projectId, message, conversationId }, { headers, signal });
  };
}
