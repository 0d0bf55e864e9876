import { ConnectError } from "@connectrpc/connect";
import { withoutApiNames } from "./api-names";

export { reasonOf } from "@citewell/client";

const UNEXPECTED = "Something went wrong. Reload the page, and try again.";
/** How connect and protobuf word their own failures. */
const FROM_LIBRARY =
  /^(HTTP \d+|missing |protocol error|premature EOF|(de)?serialize |parse |upstream )/;

/** The cause of a failure, for a person to read. */
export function messageOf(error: unknown): string {
  return withoutApiNames(apiMessageOf(error));
}

/** The cause of a failure with the API's names still in it, by which a form finds the field. */
export function apiMessageOf(error: unknown): string {
  const { rawMessage, cause } = ConnectError.from(error);
  // `fetch` rejects with a TypeError when no reply came at all.
  if (cause instanceof TypeError) return "The server did not answer. Check your connection.";
  // Such a number fails in the browser, before the server can give the range.
  const [, field] = /(\w+) to \w+: invalid u?int/.exec(rawMessage) ?? [];
  if (field) return `${field} is too large.`;
  if (cause instanceof DOMException && cause.name === "NotReadableError")
    return "The file could not be read. Choose it again.";
  if (rawMessage && !FROM_LIBRARY.test(rawMessage) && !(cause instanceof DOMException))
    return rawMessage;
  console.warn(error);
  return UNEXPECTED;
}
