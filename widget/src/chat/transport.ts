import { ChatService } from "@citewell/client/chat_service_pb";
import {
  type Client as ClientOf,
  createClient,
  type Interceptor,
  type Transport,
} from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { unlessSilent } from "./silence.js";

export type Client = ClientOf<typeof ChatService>;

/** Gives up on a silent server. Streams watch their own events, and files may take any time. */
const withTimeout: Interceptor = (next) => (request) =>
  request.stream || request.service !== ChatService ? next(request) : unlessSilent(next(request));

export function connect(baseUrl: string): { transport: Transport; client: Client } {
  const transport = createGrpcWebTransport({
    baseUrl,
    interceptors: [withTimeout],
    fetch: (address, options) => fetch(address, { ...options, credentials: "omit" }),
  });
  return { transport, client: createClient(ChatService, transport) };
}
