/** What stands in for an embed: while it is made, while it loads, and if it cannot be shown. */
import { element } from "../../dom.js";
import { icon } from "../../view/icons.js";
import type { Context } from "./context.js";
import { EmbedTrouble, type Trouble } from "./contract.js";
import { button } from "./controls.js";
import type { Words } from "./words/index.js";

export function createPlaceholder(words: Words, cancel: () => void): HTMLElement {
  return element(
    "div",
    { class: "embed-placeholder" },
    element("span", { class: "embed-spinner" }),
    element("p", {}, words.preparing),
    button("action quiet", cancel, words.cancel),
  );
}

export function createLoading(words: Words): HTMLElement {
  const spinner = element("span", { class: "embed-spinner" });
  const label = element("span", { class: "unseen" }, words.loading);
  return element("div", { class: "embed-loading" }, spinner, label);
}

export function createTrouble(words: Words, trouble: Trouble, retry?: () => void): HTMLElement {
  return element(
    "div",
    { class: "notice embed-trouble", "data-trouble": trouble },
    icon("alert"),
    element("p", {}, words.troubles[trouble]),
    retry ? button("action", retry, words.retry) : "",
  );
}

export function troubleOf(error: unknown): Trouble {
  return error instanceof EmbedTrouble ? error.trouble : "error";
}

/** Shows what `load` gives, or its trouble in the slot. After the signal it does neither. */
export function loadInto<Result>(
  slot: HTMLElement,
  context: Pick<Context, "words" | "signal">,
  load: () => Promise<Result>,
  show: (result: Result) => void,
): void {
  const { words, signal } = context;
  const waiting = [...slot.childNodes];
  const retry = () => {
    // The button is about to go, and the focus must not go with it.
    slot.closest<HTMLElement>("[tabindex]")?.focus({ preventScroll: true });
    slot.replaceChildren(...waiting);
    loadInto(slot, context, load, show);
  };
  load()
    .then((result) => signal.aborted || show(result))
    .catch((error: unknown) => {
      if (signal.aborted) return;
      const trouble = troubleOf(error);
      const mayPass = trouble === "offline" || trouble === "error";
      const notice = createTrouble(words, trouble, mayPass ? retry : undefined);
      // There the visitor waits for it. In a transcript, many could speak at once.
      if (slot.closest(".embed-full")) notice.setAttribute("role", "alert");
      slot.replaceChildren(notice);
    });
}

/** Runs `start` when the element first comes into view, unless the signal comes sooner. */
export function whenSeen(target: HTMLElement, signal: AbortSignal, start: () => void): void {
  if (signal.aborted) return;
  const observer = new IntersectionObserver((entries) => {
    if (signal.aborted || !entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    start();
  });
  observer.observe(target);
  signal.addEventListener("abort", () => observer.disconnect(), { once: true });
}
