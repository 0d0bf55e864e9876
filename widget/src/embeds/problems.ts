/** Why an upload, an edit or a share did not work, in the terms that matter to a visitor. */
import { Failed, reasonOf } from "../core/failure.js";
import { element } from "../dom.js";
import type { FailureKind } from "../page-api.js";
import { textButton } from "../view/buttons.js";
import { icon } from "../view/icons.js";
import { troubleOfCall } from "./remote.js";
import type { Words } from "./words/index.js";

export type Cause = keyof Words["problems"];

export class Problem extends Error {
  constructor(override readonly cause: Cause) {
    super(cause);
  }
}

/** For all others, trying again would change nothing. */
const PASSING: Cause[] = ["offline", "busy", "identity", "storage", "error"];
const BY_REASON: Record<string, Cause> = {
  RATE_LIMITED: "busy",
  OVERLOADED: "busy",
  INVALID_IDENTITY: "identity",
  // The only other precondition is a public key, and no call is made without one.
  FAILED_PRECONDITION: "full",
};
const BY_KIND: Partial<Record<FailureKind, Cause>> = {
  "not-private": "notPrivate",
  insecure: "insecure",
  storage: "storage",
};

/** `meanings` says what the server's reasons mean for the call that failed. */
export function causeOf(thrown: unknown, meanings: Record<string, Cause> = {}): Cause {
  if (thrown instanceof Problem) return thrown.cause;
  if (thrown instanceof Failed) return BY_KIND[thrown.kind] ?? "error";
  const known = { ...BY_REASON, ...meanings }[reasonOf(thrown)];
  const trouble = troubleOfCall(thrown);
  return known ?? (trouble === "cancelled" ? "error" : trouble);
}

export function mayPass(cause: Cause): boolean {
  return PASSING.includes(cause);
}

export function problemNotice(words: Words, cause: Cause, retry?: () => void): HTMLElement {
  return element(
    "div",
    { class: "notice", role: "alert", "data-problem": cause },
    icon("alert"),
    element("p", {}, words.problems[cause]),
    retry && mayPass(cause) ? textButton(words.retry, retry) : "",
  );
}
