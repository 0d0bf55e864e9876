import type { Conversation } from "../core/conversation.js";
import { element } from "../dom.js";
import { LANGUAGE, text } from "../text.js";
import { icon } from "./icons.js";
import { Panel } from "./panel.js";

/** The launcher and the panel that it opens. */
export function createWidget(conversation: Conversation): HTMLElement {
  const launcher = element(
    "button",
    { class: "launcher", "aria-haspopup": "dialog" },
    icon("chat"),
    icon("down"),
  );
  const showState = (open: boolean) => {
    launcher.setAttribute("aria-expanded", String(open));
    launcher.setAttribute("aria-label", open ? text.close : text.open);
  };
  showState(false);

  const panel = new Panel(conversation, () => {
    showState(false);
    launcher.focus();
  });
  launcher.addEventListener("click", () => {
    if (panel.element.open) return panel.element.close();
    panel.open();
    showState(true);
  });

  conversation.subscribe(({ failure }) => {
    if (failure?.fix) console.error(`Citewell: ${failure.fix}`);
  });

  return element("div", { class: "widget", lang: LANGUAGE, dir: "ltr" }, launcher, panel.element);
}
