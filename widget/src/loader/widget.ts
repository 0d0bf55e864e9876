import { fromHex, textOn, toCss } from "../browser/colors.js";
import { addStyles, element, svgIcon } from "../browser/dom.js";
import { StoredValue } from "../browser/storage.js";
import { chooseLanguage, type Language, LAUNCHER_TEXT } from "../i18n/languages.js";
import type { Assistant, PanelModule, Setup, Tag } from "../page/setup.js";
import { CHAT, DOWN, SEARCH } from "../ui/icon-paths.js";
import { fetchAppearance } from "./appearance.js";
import { keepPlaced, whenNearlyVisible } from "./placement.js";
import { watchSearchTriggers } from "./search-triggers.js";

type Use = (assistant: Assistant) => void;

/**
 * Draws the launcher, and loads the panel when it is first wanted.
 *
 * Its members are private by `#`, because the minifier shortens only such names.
 */
export class Widget {
  readonly #host = document.createElement("citewell-widget");
  readonly #problem = element("p", { class: "problem", role: "alert" });
  readonly #drawn: Promise<Omit<Setup, "identity">>;
  #identity: string | null = null;
  #loading?: Promise<Assistant>;
  #attempts = 0;
  readonly #floats: boolean;

  constructor(
    private readonly tag: Tag,
    private readonly signal: AbortSignal,
  ) {
    const shadow = this.#host.attachShadow({ mode: "open" });
    this.#host.dataset.mode = tag.mode;
    addStyles(shadow, LAUNCHER_STYLES);
    keepPlaced(this.#host, tag, signal);
    this.#floats = tag.mode === "floating" || tag.mode === "search";
    this.#drawn = this.#draw(shadow);
    watchSearchTriggers(tag, signal, () => this.search(), () => this.#preload());
    if (!this.#floats) whenNearlyVisible(this.#host, () => this.use(() => {}), signal);
    else if (new StoredValue("sessionStorage", tag.key, "open").value)
      this.use((it) => it.reopen());
  }

  /** Loads the panel if necessary, then calls `use`. Calls run in the order they were made. */
  use(use: Use): void {
    this.#load().then(use, () => this.#showProblem());
  }

  search(query?: string): void {
    this.use((assistant) => void assistant.search(query).catch(() => this.#showProblem()));
  }

  useIfLoaded(use: Use): void {
    if (this.#loading) this.use(use);
  }

  identify(token: string | null): void {
    this.#identity = token;
    this.useIfLoaded((assistant) => assistant.identify(token));
  }

  async #draw(shadow: ShadowRoot): Promise<Omit<Setup, "identity">> {
    const { tag, signal } = this;
    const appearance = await fetchAppearance(tag);
    const chosen = [tag.language, appearance.language, document.documentElement.lang];
    const language = chooseLanguage([...chosen, ...navigator.languages]);
    const root = element("div", {
      class: "widget",
      lang: language,
      dir: language === "ar" ? "rtl" : "ltr",
      "data-position": appearance.position ?? "",
    });
    const accent = fromHex(appearance.accent_color);
    root.style.setProperty("--accent", toCss(accent));
    root.style.setProperty("--on-accent", toCss(textOn(accent)));
    const launcher = this.#floats ? this.#createLauncher(LAUNCHER_TEXT[language]) : undefined;
    root.append(launcher ?? "", this.#problem);
    shadow.append(root);
    const emit: Setup["emit"] = (name, detail) =>
      dispatchEvent(new CustomEvent(`citewell:${name}`, { detail }));
    return { tag, appearance, language, shadow, root, launcher, signal, emit };
  }

  /** In search mode it opens the search, and still closes a chat that is open. */
  #createLauncher([chat, , search]: (typeof LAUNCHER_TEXT)[Language]): HTMLElement {
    const searches = this.tag.mode === "search";
    const launcher = element(
      "button",
      {
        class: searches && this.tag.searchButton ? "launcher replaced" : "launcher",
        "aria-label": searches ? search : chat,
        "aria-haspopup": "dialog",
        "aria-expanded": "false",
      },
      svgIcon(searches ? SEARCH : CHAT, "icon-chat"),
      svgIcon(DOWN, "icon-down"),
    );
    launcher.onpointerenter = launcher.onfocus = () => this.#preload();
    // While the panel is loading, a second click must open it too, and not close it.
    launcher.onclick = () => {
      const isOpen = launcher.getAttribute("aria-expanded") === "true";
      if (searches && !isOpen) return this.search();
      this.use((assistant) => (isOpen ? assistant.close() : assistant.open()));
    };
    return launcher;
  }

  async #showProblem(): Promise<void> {
    this.#problem.textContent = LAUNCHER_TEXT[(await this.#drawn).language][1];
  }

  #preload(): void {
    this.#load().catch(() => {});
  }

  #load(): Promise<Assistant> {
    return (this.#loading ??= this.#createAssistant(this.#identity).catch((error: unknown) => {
      this.#loading = undefined;
      throw error;
    }));
  }

  async #createAssistant(identity: string | null): Promise<Assistant> {
    const address = new URL(`static/${PANEL_FILE}`, this.tag.scriptUrl);
    // Browsers cache a failed import, so a retry needs another URL.
    if (this.#attempts++) address.search = String(this.#attempts);
    const panel = (await import(address.href)) as PanelModule;
    const setup = await this.#drawn;
    this.signal.throwIfAborted();
    this.#problem.textContent = "";
    return panel.createAssistant({ ...setup, identity });
  }
}
