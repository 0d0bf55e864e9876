import { Code, ConnectError } from "@connectrpc/connect";
import type { FailureKind } from "../page/api.js";
import { adviceFor } from "../page/owner-advice.js";

/** Why a call failed, in the terms that matter to a visitor. */
export interface Failure {
  kind: FailureKind;
  retryAfterSeconds?: number;
  /** What the site's owner must change. It goes to the console, and visitors are not shown it. */
  advice?: string;
}

const INSECURE_ADVICE = "The project is private, which needs WebCrypto. Serve this page over HTTPS.";

const LIMITS: Record<string, FailureKind> = {
  CAP_REACHED: "capped",
  ADDRESS_SHARE_REACHED: "address-capped",
};

/** A failure that the widget detects itself, as opposed to an error from the server. */
export class ChatError extends Error {
  constructor(readonly kind: FailureKind) {
    super(kind);
  }
}

/** Returns the server's error reason, such as `CONFLICT`, or an empty string. */
export function reasonOf(thrown: unknown): string {
  const reason = ConnectError.from(thrown).metadata.get("x-error-reason") ?? "";
  return reason.replace("ERROR_REASON_", "");
}

export function failureOf(thrown: unknown): Failure {
  if (thrown instanceof ChatError)
    return { kind: thrown.kind, advice: thrown.kind === "insecure" ? INSECURE_ADVICE : undefined };
  const { code, metadata, rawMessage, cause } = ConnectError.from(thrown);
  if (cause instanceof ChatError) return failureOf(cause);
  const reason = reasonOf(thrown);
  if (reason === "INVALID_IDENTITY") return { kind: "identity", advice: rawMessage };
  if (reason === "DECRYPTION_FAILED") return { kind: "unreadable" };
  switch (code) {
    case Code.ResourceExhausted:
      return {
        kind: LIMITS[reason] ?? "rate-limited",
        retryAfterSeconds: Number(metadata.get("retry-after")),
      };
    case Code.Unauthenticated:
    case Code.PermissionDenied:
    case Code.NotFound:
      return { kind: "misconfigured", advice: adviceFor(reason, rawMessage) };
    default:
      // `fetch` rejects with a TypeError when no reply came at all.
      if (!(cause instanceof TypeError)) return { kind: "server" };
      return { kind: navigator.onLine ? "network" : "offline" };
  }
}

export function hasCode(thrown: unknown, ...codes: Code[]): boolean {
  return codes.includes(ConnectError.from(thrown).code);
}

/** Whether the conversation was deleted, is another visitor's, or is full. */
export function isUnusable(thrown: unknown): boolean {
  return hasCode(thrown, Code.NotFound) || reasonOf(thrown) === "TOO_LARGE";
}
