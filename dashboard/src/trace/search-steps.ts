/** Describes a search, from the question's wording to the gate. */
import { Calibration, type Trace, type TracedPassage } from "@citewell/client/trace_pb";
import { count, percent, plural } from "../ui/format";
import type { Step } from "./step";

/** The share of the threshold that one part of a message needs once another has reached it. */
const BESIDE_ANSWER = 0.5;

const CALIBRATION_NOTES: Partial<Record<Calibration, string>> = {
  [Calibration.FROM_CONTENT]:
    " For these models, confidence is estimated from the project’s own content.",
  [Calibration.NONE]: " These models are not calibrated, so the confidence is a guess.",
};

/** `isRest` says that only what a curated answer left of the message was searched for. */
export function searchSteps(trace: Trace, question: string, isRest: boolean): Step[] {
  const steps = [search(trace), fusion(trace), trust(trace), ranking(trace)];
  return [...reading(trace, question, isRest), ...steps, ...gate(trace)];
}

function sourceOf(passage: TracedPassage | undefined): string {
  if (passage?.title) return `“${passage.title}”`;
  return passage?.documentId ? "a deleted document" : "the visitor’s file";
}

const quoted = (texts: string[]) => texts.map((text) => `“${text}”`).join(" and ");

/** Describes how the question was rewritten before the search. */
function reading(trace: Trace, question: string, isRest: boolean): Step[] {
  const { query, rewriteError, searches, followUp } = trace;
  const steps: Step[] = [];
  if (isRest)
    steps.push({
      title: "A curated answer took part of the message",
      text: `That left “${query}” to search for.`,
    });
  else if (query.trim() !== question.trim())
    steps.push({
      title: "The question was rewritten",
      text: `To stand without the conversation, it became “${query}”.`,
    });
  if (followUp)
    steps.push({
      title: "The question was read as a follow-up",
      text: "It was searched for together with the subject of an earlier question.",
    });
  if (searches.length > 1)
    steps.push({
      title: `The message was searched for in ${searches.length} parts`,
      text: `${quoted(searches)}. Each was judged by itself.`,
    });
  else if (searches.some((text) => text.trim() !== query.trim()))
    steps.push({
      title: "The question was tidied",
      text: `With typos corrected and asides left out, the search was for ${quoted(searches)}.`,
    });
  const [first = { title: "The question was searched for as asked", text: `“${query}”` }, ...rest] =
    steps;
  const trouble =
    rewriteError && `The chat model could not rewrite this follow-up: ${rewriteError}`;
  return [{ ...first, trouble }, ...rest];
}

function search({ passages, embeddingModel }: Trace): Step {
  const byMeaning = passages.filter((it) => it.vectorRank !== undefined);
  const byWords = passages.filter((it) => it.wordRank !== undefined);
  const byBoth = byMeaning.filter((it) => it.wordRank !== undefined);
  return {
    title: `Two searches found ${plural(passages.length, "passage")}`,
    text: `${count(byMeaning.length)} by meaning (${embeddingModel}) and ${count(byWords.length)} by words, with ${count(byBoth.length)} in common.`,
  };
}

function fusion({ passages, judgements, searches }: Trace): Step {
  const isOneSearch = Math.max(judgements.length, searches.length) <= 1;
  const best = isOneSearch && passages.find(({ fusedRank }) => fusedRank === 1);
  return {
    title: "Their results were combined",
    text: best
      ? `Taken together, the best match was from ${sourceOf(best)}.`
      : "Each part of the message got one list of passages.",
  };
}

function trust({ passages }: Trace): Step {
  const lowered = passages.filter(({ trustWeight }) => trustWeight < 1).length;
  if (!lowered)
    return {
      title: "Trust and age changed nothing",
      text: "Every passage was fully trusted, and none was stale.",
    };
  return {
    title: `Trust or age lowered ${plural(lowered, "passage")}`,
    text: "A stale or less trusted passage ranks lower. Less trust also lowers the confidence, and age does not.",
  };
}

function ranking({ passages, rerankModel }: Trace): Step {
  const read = passages.filter(({ rerankScore }) => rerankScore !== undefined).length;
  return {
    title: "Excerpts of the leading passages were ranked",
    text: rerankModel
      ? `The reranker (${rerankModel}) read excerpts of ${plural(read, "passage")}.`
      : "No reranker ran, so the searches’ scores and the wording decided.",
  };
}

/** Gives two shares as percentages, with as many decimals as it takes to tell them apart. */
function compared(value: number, needed: number): [string, string] {
  if (value >= needed || percent(value) !== percent(needed))
    return [percent(value), percent(needed)];
  const exactly = (share: number) => `${Math.floor(share * 10_000 + 1e-6) / 100}%`;
  return [exactly(value), exactly(needed)];
}

/** Whether any search was sure enough. A curated answer beside it replaces the trace's confidence. */
export function hasPassed({ judgements, confidence, confidenceThreshold }: Trace): boolean {
  return judgements.length
    ? judgements.some(({ passed }) => passed)
    : confidence >= confidenceThreshold;
}

/** One step for each part of the message. Older traces do not say which passages were judged. */
function gate(trace: Trace): Step[] {
  const { confidence, confidenceThreshold: threshold, judgements, passages, searches } = trace;
  const whole = { confidence, passed: hasPassed(trace), passageIndexes: undefined };
  const hasParts = judgements.length > 1;
  const note = CALIBRATION_NOTES[trace.calibration ?? Calibration.UNSPECIFIED] ?? "";
  return (judgements.length ? judgements : [whole]).map(({ passed, ...judgement }, index) => {
    const part = searches[index] ? `“${searches[index]}”` : `part ${index + 1}`;
    const aim = hasParts ? `quote for ${part}` : "quote";
    const title = `${passed ? "Confident" : "Not confident"} enough to ${aim}`;
    const sources = judgement.passageIndexes?.map((place) => sourceOf(passages[place]));
    if (sources?.length === 0) return { title, text: "No passage had anything to quote." };
    const value = hasParts || trace.curatedAnswerId ? judgement.confidence : confidence;
    const needsLess = hasParts && whole.passed && value < threshold;
    const needed = needsLess ? threshold * BESIDE_ANSWER : threshold;
    const [shown, bar] = compared(value, needed);
    const from = sources ? ` from ${[...new Set(sources)].join(" and ")}` : "";
    const limit = needsLess
      ? `the ${bar} that is needed beside another answer`
      : `the threshold of ${bar}`;
    return {
      title,
      text: `The confidence that a quotation${from} would answer, ${shown}, ${passed ? "reaches" : "is below"} ${limit}.${note}`,
      confidence: { value, needed },
    };
  });
}
