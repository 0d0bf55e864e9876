import { Outcome } from "@citewell/client/conversation_pb";
import { count } from "../ui/format";
import type { StatusLook } from "../ui/primitives";

const KINDS: [StatusLook, ...Outcome[]][] = [
  [["Answered", "good"], Outcome.QUOTED, Outcome.GENERATED],
  [["Not sure", "caution"], Outcome.NOT_SURE],
  [["Refused", "caution"], Outcome.REFUSED],
  [["Unfinished", "bad"], Outcome.INTERRUPTED],
  [["Asked for a person", "plain"], Outcome.HANDOFF],
];

/** Each way in which a conversation's replies ended. Small talk counts only if that was all. */
export function statusesOf(outcomes: Outcome[]): StatusLook[] {
  const present = KINDS.map(([look, ...own]) => ({
    look,
    times: outcomes.filter((outcome) => own.includes(outcome)).length,
  })).filter(({ times }) => times);
  if (!present.length) return [["Small talk", "plain"]];
  return present.map(({ look: [label, tone], times }) => [
    present.length > 1 ? `${count(times)} ${label.toLowerCase()}` : label,
    tone,
  ]);
}
