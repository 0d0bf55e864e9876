import { ErrorReason, ErrorReasonSchema } from "@citewell/client/errors_pb";
import { ConnectError } from "@connectrpc/connect";

export function reasonOf(error: unknown): ErrorReason {
  const name = ConnectError.from(error).metadata.get("x-error-reason");
  return (
    ErrorReasonSchema.values.find((value) => value.name === name)?.number ?? ErrorReason.UNSPECIFIED
  );
}

export function messageOf(error: unknown): string {
  const { rawMessage, cause } = ConnectError.from(error);
  // `fetch` rejects with a TypeError when no reply came at all.
  if (cause instanceof TypeError) return "The server did not answer. Check your connection.";
  return rawMessage || "Something went wrong.";
}
