/** The form on which a visitor leaves a message for a person. It loads when it is first opened. */
import { Code } from "@connectrpc/connect";
import { addStyles, element } from "../browser/dom.js";
import type { Conversation } from "../chat/conversation.js";
import type { Draft, Drafts } from "../chat/drafts.js";
import { failureOf, hasCode } from "../chat/failure.js";
import type { Server } from "../chat/server.js";
import type { ChatWords } from "../i18n/chat-words.js";
import { type HandoffWords, loadHandoffWords } from "../i18n/handoff-words.js";
import type { Setup } from "../page/setup.js";
import { textButton } from "../ui/buttons.js";
import { icon } from "../ui/icons.js";
import { describeFailure } from "../ui/notice.js";
import { subheading } from "../ui/subheading.js";
import { HandoffSender } from "./sender.js";

const MESSAGE_LIMIT = 4000;

/** What the form needs from the panel. */
interface HandoffContext {
  setup: Setup;
  text: ChatWords;
  server: Server;
  conversation: Conversation;
  drafts: Drafts;
  /** Reads the words out to screen readers. */
  announce: (words: string) => void;
}

interface HandoffEvents {
  onSent: (conversationId: string) => void;
  onBack: () => void;
}

type Input = HTMLInputElement | HTMLTextAreaElement;

const styled = new WeakSet<ShadowRoot>();

export async function createHandoffForm(context: HandoffContext, events: HandoffEvents) {
  const { shadow, language } = context.setup;
  if (!styled.has(shadow)) addStyles(shadow, HANDOFF_STYLES);
  styled.add(shadow);
  const words = await loadHandoffWords(language);
  return new HandoffForm(context, words, events, await context.drafts.read());
}

export class HandoffForm {
  private readonly email = element("input", {
    ...{ type: "email", name: "email", autocomplete: "email", dir: "ltr", required: "" },
  });
  private readonly message = element("textarea", { name: "message", rows: "5", required: "" });
  private readonly agreed = element("input", { type: "checkbox", name: "transcript" });
  private readonly agreement: HTMLElement;
  private readonly goesAlong: HTMLElement;
  private readonly problem = element("p", { id: "handoff-problem", role: "alert" });
  private readonly form: HTMLFormElement;
  private readonly sender: HandoffSender;
  /** The question that prefilled the message. Another may replace it until the visitor edits it. */
  private suggested = "";
  private conversationId = "";

  constructor(
    private readonly context: HandoffContext,
    private readonly words: HandoffWords,
    private readonly events: HandoffEvents,
    { email = "", message = "" }: Draft,
  ) {
    const { text, server, conversation, drafts } = context;
    [this.email.value, this.message.value] = [email, message];
    this.sender = new HandoffSender(server);
    const meaning = element("span", {}, words.agree, element("small", {}, words.agreeMeans));
    this.agreement = element("label", { class: "agreement" }, this.agreed, meaning);
    this.goesAlong = element("span", {}, " ", words.goesAlong);
    const send = element("button", { class: "action primary" }, text.send);
    this.form = element(
      "form",
      { novalidate: "", "aria-labelledby": "handoff-title" },
      subheading(context, { id: "handoff-title" }, text.askForPerson),
      element("p", {}, words.intro),
      element("label", {}, words.email, this.email),
      element("label", {}, words.message, this.message),
      element("small", {}, words.ownerReads, this.goesAlong),
      this.agreement,
      this.problem,
      element("div", { class: "buttons" }, send, textButton(words.back, events.onBack)),
    );
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.form.hasAttribute("aria-busy") && this.check()) void this.send();
    });
    this.message.addEventListener("input", () => this.setDirection());
    this.form.addEventListener("input", () =>
      drafts.save({ email: this.email.value, message: this.message.value }),
    );
    conversation.subscribe({ identified: () => this.showWhatGoesAlong() });
  }

  showIn(place: HTMLElement, question = ""): void {
    if (this.message.value === this.suggested) this.message.value = this.suggested = question;
    this.setDirection();
    this.showWhatGoesAlong();
    place.append(this.form);
    (this.email.value ? this.message : this.email).focus();
  }

  private setDirection(): void {
    this.message.dir = this.message.value ? "auto" : this.context.setup.root.dir;
  }

  private showWhatGoesAlong(): void {
    const { id, isPrivate } = this.context.conversation;
    if (id !== this.conversationId) this.agreed.checked = false;
    this.conversationId = id;
    this.agreement.hidden = !id || !isPrivate;
    this.goesAlong.hidden = !id || Boolean(isPrivate);
  }

  /** Validates the form. The browser's own messages would be in the browser's language. */
  private check(): boolean {
    const { words, email, message } = this;
    const { text } = this.context;
    const number = (count: number) => count.toLocaleString(text.locale);
    const { length } = [...message.value.trim()];
    if (!email.validity.valid || !/@.+\./.test(email.value))
      this.showProblem(words.wrongEmail, email);
    else if (!length) this.showProblem(words.noMessage, message);
    else if (length <= MESSAGE_LIMIT) this.showProblem("");
    else this.showProblem(text.tooLong(number(length), number(MESSAGE_LIMIT)), message);
    return !this.problem.textContent;
  }

  private showProblem(problem: string, atFault?: Input): void {
    this.problem.textContent = problem;
    for (const input of [this.email, this.message]) {
      input.setAttribute("aria-invalid", String(input === atFault));
      input.setAttribute("aria-describedby", input === atFault ? this.problem.id : "");
    }
    atFault?.focus();
  }

  private async send(): Promise<void> {
    const { setup } = this.context;
    const { conversationId } = this;
    const email = this.email.value;
    this.form.setAttribute("aria-busy", "true");
    try {
      const handoffId = await this.sender.send({
        ...{ projectId: setup.tag.projectId, email, message: this.message.value.trim() },
        ...{ conversationId, isAgreed: this.agreed.checked },
      });
      this.events.onSent(conversationId);
      this.confirm(email);
      setup.emit("handoff", { handoffId });
    } catch (error) {
      // The form has checked all else that the server could refuse, so it must be the address.
      if (hasCode(error, Code.InvalidArgument) && failureOf(error).kind === "server")
        this.showProblem(this.words.wrongEmail, this.email);
      else this.showProblem(this.describe(error));
    } finally {
      this.form.removeAttribute("aria-busy");
    }
  }

  private describe(error: unknown): string {
    const { text } = this.context;
    const { tooMany, turnedOff } = this.words;
    if (hasCode(error, Code.FailedPrecondition)) return turnedOff;
    const failures = {
      ...text.failures,
      "rate-limited": tooMany,
      capped: tooMany,
      "address-capped": tooMany,
    };
    return describeFailure({ ...text, failures }, failureOf(error));
  }

  private confirm(email: string): void {
    const { words, context } = this;
    this.message.value = this.suggested = "";
    context.drafts.save({ email: "", message: "" });
    this.agreed.checked = false;
    const heading = subheading(context, { tabindex: "-1" }, words.sent);
    const back = textButton(words.back, this.events.onBack);
    const means = element("p", {}, words.sentMeans(email));
    this.form.replaceWith(element("div", { class: "sent" }, icon("check"), heading, means, back));
    if (heading.isConnected) heading.focus();
    else context.announce(words.sent);
  }
}
