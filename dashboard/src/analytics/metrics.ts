import type { Activity } from "@citewell/client/analytics_pb";
import { count, duration, percent } from "../ui/format";

type Read = (activity: Activity) => number | undefined;

export interface Metric {
  id: string;
  label: string;
  meaning: string;
  read: Read;
  format: (value: number, currency: string) => string;
  /** A count is drawn as bars. A share or a time has no value in a period without questions. */
  kind: "count" | "share" | "time";
  /** Which direction of change is an improvement, if either is. */
  better?: "up" | "down";
  /** What the chart draws, if not the figure alone. */
  series?: Record<string, Read>;
  /** The series' colours, if the screen shows their legend itself. */
  colors?: string[];
}

function money(value: number, currency: string): string {
  const maximumFractionDigits = value > 0 && value < 0.1 ? 4 : 2;
  return value.toLocaleString(undefined, {
    style: "currency",
    currency: currency || "USD",
    minimumFractionDigits: 2,
    maximumFractionDigits,
  });
}

const compact = (value: number) => value.toLocaleString(undefined, { notation: "compact" });

/** Divides by answers, "not sure" replies and refusals together. Small talk is left out. */
function shareOfQuestions(activity: Activity, part: number): number | undefined {
  const whole = activity.answerCount + activity.notSureCount + activity.refusalCount;
  return whole ? part / whole : undefined;
}

export const OUTCOMES = (
  [
    {
      id: "answered",
      label: "Answered",
      meaning: "The share of questions that got an answer.",
      count: (it: Activity) => it.answerCount,
      color: "teal.6",
      better: "up",
    },
    {
      id: "not-sure",
      label: "Not sure",
      meaning: "The share of questions that got suggested passages in place of an answer.",
      count: (it: Activity) => it.notSureCount,
      color: "yellow.5",
      better: "down",
    },
    {
      id: "refused",
      label: "Refused",
      meaning: "The share of questions that got neither an answer nor a suggested passage.",
      count: (it: Activity) => it.refusalCount,
      color: "gray.6",
      better: "down",
    },
  ] as const
).map((outcome) => ({
  ...outcome,
  read: (it: Activity) => shareOfQuestions(it, outcome.count(it)),
  format: percent,
  kind: "share" as const,
}));

export const OUTCOME_CHART: Metric = {
  id: "outcomes",
  label: "Questions",
  meaning: "How questions ended. Small talk is left out.",
  read: (it) => it.answerCount + it.notSureCount + it.refusalCount,
  format: count,
  kind: "count",
  series: Object.fromEntries(OUTCOMES.map((it) => [it.label, it.count])),
  colors: OUTCOMES.map((it) => it.color),
};

export const METRICS: [Metric, ...Metric[]] = [
  {
    id: "conversations",
    label: "Conversations",
    meaning: "Conversations that visitors began.",
    read: (it) => it.conversationCount,
    format: count,
    kind: "count",
    better: "up",
  },
  {
    id: "messages",
    label: "Messages",
    meaning: "What visitors sent, greetings included.",
    read: (it) => it.questionCount,
    format: count,
    kind: "count",
    better: "up",
  },
  {
    id: "satisfaction",
    label: "Satisfaction",
    meaning: "The share of ratings that are a thumb up.",
    read: (it) => it.satisfaction,
    format: percent,
    kind: "share",
    better: "up",
  },
  {
    id: "suggestions",
    label: "Suggestions opened",
    meaning: "Suggested passages that visitors opened, under “not sure” or under an answer.",
    read: (it) => it.chosenSuggestionCount,
    format: count,
    kind: "count",
  },
  {
    id: "confidence",
    label: "Confidence",
    meaning: "How sure the assistant was, on average, that the content holds the answer.",
    read: (it) => it.meanConfidence,
    format: percent,
    kind: "share",
    better: "up",
  },
  {
    id: "cache",
    label: "Cache hit rate",
    meaning: "The share of answers that were reused from an earlier question.",
    read: (it) => it.cacheHitRate,
    format: percent,
    kind: "share",
    better: "up",
  },
  {
    id: "latency",
    label: "Median latency",
    meaning: "From a question to the end of its reply.",
    read: (it) => it.medianMilliseconds,
    format: duration,
    kind: "time",
    better: "down",
    series: {
      Median: (it) => it.medianMilliseconds,
      "95th percentile": (it) => it.p95Milliseconds,
    },
  },
  {
    id: "slowest",
    label: "Slow replies",
    meaning: "The 95th percentile of latency: one reply in twenty took longer.",
    read: (it) => it.p95Milliseconds,
    format: duration,
    kind: "time",
    better: "down",
  },
  {
    id: "tokens",
    label: "Tokens",
    meaning: "What the chat model read and wrote.",
    read: (it) => Number(it.inputTokens + it.outputTokens),
    format: compact,
    kind: "count",
    series: { Read: (it) => Number(it.inputTokens), Written: (it) => Number(it.outputTokens) },
  },
  {
    id: "cost",
    label: "Cost",
    meaning: "The chat model’s tokens, at the prices in the project’s settings.",
    read: (it) => it.cost,
    format: money,
    kind: "count",
  },
];

/**
 * Computes the change since the previous period: in points for a share, otherwise in percent.
 * Undefined if there is nothing to compare with.
 */
export function change(metric: Metric, total: Activity, previous: Activity): number | undefined {
  const [now, before] = [metric.read(total), metric.read(previous)];
  if (now === undefined || before === undefined) return undefined;
  if (metric.kind === "share") return Math.round((now - before) * 100);
  return before ? Math.round((now / before - 1) * 100) : undefined;
}
