/** The last step of a trace, which says what the visitor got. It goes by the stored reply. */
import { Outcome, RefusalReason, type Message } from "@citewell/client/conversation_pb";
import type { Trace } from "@citewell/client/trace_pb";
import type { Step } from "./step";

const ANSWERED = "The question was answered";

/** A private trace does not name the curated answer, but nothing else answers without a search. */
export function isCurated(trace: Trace, { outcome, refusalReason }: Message): boolean {
  if (trace.curatedAnswerId || refusalReason === RefusalReason.CURATED) return true;
  return outcome === Outcome.QUOTED && !trace.embeddingModel && !trace.cacheHit;
}

export function ending(trace: Trace, reply: Message): Step {
  if (isCurated(trace, reply)) return curated(trace, reply);
  switch (reply.outcome) {
    case Outcome.QUOTED:
      return quoted(trace, reply);
    case Outcome.GENERATED:
      return { title: ANSWERED, text: written(trace, reply) };
    case Outcome.NOT_SURE:
      return {
        title: "The assistant said that it was not sure",
        text: `${declined(reply)}The content is about this subject, so the visitor was offered the nearest passages in place of an answer.`,
      };
    case Outcome.REFUSED:
      return { title: "The question was refused", text: refused(reply) };
    case Outcome.SMALL_TALK:
      return {
        title: "This was small talk",
        text: "Greetings, thanks and the like get a fixed reply. Nothing was searched.",
      };
    case Outcome.HANDOFF:
      return {
        title: "The visitor asked for a person",
        text: "That gets a fixed reply. Nothing was searched.",
      };
    default:
      return { title: "The reply did not end", text: interrupted(trace, reply) };
  }
}

function sourcesOf({ citations }: Message): string {
  const titles = new Set(citations.map(({ title }) => `“${title}”`));
  return new Intl.ListFormat("en").format(titles);
}

function curated(trace: Trace, { refusalReason }: Message): Step {
  const title = "Your curated answer was given";
  if (trace.embeddingModel || trace.cacheHit)
    return { title, text: "It ends the reply. What comes before it came about as above." };
  const result =
    refusalReason === RefusalReason.CURATED
      ? "It says that the site has no answer, so the question was refused."
      : "The visitor was shown it whole.";
  return {
    title,
    text: `The question matched one of its wordings, so nothing was searched and no threshold applied. ${result}`,
  };
}

function quoted({ chatModel, chatModelError, judgements }: Trace, reply: Message): Step {
  const instead = chatModel || chatModelError ? "In place of a written reply, the" : "The";
  const text = `${instead} visitor was shown a quotation from ${sourcesOf(reply) || "the content"}.`;
  if (judgements.every(({ passed }) => passed)) return { title: ANSWERED, text };
  return {
    title: "Part of the message was answered",
    text: `${text} Of the rest, the assistant said that it was not sure.`,
  };
}

function written({ skillCalls, cacheHit }: Trace, reply: Message): string {
  const when = cacheHit ? "had written before" : "wrote";
  const skills = skillCalls.some(({ embedId }) => embedId) ? " after calling a skill" : "";
  const sources = sourcesOf(reply) && `, which cites ${sourcesOf(reply)}`;
  return `The visitor was shown what the chat model ${when}${skills}${sources}.`;
}

function declined({ refusalReason }: Message): string {
  return refusalReason === RefusalReason.NOT_IN_PASSAGES
    ? "The chat model found no answer in the passages. "
    : "";
}

function refused(reply: Message): string {
  if (reply.refusalReason === RefusalReason.NO_CONTENT)
    return "There was no content to answer from.";
  return `${declined(reply)}Nothing in the content was near enough to ${declined(reply) ? "" : "quote or to "}suggest.`;
}

function interrupted({ chatModelError }: Trace, { text }: Message): string {
  if (!chatModelError)
    return "It is still being written, or it stopped early: the visitor left, or the chat model or the server failed.";
  return text
    ? "The visitor saw as much as had been written, and then an error."
    : "The visitor got an error in place of a reply.";
}
