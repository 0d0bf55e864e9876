import { element } from "../browser/dom.js";
import { icon } from "../ui/icons.js";
import type { PanelContext } from "./context.js";
import type { Turn } from "./turn.js";

/** Draws a note wherever in the transcript the visitor left a message for a person. */
export function placeHandoffNotes(context: PanelContext, transcript: HTMLElement, turns: Turn[]) {
  const { text, conversation, handoffs } = context;
  for (const note of transcript.querySelectorAll(".handoff-note")) note.remove();
  if (conversation.isLoading) return;
  for (const { after, time } of handoffs.of(conversation.id).reverse()) {
    const turn = turns.findLast(({ exchange }) => exchange.messageId && exchange.messageId <= after);
    if (!turn && conversation.hasEarlier) continue;
    const when = new Date(time).toLocaleString(text.locale, { dateStyle: "medium", timeStyle: "short" });
    const words = element("span", {}, text.handedOff, element("small", {}, when));
    const note = element("p", { class: "handoff-note" }, icon("check"), words);
    (turn?.element ?? transcript.firstElementChild)?.after(note);
  }
}
