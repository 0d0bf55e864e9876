import { type Conversation, hasEnded } from "../core/conversation.js";
import { element } from "../dom.js";
import { renderMarkdown } from "../markdown/render.js";
import { text } from "../text.js";
import { describeFailure } from "./notice.js";

/** The widget's only live region for replies. It speaks each one once, when it has ended. */
export function createAnnouncer(conversation: Conversation): HTMLElement {
  const region = element("div", { class: "announcer unseen", role: "status" });
  conversation.subscribe((exchange) => {
    if (!hasEnded(exchange)) region.textContent = "";
    else if (exchange.failure) region.textContent = describeFailure(exchange.failure);
    else region.textContent = spoken(exchange.text);
  });
  return region;
}

function spoken(markdown: string): string {
  const marker = (number: number) => new Text(`(${text.source(number)})`);
  const rendered = element("div", {}, ...renderMarkdown(markdown, marker));
  for (const block of rendered.querySelectorAll("p, li, th, td, pre, br")) block.after(" ");
  return rendered.textContent.trim();
}
