/** How embeds look. Cards load with this file, and each full view when it is first opened. */
import { addStyles } from "../../dom.js";
import type { Language } from "../../loader/language.js";
import { createCard } from "./cards/card.js";
import { createCards } from "./cards/chosen.js";
import type { Context, Intent, Shared } from "./context.js";
import type { Library, Opened, Views } from "./contract.js";
import { closeDialogs, openFormDialog, openViewDialog } from "./dialog.js";
import { FullView } from "./full/frame.js";
import { createCallViews } from "./skills/states.js";
import { createPlaceholder, createTrouble } from "./states.js";
import { loadWords } from "./words/index.js";

export async function createViews(
  shadow: ShadowRoot,
  container: HTMLElement,
  language: Language,
): Promise<Views> {
  const words = await loadWords(language);
  const shared: Shared = { words, saves: new EventTarget(), drafts: new Map() };
  addStyles(shadow, EMBED_STYLES);

  const open = (embed: Opened, library: Library, intent?: Intent) =>
    openViewDialog(container, (signal, close) => {
      return new FullView(embed, { ...shared, library, signal }, close, intent).element;
    });
  const context = (library: Library, signal: AbortSignal): Context => ({
    ...{ ...shared, library, signal },
    open: (embed, intent) => open(embed, library, intent),
  });

  return {
    cards: (embed, library, signal) => createCards(embed, context(library, signal)),
    card: (embed, library, signal) => createCard(embed, context(library, signal)),
    placeholder: (cancel) => createPlaceholder(words, cancel),
    calls: createCallViews(words),
    trouble: (trouble, retry) => createTrouble(words, trouble, retry),
    open,
    full: (embed, library, signal) => new FullView(embed, { ...shared, library, signal }).element,
    dialog: (title, ...content) => openFormDialog(container, words, title, content),
    reset() {
      closeDialogs(container);
      shared.drafts.clear();
    },
  };
}
