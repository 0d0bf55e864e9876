import { Code, ConnectError } from "@connectrpc/connect";

/** Why a reply is not whole, in the terms that matter to a visitor. */
export interface Failure {
  kind: "stopped" | "interrupted" | "network" | "rate-limited" | "misconfigured" | "server";
  retryAfterSeconds?: number;
  /** What the site's owner must change. It is for the console, not for visitors. */
  fix?: string;
}

const CHECK_TAG = "Check data-key and data-project on the script tag.";
const ALLOW_ORIGIN = "Add this page's origin to the key's allowed_origins.";

export function failureOf(thrown: unknown): Failure {
  const error = ConnectError.from(thrown);
  switch (error.code) {
    case Code.ResourceExhausted:
      return { kind: "rate-limited", retryAfterSeconds: Number(error.metadata.get("retry-after")) };
    case Code.Unauthenticated:
    case Code.PermissionDenied:
    case Code.NotFound: {
      const wrongOrigin =
        error.metadata.get("x-error-reason") === "ERROR_REASON_ORIGIN_NOT_ALLOWED";
      const fix = `${error.rawMessage} ${wrongOrigin ? ALLOW_ORIGIN : CHECK_TAG}`;
      return { kind: "misconfigured", fix };
    }
    default:
      // `fetch` rejects with a TypeError when no reply came at all.
      return { kind: error.cause instanceof TypeError ? "network" : "server" };
  }
}

export function isNotFound(thrown: unknown): boolean {
  return ConnectError.from(thrown).code === Code.NotFound;
}
