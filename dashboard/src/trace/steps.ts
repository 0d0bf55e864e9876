/** Describes a trace as a list of steps in plain words. */
import { Outcome, type Message } from "@citewell/client/conversation_pb";
import type { Trace } from "@citewell/client/trace_pb";
import { count, plural } from "../ui/format";
import { ending, isCurated } from "./ending";
import { hasPassed, searchSteps } from "./search-steps";
import type { Step } from "./step";

const CURATED: Step = {
  title: "A curated answer takes the question",
  text: "It is one of that answer’s wordings, or means the same. A curated answer comes before the content and the chat model.",
};

/** `question` is undefined in a private conversation, and `reply` for a search alone. */
export function stepsOf(trace: Trace, question: string | undefined, reply?: Message): Step[] {
  const steps = [...finding(trace, question, reply), ...writing(trace, reply), ...calling(trace)];
  if (reply) return [...steps, ending(trace, reply)];
  return trace.curatedAnswerId ? [CURATED, ...steps] : steps;
}

function finding(trace: Trace, question: string | undefined, reply?: Message): Step[] {
  const { cacheHit, embeddingModel, passages } = trace;
  if (cacheHit)
    return [
      {
        title: "The answer came from the cache",
        text: "The same question was answered earlier, and neither content nor settings had changed since. Nothing was searched, and no chat model was asked.",
      },
    ];
  if (passages.length) return searchSteps(trace, question ?? "", !!reply?.curatedAnswerId);
  if (question === undefined && embeddingModel)
    return [
      {
        title: "The content was searched",
        text: `Passages were looked for with ${embeddingModel}. Only the visitor can see which were found.`,
      },
    ];
  // The threshold is recorded when a search ends, and so is the query unless it is private.
  const hasSearched = trace.query || trace.confidenceThreshold;
  if (!hasSearched || (reply && isCurated(trace, reply))) return [];
  return [{ title: "No passage was found", text: "No ready, enabled document could be searched." }];
}

function writing(trace: Trace, reply?: Message): Step[] {
  const { chatModel, chatModelError: trouble, usage, secondQuery, skillCalls } = trace;
  if (!chatModel && !trouble) return [];
  if (!chatModel)
    return [{ title: "The chat model was not asked", text: "A limit had been reached.", trouble }];
  const isUnsure = trace.passages.length > 0 && !hasPassed(trace);
  const sentences = [
    `It was ${chatModel}.`,
    isUnsure &&
      !trouble &&
      (skillCalls.length
        ? "A skill can answer whatever the confidence."
        : "It decides for itself whether it can answer, whatever the confidence."),
    secondQuery &&
      `It asked for a second search, for “${secondQuery}”, whose passages are not listed here.`,
    usage &&
      `It read ${plural(usage.inputTokens, "token")} and wrote ${count(usage.outputTokens)}.`,
  ];
  const failure =
    reply?.outcome === Outcome.INTERRUPTED ? "did not finish" : "gave no usable reply";
  const title = `The chat model ${trouble ? failure : "was asked"}`;
  return [{ title, text: sentences.filter(Boolean).join(" "), trouble }];
}

function calling({ skillCalls }: Trace): Step[] {
  if (!skillCalls.length) return [];
  const turns = new Set(skillCalls.map(({ step }) => step)).size;
  return [
    {
      title: `It made ${plural(skillCalls.length, "skill call")}`,
      text: `That took ${plural(turns, "turn")}. Each is listed below, with how it ended.`,
    },
  ];
}
