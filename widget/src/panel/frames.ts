/** The panel's two frames: floating over the page, or inline in one of its elements. */
import { element } from "../browser/dom.js";
import { isComposing, keepKeysInside } from "../browser/keys.js";
import { StoredValue } from "../browser/storage.js";
import { LAUNCHER_TEXT } from "../i18n/languages.js";
import { cancelConfirmation } from "../ui/confirmation.js";
import type { PanelContext } from "./context.js";
import type { Panel } from "./panel.js";

/** The same query as in `panel.css`. */
const FULL_SCREEN = "(max-width: 480px), (max-height: 480px)";

export class FloatingFrame {
  private readonly dialog: HTMLDialogElement;
  private readonly fullScreen = matchMedia(FULL_SCREEN);
  private readonly wasOpen: StoredValue;
  private opener?: Element | null;
  isOpen = false;

  constructor(
    private readonly context: PanelContext,
    private readonly panel: Panel,
    private readonly launcher: HTMLElement,
  ) {
    const { shadow, signal, tag } = context.setup;
    this.wasOpen = new StoredValue("sessionStorage", tag.key, "open");
    this.dialog = mount(context, element("dialog", { class: "panel floating" }, ...panel.parts));
    // A phone's back gesture closes a modal dialog by itself.
    this.dialog.addEventListener("close", () => this.dialog.open || this.close());
    for (const part of [this.dialog, launcher])
      part.addEventListener("keydown", (event) => {
        if (event.key === "Escape" && !isComposing(event)) this.close();
      });
    // A dialog that was taken out of the page is no longer modal.
    shadow.host.addEventListener("placed", () => {
      if (this.isOpen && this.fullScreen.matches) this.refit();
    });
    for (const type of ["resize", "scroll"])
      visualViewport?.addEventListener(type, () => this.fitVisibleArea(), { signal });
    this.fullScreen.addEventListener("change", () => this.isOpen && this.refit(), { signal });
  }

  open(): void {
    if (!this.isOpen) {
      this.opener = document.activeElement;
      this.present();
      this.setOpen(true);
    }
    this.panel.reveal(true);
  }

  reopen(): void {
    // On a phone it would cover the page that the visitor has just asked for.
    if (this.isOpen || this.fullScreen.matches) return;
    this.dialog.open = true;
    this.dialog.classList.add("still");
    this.setOpen(true);
    this.panel.reveal(false);
  }

  close(): void {
    if (!this.isOpen) return;
    const { host } = this.context.setup.shadow;
    const isOurs = (node?: Element | null) => !node || node === host || node === document.body;
    const hadFocus = isOurs(document.activeElement);
    this.dialog.close();
    this.dialog.classList.remove("still");
    const opener = this.opener?.isConnected && !isOurs(this.opener) ? this.opener : this.launcher;
    if (hadFocus) (opener as HTMLElement).focus({ preventScroll: true });
    this.setOpen(false);
  }

  private setOpen(isOpen: boolean): void {
    this.isOpen = isOpen;
    this.wasOpen.value = isOpen ? "1" : "";
    this.launcher.setAttribute("aria-expanded", String(isOpen));
    const { setup, text } = this.context;
    if (setup.tag.mode === "search")
      this.launcher.setAttribute("aria-label", isOpen ? text.close : LAUNCHER_TEXT[setup.language][2]);
    setup.emit(isOpen ? "open" : "close", null);
  }

  /** Shows the dialog. It is modal at full screen, so that the focus cannot move behind it. */
  private present(): void {
    this.fitVisibleArea();
    if (!this.dialog.isConnected) this.dialog.open = true;
    else if (this.fullScreen.matches) this.dialog.showModal();
    else this.dialog.show();
  }

  private refit(): void {
    const focused = this.context.setup.shadow.activeElement as HTMLElement | null;
    this.dialog.close();
    this.present();
    focused?.focus({ preventScroll: true });
  }

  /**
   * Fits the panel to the visual viewport, which a phone's keyboard shrinks and CSS units ignore.
   */
  private fitVisibleArea(): void {
    if (visualViewport?.scale !== 1) return;
    this.dialog.style.setProperty("--visible-top", `${visualViewport.offsetTop}px`);
    this.dialog.style.setProperty("--visible-height", `${visualViewport.height}px`);
  }
}

/** The frame inside the page. It is always shown, so opening it only scrolls to it. */
export class InlineFrame {
  readonly isOpen = false;
  private readonly section: HTMLElement;

  constructor(
    context: PanelContext,
    private readonly panel: Panel,
  ) {
    const { tag, language } = context.setup;
    const section = element("section", { class: `panel embedded ${tag.mode}` }, ...panel.parts);
    this.section = mount(context, section);
    if (tag.mode === "page") {
      document.title = context.name;
      document.documentElement.lang = language;
    }
  }

  open(): void {
    this.section.scrollIntoView({ block: "nearest" });
    this.panel.reveal(true);
  }

  reopen(): void {}

  close(): void {}
}

function mount<Frame extends HTMLElement>({ name, setup }: PanelContext, frame: Frame): Frame {
  frame.setAttribute("aria-label", name);
  keepKeysInside(frame);
  frame.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || isComposing(event) || !cancelConfirmation(frame)) return;
    event.preventDefault(); // Or the browser would close a modal dialog.
    event.stopImmediatePropagation();
  });
  setup.root.append(frame);
  return frame;
}
