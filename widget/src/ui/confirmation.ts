import { element } from "../browser/dom.js";
import { failureOf } from "../chat/failure.js";
import type { ChatWords } from "../i18n/chat-words.js";
import { textButton } from "./buttons.js";
import { describeFailure } from "./notice.js";

interface Choice {
  /** What will happen. */
  question: string;
  action: string;
  isDangerous?: boolean;
  act: () => Promise<void>;
}

let count = 0;

/** Builds a confirmation's Cancel button, which Escape presses too. */
export function cancelButton(text: ChatWords, onCancel: () => void): HTMLElement {
  return textButton(text.cancel, onCancel, "action cancels");
}

/** Cancels the confirmation that has the focus, or else the last one shown. False if there is none. */
export function cancelConfirmation(area: HTMLElement): boolean {
  const shown = [...area.querySelectorAll<HTMLElement>(".cancels")].filter((it) => it.offsetParent);
  const cancel = shown.find((it) => it.parentElement?.matches(":focus-within")) ?? shown.at(-1);
  cancel?.click();
  return cancel !== undefined;
}

/** Asks before what cannot be undone. Focus goes to Cancel, and from there back to the opener. */
export function askToConfirm(
  text: ChatWords,
  opener: HTMLElement,
  place: HTMLElement,
  choice: Choice,
): void {
  const question = element("p", { id: `confirm-${count++}` }, choice.question);
  const problem = element("p", { class: "confirm-problem", "aria-live": "polite" });
  let isActing = false;
  const act = async () => {
    if (isActing) return;
    isActing = true;
    problem.textContent = "";
    await choice.act().then(
      () => box.remove(),
      (error: unknown) => (problem.textContent = describeFailure(text, failureOf(error))),
    );
    isActing = false;
  };
  const style = choice.isDangerous ? "action danger" : "action primary";
  const agree = textButton(choice.action, () => void act(), style);
  const cancel = cancelButton(text, () => {
    box.remove();
    opener.focus();
  });
  const attributes = { class: "confirm", role: "group", "aria-labelledby": question.id };
  const box = element("div", attributes, question, problem, agree, cancel);
  place.querySelector(":scope > .confirm")?.remove();
  place.append(box);
  cancel.focus({ preventScroll: true });
  box.scrollIntoView({ block: "nearest" });
}
