import { element } from "../browser/dom.js";
import { lazy } from "../browser/lazy.js";
import { failureOf } from "../chat/failure.js";
import type { HandoffForm } from "../handoff/form.js";
import { logAdvice } from "../page/owner-advice.js";
import { iconButton } from "../ui/buttons.js";
import { icon } from "../ui/icons.js";
import { createNotice } from "../ui/notice.js";
import { createAnnouncer } from "./announcer.js";
import type { Attachments } from "./attachments.js";
import { Composer } from "./composer.js";
import type { PanelContext } from "./context.js";
import { Transcript } from "./transcript.js";

const loadHistory = lazy(() => import("../history/history.js"));
const loadHandoff = lazy(() => import("../handoff/form.js"));

type Screen = "history" | "handoff";
/** Loads a screen into its element, unless that has been removed meanwhile. */
type Fill = (place: HTMLElement) => Promise<void>;

/** The chat's header, transcript and composer, in either frame. */
export class Panel {
  readonly parts: HTMLElement[];
  readonly attachments: Attachments;
  private readonly announcer: HTMLElement;
  private readonly composer: Composer;
  private readonly transcript: Transcript;
  private readonly openers: Record<Screen, HTMLElement>;
  private covering?: { screen: Screen; place: HTMLElement };
  /** The form is kept while it is hidden, so that what was typed is not lost. */
  private handoff?: HandoffForm;

  constructor(
    private readonly context: PanelContext,
    onClose?: () => void,
  ) {
    const { text, setup, conversation } = context;
    this.composer = new Composer(context);
    this.attachments = this.composer.attachments;
    this.announcer = createAnnouncer(context);
    this.transcript = new Transcript(context, () => this.composer.focus());
    const toggle = (screen: Screen, show: () => void) => () =>
      this.covering?.screen === screen ? this.cover() : show();
    const { handoff, history } = (this.openers = {
      handoff: iconButton("person", text.askForPerson, toggle("handoff", () => this.showHandoff())),
      history: iconButton("history", text.history, toggle("history", () => this.showHistory())),
    });
    const openers = setup.appearance.handoff_enabled ? [handoff, history] : [history];
    const compose = iconButton("compose", text.newConversation, () => {
      this.beginAnew();
      this.composer.focus();
    });
    const close = onClose ? [iconButton("close", text.close, onClose)] : [];
    const header = this.createHeader(...this.createShareButton(), ...openers, compose, ...close);
    this.parts = [header, this.transcript.element, this.composer.element, this.announcer];
    let isNew = false;
    conversation.subscribe({
      identified() {
        if (isNew && conversation.chat) context.handoffs.adopt(conversation.id);
        isNew = !conversation.id;
      },
      // A question from the host's page must not be answered out of sight.
      changed: ({ messageId }) => conversation.busy && !messageId && this.cover(),
    });
  }

  /** Shows a stored conversation, or with an empty id a new one. */
  show(conversationId: string): void {
    const { text, conversation, keychain } = this.context;
    this.cover();
    keychain.expire();
    conversation.show(conversationId).catch((error: unknown) => {
      const failure = failureOf(error);
      if (failure.advice) logAdvice(failure.advice);
      const notice = createNotice(text, failure, () => this.choose(conversationId));
      this.transcript.showProblem(notice);
    });
  }

  beginAnew(): void {
    this.context.handoffs.forget("");
    this.show("");
  }

  /** Finds out why the launcher got no settings, so that a wrong key shows before any question. */
  async checkSetup(): Promise<void> {
    const { project, setup } = this.context;
    const failure = await project.id().then(() => undefined, failureOf);
    if (failure?.kind !== "misconfigured") return;
    this.transcript.refuse(failure);
    if (setup.tag.mode === "page") this.composer.element.remove();
  }

  showHandoff(question?: string): void {
    this.cover("handoff", async (place) => {
      const { createHandoffForm } = await loadHandoff();
      // The person may have changed while the message was on its way.
      const onSent = (conversationId: string) => {
        if (this.handoff === form) this.transcript.noteHandoff(conversationId);
      };
      const events = { onSent, onBack: () => this.reveal(true) };
      const form: HandoffForm = this.handoff ?? (await createHandoffForm(this.context, events));
      if (place.parentNode) (this.handoff = form).showIn(place, question);
    });
  }

  /** Drops what the last person typed, and brings back what the new one typed on another page. */
  forgetDraft(): void {
    this.handoff = undefined;
    this.composer.clear();
    this.attachments.take();
    this.context.drafts.reset();
    void this.composer.restore();
  }

  announce(words: string): void {
    this.announcer.textContent = words;
  }

  /** Shows the latest reply. Call it once the frame is visible. */
  reveal(takesFocus: boolean): void {
    this.cover();
    this.composer.showDraft();
    this.transcript.scrollToLatest();
    if (takesFocus) this.composer.focus();
  }

  private choose(conversationId: string): void {
    this.show(conversationId);
    this.composer.focus();
  }

  /** Puts a screen in the conversation's place or, given none, brings the conversation back. */
  private cover(screen?: Screen, fill?: Fill): void {
    const opener = this.covering?.place.matches(":focus-within") && this.covering.screen;
    this.covering?.place.remove();
    this.covering = undefined;
    if (screen && fill) {
      const place = element("div", { class: `cover ${screen}`, tabindex: "-1" });
      this.covering = { screen, place };
      this.transcript.element.before(place);
      this.fill(place, fill);
    }
    this.transcript.element.hidden = this.composer.element.hidden = Boolean(screen);
    for (const [its, button] of Object.entries(this.openers))
      button.setAttribute("aria-expanded", String(its === screen));
    if (opener) this.openers[opener].focus();
  }

  private fill(place: HTMLElement, fill: Fill): void {
    const retry = () => {
      place.focus();
      place.replaceChildren();
      this.fill(place, fill);
    };
    fill(place).catch((error: unknown) =>
      place.append(createNotice(this.context.text, failureOf(error), retry)),
    );
  }

  private showHistory(): void {
    this.cover("history", async (place) => {
      const { showHistory } = await loadHistory();
      await showHistory(this.context, place, (id) => this.choose(id));
    });
  }

  /** Builds the Share button if the owner allows shares. It is hidden in an empty conversation. */
  private createShareButton(): HTMLElement[] {
    const { text, setup, conversation, embeds } = this.context;
    if (!setup.appearance.visitor_shares_enabled) return [];
    const button = iconButton("share", text.share, () => {
      this.cover();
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
