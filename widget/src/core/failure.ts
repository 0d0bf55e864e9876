import { Code, ConnectError } from "@connectrpc/connect";
import { adviceFor } from "../owner-advice.js";
import type { FailureKind } from "../page-api.js";

/** Why a call failed, in the terms that matter to a visitor. */
export interface Failure {
  kind: FailureKind;
  retryAfterSeconds?: number;
  /** What the site's owner must change. It is for the console, not for visitors. */
  advice?: string;
}

export function failureOf(thrown: unknown): Failure {
  const { code, metadata, rawMessage, cause } = ConnectError.from(thrown);
  const reason = metadata.get("x-error-reason");
  if (reason === "ERROR_REASON_INVALID_IDENTITY") return { kind: "identity", advice: rawMessage };
  switch (code) {
    case Code.ResourceExhausted:
      return {
        kind: reason === "ERROR_REASON_CAP_REACHED" ? "capped" : "rate-limited",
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

/** Whether the conversation was deleted, is another visitor's, or is full. */
export function isUnusable(thrown: unknown): boolean {
  const { code, metadata } = ConnectError.from(thrown);
  return code === Code.NotFound || metadata.get("x-error-reason") === "ERROR_REASON_TOO_LARGE";
}
