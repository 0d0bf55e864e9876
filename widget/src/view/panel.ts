import { failureOf } from "../core/failure.js";
import { element } from "../dom.js";
import { lazy } from "../lazy.js";
import { tellOwner } from "../owner-advice.js";
import { createAnnouncer } from "./announcer.js";
import type { Attachments } from "./attachments.js";
import { iconButton } from "./buttons.js";
import { Composer } from "./composer.js";
import type { Context } from "./context.js";
import { icon } from "./icons.js";
import { createNotice } from "./notice.js";
import { Transcript } from "./transcript.js";

const loadHistory = lazy(() => import("./history.js"));

/** What the chat holds, whichever frame it stands in. */
export class Panel {
  readonly parts: HTMLElement[];
  readonly attachments: Attachments;
  private readonly announcer: HTMLElement;
  private readonly composer: Composer;
  private readonly transcript: Transcript;
  private readonly historyButton: HTMLElement;
  private history?: HTMLElement;

  constructor(
    private readonly context: Context,
    onClose?: () => void,
  ) {
    const { text, conversation } = context;
    this.composer = new Composer(context);
    this.attachments = this.composer.attachments;
    this.announcer = createAnnouncer(context);
    this.transcript = new Transcript(context, () => this.composer.focus());
    this.historyButton = iconButton("history", text.history, () => this.showHistory(!this.history));
    const compose = iconButton("compose", text.newConversation, () => this.choose(""));
    const close = onClose ? [iconButton("close", text.close, onClose)] : [];
    const header = this.createHeader(...this.createShareButton(), this.historyButton, compose, ...close);
    this.parts = [header, this.transcript.element, this.composer.element, this.announcer];
    // A question from the host's page must not be answered out of sight.
    conversation.subscribe({
      changed: ({ messageId }) => conversation.busy && !messageId && this.showHistory(false),
    });
  }

  /** Shows a stored conversation, or with an empty id a new one. */
  show(conversationId: string): void {
    const { text, conversation, keychain } = this.context;
    this.showHistory(false);
    keychain.expire();
    conversation.show(conversationId).catch((error: unknown) => {
      const failure = failureOf(error);
      if (failure.advice) tellOwner(failure.advice);
      const notice = createNotice(text, failure, () => this.choose(conversationId));
      this.transcript.element.append(notice);
    });
  }

  forgetDraft(): void {
    this.composer.clear();
    this.attachments.take();
  }

  announce(words: string): void {
    this.announcer.textContent = words;
  }

  /** For when its frame has appeared. */
  reveal(takesFocus: boolean): void {
    this.showHistory(false);
    this.transcript.scrollToLatest();
    if (takesFocus) this.composer.focus();
  }

  private choose(conversationId: string): void {
    this.show(conversationId);
    this.composer.focus();
  }

  private showHistory(isShown: boolean): void {
    const hadFocus = this.history?.matches(":focus-within");
    this.history?.remove();
    this.history = isShown ? element("div", { class: "history", tabindex: "-1" }) : undefined;
    if (this.history) {
      this.transcript.element.before(this.history);
      this.fillHistory(this.history);
    }
    this.transcript.element.hidden = this.composer.element.hidden = isShown;
    this.historyButton.setAttribute("aria-expanded", String(isShown));
    if (hadFocus) this.historyButton.focus();
  }

  private fillHistory(place: HTMLElement): void {
    const retry = () => {
      place.focus();
      place.replaceChildren();
      this.fillHistory(place);
    };
    loadHistory().then(
      ({ History }) =>
        place === this.history && new History(this.context, place, (id) => this.choose(id)),
      (error: unknown) => place.append(createNotice(this.context.text, failureOf(error), retry)),
    );
  }

  /** Shown once the conversation holds something, if the owner allows shares. */
  private createShareButton(): HTMLElement[] {
    const { text, setup, conversation, embeds } = this.context;
    if (!setup.appearance.visitor_shares_enabled) return [];
    const button = iconButton("share", text.share, () => {
      this.showHistory(false);
      void embeds.use(this.attachments.element, (loaded) => loaded.shareChat());
    });
    const offer = (hasContent: boolean) => (button.hidden = !hasContent || !conversation.chat?.keys);
    conversation.subscribe({
      replaced: (exchanges) => offer(exchanges.length > 0),
      changed: ({ messageId }) => messageId && offer(true),
    });
    return [button];
  }

  private createHeader(...buttons: HTMLElement[]): HTMLElement {
    const { name, text, setup } = this.context;
    const { subtitle, avatar_url: picture } = setup.appearance;
    const avatar = element("span", { class: "avatar" }, icon("chat"));
    if (picture) {
      const image = element("img", { alt: "", crossorigin: "anonymous" });
      image.onload = () => avatar.replaceChildren(image);
      image.src = setup.tag.apiUrl + picture;
    }
    const names = element(
      "div",
      { class: "names" },
      element(setup.tag.mode === "page" ? "h1" : "h2", {}, element("bdi", {}, name)),
      element("p", {}, element("bdi", {}, subtitle || text.subtitle)),
    );
    return element("div", { class: "header" }, avatar, names, ...buttons);
  }
}
