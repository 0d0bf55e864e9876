import type { Failure } from "../core/failure.js";
import { element } from "../dom.js";
import { text } from "../text.js";
import { icon } from "./icons.js";

export function describeFailure({ kind, retryAfterSeconds }: Failure): string {
  const cause = text.failures[kind];
  return retryAfterSeconds ? `${cause} ${text.tryAgain(retryAfterSeconds)}` : cause;
}

/** Says in place why a reply is not whole, and offers to try again. */
export function createNotice(failure: Failure, onRetry: () => void): HTMLElement {
  const retry = element("button", { class: "retry" }, text.retry);
  retry.addEventListener("click", onRetry);
  const message = element("p", {}, describeFailure(failure));
  return element(
    "div",
    { class: "notice", "data-failure": failure.kind },
    icon("alert"),
    message,
    retry,
  );
}
