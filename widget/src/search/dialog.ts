import type { SiteHit } from "@citewell/client/visitor_search_pb";
import { Code } from "@connectrpc/connect";
import { element, svgIcon } from "../browser/dom.js";
import { isComposing, keepKeysInside } from "../browser/keys.js";
import { failureOf, hasCode } from "../chat/failure.js";
import type { SearchWords } from "../i18n/search-words.js";
import { logAdvice } from "../page/owner-advice.js";
import type { Setup } from "../page/setup.js";
import { SEARCH } from "../ui/icon-paths.js";
import { icon } from "../ui/icons.js";
import { OptionList } from "./option-list.js";
import { askOption, group, pageGroups } from "./results.js";

const QUERY_LIMIT = 200;

interface Context {
  setup: Setup;
  words: SearchWords;
  find: (query: string) => Promise<SiteHit[]>;
  ask: (question: string) => void;
}

export class SearchDialog {
  private readonly dialog: HTMLDialogElement;
  private readonly input: HTMLInputElement;
  private readonly list: OptionList;
  private readonly status = element("p", { role: "status" });
  private readonly retry: HTMLElement;
  /** Searches are numbered, so that a late reply never replaces a newer one. */
  private sent = 0;
  private shown = 0;
  /** What Enter does once the results of all that was typed are there. */
  private whenCurrent?: () => void;
  private advice?: string;

  constructor(private readonly context: Context) {
    const { setup, words } = context;
    this.input = element("input", {
      ...{ role: "combobox", "aria-autocomplete": "list", "aria-label": words.search },
      ...{ placeholder: words.placeholder, maxlength: String(QUERY_LIMIT), enterkeyhint: "go" },
      ...{ autocomplete: "off", autocapitalize: "off", spellcheck: "false" },
    });
    this.list = new OptionList(this.input, words.results);
    this.retry = element("button", { class: "action" }, words.retry);
    const close = element("button", { class: "tool", "aria-label": words.close }, icon("close"));
    this.dialog = element(
      "dialog",
      { class: "search", "aria-label": words.search },
      element("div", { class: "search-box" }, svgIcon(SEARCH, ""), this.input, close),
      element("div", { class: "search-status" }, this.status, this.retry),
      this.list.element,
      keyHints(words),
    );
    keepKeysInside(this.dialog);
    close.onclick = () => this.dialog.close();
    this.dialog.onmousedown = ({ target }) => void (target === this.dialog && this.dialog.close());
    this.list.element.onclick = ({ target, ctrlKey, metaKey }) => {
      if ((target as Element).closest("a") && !ctrlKey && !metaKey) this.dialog.close();
    };
    this.retry.onclick = () => this.open();
    this.input.oninput = () => void this.search();
    this.input.onkeydown = (event) => this.onKey(event);
    setup.root.append(this.dialog);
    this.showHits("", []);
  }

  /** Opens with `query`, or else with the last one, selected so that typing replaces it. */
  open(query?: string): void {
    if (typeof query === "string") this.input.value = [...query].slice(0, QUERY_LIMIT).join("");
    // A dialog that was taken out of the page is open, but no longer modal.
    if (!this.dialog.matches(":modal")) {
      this.dialog.close();
      this.dialog.showModal();
    }
    this.input.focus();
    this.input.select();
    void this.search();
  }

  /** Forgets what was typed, for when another person signs in. */
  clear(): void {
    this.input.value = "";
    this.shown = ++this.sent;
    this.dialog.classList.remove("busy");
    this.showHits("", []);
  }

  private onKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "ArrowDown") this.list.move(1);
    else if (event.key === "ArrowUp") this.list.move(-1);
    else if (event.key === "Enter") {
      const choose = () => this.dialog.open && this.list.choose(event.ctrlKey || event.metaKey);
      if (this.shown === this.sent) choose();
      else this.whenCurrent = choose;
    } else return;
    event.preventDefault();
  }

  private async search(): Promise<void> {
    const [number, typed] = [++this.sent, this.input.value.trimStart()];
    this.whenCurrent = undefined;
    this.dialog.classList.add("busy");
    const show = await this.context.find(typed).then(
      (hits) => () => this.showHits(typed.trim(), hits),
      (error: unknown) => () => this.showFailure(typed.trim(), error),
    );
    if (number < this.shown) return;
    this.shown = number;
    show();
    if (number === this.sent) this.settle();
  }

  private settle(): void {
    this.dialog.classList.remove("busy");
    this.whenCurrent?.();
  }

  private showHits(query: string, hits: SiteHit[]): void {
    const { words } = this.context;
    const pages = pageGroups(hits, () => this.ask());
    if (hits.length) this.show(query, words.count(hits.length), pages);
    else this.show(query, query ? words.nothing(`\u2068${query}\u2069`) : words.hint);
  }

  private showFailure(query: string, error: unknown): void {
    const { setup, words } = this.context;
    const isOff = hasCode(error, Code.FailedPrecondition);
    const { kind, advice = isOff ? "Search needs visitor_search_enabled." : "" } = failureOf(error);
    if (advice && advice !== this.advice) logAdvice((this.advice = advice));
    if (kind === "identity") setup.emit("error", { reason: kind });
    if (isOff || kind === "misconfigured") return this.show(query, words.turnedOff);
    this.show(query, kind === "rate-limited" ? words.tooMany : words.failed);
    this.retry.hidden = false;
  }

  private show(query: string, status: string, pages: HTMLElement[] = []): void {
    const { words } = this.context;
    this.status.textContent = status;
    this.status.className = pages.length ? "unseen" : "";
    this.retry.hidden = true;
    const questions = query ? [askOption(words.ask, query, () => this.ask())] : this.starters();
    this.list.show([...pages, ...questions], Boolean(query));
  }

  private starters(): HTMLElement[] {
    const { setup, words } = this.context;
    const questions = setup.appearance.starter_questions ?? [];
    const options = questions.map((one) => askOption(one, "", () => this.ask(one)));
    return options.length ? [group(words.ask, [words.ask], ...options)] : [];
  }

  private ask(question = this.input.value.trim()): void {
    this.dialog.close();
    if (question) this.context.ask(question);
  }
}

function keyHints(words: SearchWords): HTMLElement {
  const hint = (keys: string[], meaning: string) =>
    element("span", {}, ...keys.map((key) => element("kbd", {}, key)), meaning);
  return element(
    "div",
    { class: "search-keys", "aria-hidden": "true" },
    hint(["↑", "↓"], words.toMove),
    hint(["Enter"], words.toOpen),
    hint(["Esc"], words.toClose),
  );
}
