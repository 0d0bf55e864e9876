/** Draws a share that has been decrypted: a conversation, or one embed in full. */
import { Outcome, Role } from "@citewell/client/conversation_pb";
import type { SharedContent } from "@citewell/client/share_pb";
import { element } from "../browser/dom.js";
import { formatTime } from "../embed-ui/formats.js";
import { showsNothing } from "../embeds/calls.js";
import type { Views } from "../embeds/types.js";
import type { ActionWords } from "../i18n/action-words.js";
import type { ChatWords } from "../i18n/chat-words.js";
import { renderMarkdown } from "../markdown/render.js";
import { Citations, removeMarkers } from "../ui/citations.js";
import { label } from "../ui/icons.js";
import { outcomeLabel, outcomeName } from "../ui/outcomes.js";
import { createSuggestions } from "../ui/suggestions.js";
import { markSentences } from "../ui/unsupported.js";
import type { DecryptedShare, SharedMessage } from "./content.js";

export interface ShareUi {
  words: ActionWords;
  text: ChatWords;
  views: Views;
}

export function drawShared(
  look: ShareUi,
  shared: DecryptedShare,
  expireTime: SharedContent["expireTime"],
  signal: AbortSignal,
): HTMLElement[] {
  const { words, views } = look;
  const until = expireTime ? words.until(formatTime(words, expireTime)) : "";
  const origin = element(
    "p",
    { class: "shared-origin" },
    words.sharedByVisitor,
    element("small", {}, until),
  );
  if (shared.messages.length > 0) {
    const messages = shared.messages.flatMap((message) =>
      drawMessage(look, shared, message, signal),
    );
    return [origin, element("div", { class: "transcript" }, ...messages)];
  }
  const [embed] = shared.embeds.values();
  if (!embed) return [origin, views.trouble(shared.embeds.size > 0 ? "unreadable" : "gone")];
  return [origin, views.full(embed, shared.library, signal)];
}

function drawMessage(
  look: ShareUi,
  shared: DecryptedShare,
  message: SharedMessage,
  signal: AbortSignal,
) {
  const { words, views } = look;
  const { said, role } = message;
  const shown = message.embeds.filter(({ embedId }) => shared.embeds.has(embedId));
  const embeds = shown.flatMap(({ embedId }) => {
    const embed = shared.embeds.get(embedId);
    if (!embed) return views.trouble("unreadable");
    if (role !== Role.USER && showsNothing(embed)) return [];
    return views[role === Role.USER ? "card" : "cards"](embed, shared.library, signal);
  });
  if (!said) return [element("div", { class: "reply" }, views.trouble("unreadable"), ...embeds)];
  if (role !== Role.USER) return [drawReply(look, said, message.outcome, embeds)];
  return [
    element("h2", { class: "unseen" }, words.visitorAsked),
    element("p", { class: "question", dir: "auto" }, said.text),
    ...(embeds.length > 0 ? [element("div", { class: "shared-attached" }, ...embeds)] : []),
  ];
}

function drawReply(
  { text }: ShareUi,
  { text: markdown, citations, suggestions, unsupportedSentences }: Required<SharedMessage>["said"],
  outcome: Outcome,
  embeds: HTMLElement[],
): HTMLElement {
  const answer = element("div", { class: "markdown", dir: "auto" }, ...renderMarkdown(markdown));
  Array.from(markSentences(answer, unsupportedSentences));
  const sources = new Citations(text, citations);
  if (outcome === Outcome.INTERRUPTED) removeMarkers(answer);
  for (const marker of answer.querySelectorAll<HTMLElement>(".marker")) sources.attach(marker);
  const bubble = element("div", { class: "bubble" }, ...outcomeLabel(text, outcome), answer);
  const reply = element("div", { class: "reply" }, bubble, ...embeds);
  if (outcome === Outcome.INTERRUPTED) bubble.append(label("alert", text.failures.interrupted));
  if (unsupportedSentences.length > 0) bubble.append(label("alert", text.unsupported));
  if (citations.length > 0) reply.append(sources.element);
  reply.append(...createSuggestions(text, { suggestions, outcome }));
  reply.dataset.outcome = outcomeName(outcome);
  return reply;
}
