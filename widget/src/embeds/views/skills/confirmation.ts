/** Asks the visitor whether a write may be sent. */
import { element } from "../../../dom.js";
import { icon } from "../../../view/icons.js";
import { type Decision, type Opened, Refusal } from "../contract.js";
import { titleOf } from "../naming.js";
import { createTrouble } from "../states.js";
import type { Words } from "../words/index.js";
import { createRequest } from "./request.js";

export function createConfirmation(words: Words, call: Opened, decision: Decision): HTMLElement[] {
  const request = createRequest(words, call);
  const time = decision.expireTime.toLocaleTimeString(words.locale, { timeStyle: "short" });
  const failure = element("p", { class: "form-error", role: "alert" });
  const decline = element("button", { type: "button", class: "action" }, words.calls.decline);
  const confirm = element("button", { type: "button", class: "action primary" }, words.calls.confirm);
  let isBusy = false;
  const setBusy = (busy: boolean) => {
    isBusy = busy;
    // Unlike a disabled button, a busy one keeps the focus.
    for (const control of [decline, confirm]) control.ariaDisabled = busy ? "true" : null;
  };
  const onClick = (choose: () => Promise<void>) => (click: MouseEvent) => {
    // The second half of a double click may land on the next write, which has moved up.
    if (isBusy || click.detail > 1) return;
    setBusy(true);
    failure.textContent = "";
    choose().catch((error: unknown) => {
      failure.textContent = error instanceof Refusal ? error.message : words.troubles.error;
      setBusy(false);
    });
  };
  decline.onclick = onClick(() => decision.decline());
  confirm.onclick = onClick(() => decision.confirm());

  const deadline = element("p", {}, words.calls.expires(time));
  // What cannot be shown cannot be confirmed.
  const buttons = element("div", {}, decline, request ? confirm : "");
  return [
    createHead(words, call),
    request ?? createTrouble(words, "unreadable"),
    failure,
    element("div", { class: "embed-decision" }, deadline, buttons),
  ];
}

function createHead(words: Words, call: Opened): HTMLElement {
  const title = element("b", {}, element("bdi", {}, titleOf(call, words)));
  const names = element(
    "div",
    { class: "embed-names", role: "alert" },
    element("p", {}, title),
    element("p", { class: "embed-call-status" }, words.calls.check),
  );
  const emblem = element("span", { class: "embed-emblem" }, icon("send"));
  return element("div", { class: "embed-call-head" }, emblem, names);
}
