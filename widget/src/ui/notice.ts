import { element } from "../browser/dom.js";
import type { Failure } from "../chat/failure.js";
import type { ChatWords } from "../i18n/chat-words.js";
import { textButton } from "./buttons.js";
import { icon } from "./icons.js";

export function describeFailure(text: ChatWords, { kind, retryAfterSeconds }: Failure): string {
  const cause = text.failures[kind];
  return retryAfterSeconds ? `${cause} ${text.tryAgain(inTime(text, retryAfterSeconds))}` : cause;
}

/** Says in place what failed, and offers to try again if there is an `onRetry`. */
export function createNotice(text: ChatWords, failure: Failure, onRetry?: () => void): HTMLElement {
  return element(
    "div",
    { class: "notice", "data-failure": failure.kind },
    icon("alert"),
    element("p", {}, describeFailure(text, failure)),
    onRetry ? textButton(text.retry, onRetry, "action retry") : "",
  );
}

function inTime({ locale }: ChatWords, seconds: number): string {
  const relative = new Intl.RelativeTimeFormat(locale);
  if (seconds < 90) return relative.format(Math.ceil(seconds), "second");
  if (seconds < 90 * 60) return relative.format(Math.ceil(seconds / 60), "minute");
  return relative.format(Math.ceil(seconds / 3600), "hour");
}
