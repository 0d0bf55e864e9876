import type { Conversation } from "../core/conversation.js";
import { element } from "../dom.js";
import { text } from "../text.js";
import { createAnnouncer } from "./announcer.js";
import { Composer, isComposing } from "./composer.js";
import { icon } from "./icons.js";
import { Transcript } from "./transcript.js";

/** The same query as in `panel.css`. */
const FULL_SCREEN = "(max-width: 480px), (max-height: 480px)";

export class Panel {
  readonly element = element("dialog", { class: "panel", "aria-label": text.title });
  private readonly composer: Composer;

  constructor(conversation: Conversation, onClose: () => void) {
    this.composer = new Composer(conversation);
    const transcript = new Transcript(conversation, () => {
      this.composer.focus(); // The Retry button is about to go.
      void conversation.retry();
    });
    this.element.append(
      this.createHeader(),
      transcript.element,
      this.composer.element,
      createAnnouncer(conversation),
    );

    this.element.addEventListener("close", onClose);
    this.element.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !isComposing(event)) this.element.close();
    });
    // The host sees no input field behind the shadow root, and would take typing for shortcuts.
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.element.addEventListener(type, (event) => event.stopPropagation());
    }
    for (const type of ["resize", "scroll"]) {
      visualViewport?.addEventListener(type, () => this.fitVisibleArea());
    }
  }

  open(): void {
    this.fitVisibleArea();
    // A panel that covers the page must also keep focus from wandering behind it.
    if (matchMedia(FULL_SCREEN).matches) this.element.showModal();
    else this.element.show();
    this.composer.focus();
  }

  /** A phone's keyboard shrinks the visual viewport only, which CSS units do not follow. */
  private fitVisibleArea(): void {
    if (visualViewport?.scale !== 1) return;
    this.element.style.setProperty("--visible-top", `${visualViewport.offsetTop}px`);
    this.element.style.setProperty("--visible-height", `${visualViewport.height}px`);
  }

  private createHeader(): HTMLElement {
    const close = element("button", { class: "close", "aria-label": text.close }, icon("close"));
    close.addEventListener("click", () => this.element.close());
    const names = element(
      "div",
      { class: "names" },
      element("h2", {}, text.title),
      element("p", {}, text.subtitle),
    );
    const avatar = element("span", { class: "avatar" }, icon("chat"));
    return element("div", { class: "header" }, avatar, names, close);
  }
}
