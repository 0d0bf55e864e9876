import { element } from "../browser/dom.js";
import { isComposing } from "../browser/keys.js";
import { MESSAGE_LIMIT } from "../chat/conversation.js";
import { type Exchange, hasEnded } from "../chat/exchange.js";
import { isShareLink } from "../chat/share-links.js";
import { iconButton } from "../ui/buttons.js";
import { Attachments } from "./attachments.js";
import type { PanelContext } from "./context.js";
import { createHostsNotice, createPrivacyBadge } from "./privacy.js";

/** Send and Stop take each other's place, so the second half of a double click would hit the other. */
const DOUBLE_CLICK_MS = 500;

/** The input, with its attachments and its Send and Stop buttons. */
export class Composer {
  readonly element = element("div", { class: "composer" });
  readonly attachments: Attachments;
  private readonly warning = element("p", { id: "too-long", class: "warning", "aria-live": "polite" });
  private readonly hint = element("p", { class: "hint", "aria-live": "polite" });
  private readonly input: HTMLTextAreaElement;
  private readonly send: HTMLButtonElement;
  private readonly stop: HTMLButtonElement;
  private lastClick?: { button: HTMLElement; time: number };
  /** Whether the visitor pressed Enter during a reply. The question stays in the input meanwhile. */
  private isWaiting = false;
  private latest?: Exchange;
  private saved = "";

  constructor(private readonly context: PanelContext) {
    const { text, conversation } = context;
    this.input = element("textarea", {
      name: "question",
      rows: "1",
      enterkeyhint: "send",
      placeholder: text.placeholder,
      "aria-label": text.inputLabel,
      "aria-describedby": this.warning.id,
    });
    this.send = iconButton("send", text.send, () => this.isMeant(this.send) && this.submit());
    this.stop = iconButton("stop", text.stop, () => this.isMeant(this.stop) && conversation.stop());
    this.attachments = new Attachments(context, this);
    const controls = [this.attachments.button ?? "", this.input, this.send, this.stop];
    const field = element("div", { class: "field" }, ...controls);
    const privacy = [createHostsNotice(context), createPrivacyBadge(context)];
    this.element.append(this.attachments.element, this.warning, this.hint, field, ...privacy);
    this.input.addEventListener("input", () => {
      this.setWaiting(false);
      this.save();
      this.showDraft();
    });
    this.input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
      event.preventDefault();
      this.submit();
    });
    conversation.subscribe({
      changed: (exchange) => this.follow(exchange),
      identified: () => this.save(),
      replaced: () => {
        this.latest = undefined;
        this.save();
        this.setWaiting(false);
        this.showButtons();
      },
    });
    this.showDraft();
    void this.restore();
  }

  /** Brings back the question that was typed on the last page, unless another has been begun. */
  async restore(): Promise<void> {
    const { question } = await this.context.drafts.read();
    if (!question || this.input.value || this.latest) return;
    this.input.value = this.saved = question;
    this.showDraft();
  }

  focus(): void {
    this.input.focus({ preventScroll: true });
  }

  clear(): void {
    this.input.value = "";
    this.latest = undefined;
    this.setWaiting(false);
    this.save();
    this.showDraft();
  }

  private submit(): void {
    const { conversation } = this.context;
    if (this.send.disabled) return;
    if (conversation.busy) return this.setWaiting(true);
    this.focus();
    this.ask();
  }

  /** Saves what is typed, after any question that the server has not received. */
  private save(): void {
    const { latest } = this;
    const isUnsent = latest && !latest.messageId && latest.failure?.kind !== "stopped";
    // Reading a share by its pasted link must leave nothing in the browser.
    const isLink = isShareLink(this.input.value.trim(), this.context.setup.tag.apiUrl);
    const question = [isUnsent && latest.question, !isLink && this.input.value].filter(Boolean).join("\n");
    if (question !== this.saved) this.context.drafts.save({ question });
    this.saved = question;
  }

  private ask(): void {
    const question = this.input.value.trim();
    this.clear();
    this.context.ask(question, () => this.attachments.take());
  }

  /** Notes a click. False if it follows one on the other button too closely to be meant. */
  private isMeant(button: HTMLElement): boolean {
    const [last, time] = [this.lastClick, performance.now()];
    if (last && last.button !== button && time - last.time < DOUBLE_CLICK_MS) return false;
    this.lastClick = { button, time };
    return true;
  }

  private setWaiting(isWaiting: boolean): void {
    this.isWaiting = isWaiting;
    this.hint.textContent = isWaiting ? this.context.text.sendsNext : "";
  }

  /** Sends a waiting question once the reply ends, unless it failed and needs its Retry button. */
  private follow(exchange: Exchange): void {
    this.latest = exchange;
    this.save();
    this.showButtons();
    if (!this.isWaiting || !hasEnded(exchange)) return;
    this.setWaiting(false);
    const { failure } = exchange;
    if (!this.send.disabled && (!failure || failure.kind === "stopped")) this.ask();
  }

  showDraft(): void {
    const { input, context } = this;
    const number = (count: number) => count.toLocaleString(context.text.locale);
    // The server counts code points. `maxlength` counts UTF-16 units, and cuts a paste in silence.
    const { length } = [...input.value.trim()];
    const tooLong = length > MESSAGE_LIMIT;
    this.send.disabled = length === 0 || tooLong || this.attachments.isUploading;
    this.warning.textContent = tooLong
      ? context.text.tooLong(number(length), number(MESSAGE_LIMIT))
      : "";
    input.setAttribute("aria-invalid", String(tooLong));
    // With no text to go by, `auto` would put an Arabic placeholder on the left.
    input.dir = input.value ? "auto" : context.setup.root.dir;
    input.style.height = "auto";
    // A closed panel has no layout to measure.
    if (input.value && input.scrollHeight) input.style.height = `${input.scrollHeight}px`;
  }

  private showButtons(): void {
    const { busy } = this.context.conversation;
    if (!busy && this.stop.matches(":focus")) this.focus();
    this.send.hidden = busy;
    this.stop.hidden = !busy;
  }
}
