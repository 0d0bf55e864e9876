import { ConnectError } from "@connectrpc/connect";

export { reasonOf } from "@citewell/client";

export function messageOf(error: unknown): string {
  const { rawMessage, cause } = ConnectError.from(error);
  // `fetch` rejects with a TypeError when no reply came at all.
  if (cause instanceof TypeError) return "The server did not answer. Check your connection.";
  return rawMessage || "Something went wrong.";
}
