import { type Child, element } from "../../../dom.js";
import { icon } from "../../../view/icons.js";
import type { Context, Intent } from "../context.js";
import type { Opened } from "../contract.js";
import { button, tool } from "../controls.js";
import { createTitle, focusOpener } from "../dialog.js";
import { embedIcon } from "../icons.js";
import { createDetails, createEmblem, hasVersions, kindOf, titleOf } from "../naming.js";
import { createLoading, loadInto } from "../states.js";
import { loadEditor, loadHistory, VIEWS } from "./loading.js";
import type { Screen } from "./screen.js";

interface Step {
  onBack?: () => void;
  tools?: Child[];
  load: (context: Context) => Promise<Screen>;
  onShown?: (screen: Screen) => void;
}

/** The frame of a full view, and the way from it to a child, the history or the editor and back. */
export class FullView {
  readonly element = element("div", { class: "embed-full" });
  private readonly title = createTitle();
  /** The parents through which the embed on show was reached. */
  private readonly trail: Opened[] = [];
  private step?: AbortController;

  constructor(
    embed: Opened,
    private readonly context: Omit<Context, "open">,
    private readonly close?: () => void,
    intent?: Intent,
  ) {
    context.signal.addEventListener("abort", () => this.step?.abort(), { once: true });
    if (!context.signal.aborted) this.enter(embed, intent);
  }

  private enter(embed: Opened, intent?: Intent): void {
    const { drafts, library } = this.context;
    if (drafts.has(embed.id) && library.versions?.save) this.showEditor(embed);
    else this.show(embed, ({ intents }) => intent && intents?.[intent]?.());
  }

  private show(embed: Opened, onShown?: Step["onShown"]): void {
    const parent = this.trail.at(-1);
    const backTo = (target: Opened) => () => {
      this.trail.pop();
      this.show(target, () => focusOpener(this.element, embed.id));
    };
    this.draw(embed, {
      onBack: parent && backTo(parent),
      tools: this.createTools(embed),
      load: async (context) => {
        const view = await VIEWS[kindOf(embed)]();
        context.signal.throwIfAborted();
        const screen = await view(embed, context);
        return { ...screen, actions: [...(screen.actions ?? []), this.createAsk(embed)] };
      },
      onShown,
    });
  }

  private showHistory(embed: Opened): void {
    let latest = embed;
    const note = (event: Event) => (latest = (event as CustomEvent<Opened>).detail);
    this.draw(embed, {
      onBack: () => this.show(latest),
      load: async (context) => {
        context.saves.addEventListener(embed.id, note, { signal: context.signal });
        const { historyScreen } = await loadHistory();
        return historyScreen(embed, context, (saved) => this.show(saved));
      },
    });
  }

  private showEditor(embed: Opened): void {
    this.draw(embed, {
      load: async (context) => {
        const { editorScreen } = await loadEditor();
        return editorScreen(embed, context, (latest) => this.show(latest));
      },
      onShown: () => this.element.querySelector<HTMLElement>("textarea, input")?.focus(),
    });
  }

  private createTools(embed: Opened): Child[] {
    const { words, library } = this.context;
    const versions = hasVersions(embed) ? library.versions : undefined;
    // A search's title and query are the visitor's question.
    const mayShare = library.share && embed.type !== "app_skill_use";
    return [
      versions?.save ? tool(embedIcon("edit"), words.edit, () => this.showEditor(embed)) : "",
      versions ? tool(icon("history"), words.history, () => this.showHistory(embed)) : "",
      mayShare ? tool(embedIcon("share"), words.share, () => library.share?.(embed)) : "",
    ];
  }

  private createAsk(embed: Opened): Child {
    const { words, library } = this.context;
    const ask = () => {
      // First, because nothing behind a modal dialog can take the focus.
      this.close?.();
      library.askAbout?.(embed);
    };
    return library.askAbout ? button("action primary", ask, icon("chat"), words.askAbout) : "";
  }

  private draw(embed: Opened, step: Step): void {
    const isFirst = !this.step;
    this.step?.abort();
    this.step = new AbortController();
    const open = (child: Opened, intent?: Intent) => {
      this.trail.push(embed);
      this.enter(child, intent);
    };
    const context = { ...this.context, signal: this.step.signal, open };
    // It scrolls, so the keyboard must be able to reach it.
    const scrolling = { tabindex: "0", role: "group", "aria-labelledby": this.title.id };
    const body = element(
      "div",
      { class: "embed-body", ...scrolling },
      createLoading(context.words),
    );
    this.element.dataset.kind = kindOf(embed);
    this.element.replaceChildren(this.createHeader(embed, step), body);
    if (!isFirst) this.title.focus();
    const show = (screen: Screen) => {
      const { content, aside, actions = [], isFlush = false } = screen;
      body.classList.toggle("embed-flush", isFlush);
      body.replaceChildren(...content);
      if (actions.some(Boolean)) body.after(element("div", { class: "embed-footer" }, ...actions));
      if (aside) body.after(aside);
      step.onShown?.(screen);
    };
    loadInto(body, context, () => step.load(context), show);
  }

  private createHeader(embed: Opened, { onBack, tools = [] }: Step): HTMLElement {
    const { words } = this.context;
    this.title.replaceChildren(element("bdi", {}, titleOf(embed, words)));
    return element(
      "div",
      { class: "embed-header" },
      onBack ? tool(embedIcon("back"), words.back, onBack) : createEmblem(embed, words),
      element("div", { class: "embed-names" }, this.title, createDetails(embed, this.context)),
      ...tools,
      this.close ? tool(icon("close"), words.close, this.close) : "",
    );
  }
}
