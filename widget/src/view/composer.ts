import { type Conversation, MESSAGE_LIMIT } from "../core/conversation.js";
import { element } from "../dom.js";
import { text } from "../text.js";
import { icon } from "./icons.js";

/** Safari ends a composition before the key that ended it arrives, marked only by this code. */
const IME_KEY_CODE = 229;

export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

/** The input, with its Send and Stop buttons. */
export class Composer {
  readonly element = element("div", { class: "composer" });
  private readonly input = element("textarea", {
    name: "question",
    rows: "1",
    dir: "auto",
    enterkeyhint: "send",
    placeholder: text.placeholder,
    "aria-label": text.inputLabel,
    "aria-describedby": "too-long",
  });
  private readonly send = element(
    "button",
    { class: "send", "aria-label": text.send },
    icon("send"),
  );
  private readonly stop = element(
    "button",
    { class: "stop", "aria-label": text.stop },
    icon("stop"),
  );
  private readonly warning = element("p", {
    id: "too-long",
    class: "warning",
    "aria-live": "polite",
  });

  constructor(private readonly conversation: Conversation) {
    this.element.append(
      this.warning,
      element("div", { class: "field" }, this.input, this.send, this.stop),
    );
    this.input.addEventListener("input", () => this.showDraft());
    this.input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
      event.preventDefault();
      this.submit();
    });
    this.send.addEventListener("click", () => this.submit());
    this.stop.addEventListener("click", () => conversation.stop());
    conversation.subscribe(() => this.showButtons());
    this.send.disabled = true;
    this.showButtons();
  }

  focus(): void {
    this.input.focus({ preventScroll: true });
  }

  private submit(): void {
    if (this.send.disabled || this.conversation.busy) return;
    const question = this.input.value.trim();
    this.input.value = "";
    this.focus();
    this.showDraft();
    void this.conversation.ask(question);
  }

  private showDraft(): void {
    // The server counts code points. `maxlength` counts UTF-16 units, and cuts a paste in silence.
    const { length } = [...this.input.value.trim()];
    const tooLong = length > MESSAGE_LIMIT;
    this.send.disabled = length === 0 || tooLong;
    this.warning.textContent = tooLong ? text.tooLong(length, MESSAGE_LIMIT) : "";
    this.input.setAttribute("aria-invalid", String(tooLong));
    this.input.style.height = "auto";
    this.input.style.height = `${this.input.scrollHeight}px`;
  }

  private showButtons(): void {
    const { busy } = this.conversation;
    if (!busy && this.stop.matches(":focus")) this.focus();
    this.send.hidden = busy;
    this.stop.hidden = !busy;
  }
}
