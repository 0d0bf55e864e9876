import { Outcome, type Citation, type Message } from "@citewell/client/conversation_pb";
import type { Trace, TracedPassage } from "@citewell/client/trace_pb";
import { Badge, Button } from "@mantine/core";
import { useState } from "react";
import { PassageLink } from "../documents/passage";
import { Hint } from "../ui/primitives";
import { DataTable, type Column } from "../ui/data-table";
import { NONE, percent } from "../ui/format";
import { Section } from "../ui/page";

const SHOWN_AT_FIRST = 6;

function ranked(rank: number | undefined, score: number) {
  return rank === undefined ? (
    NONE
  ) : (
    <>
      #{rank}
      <Hint>{score.toFixed(2)}</Hint>
    </>
  );
}

const STAGES: Record<string, Column<TracedPassage>["cell"]> = {
  Meaning: (it) => ranked(it.vectorRank, it.vectorScore),
  Words: (it) => ranked(it.wordRank, it.wordScore),
  Fused: (it) => ranked(it.fusedRank, it.fusedScore),
  Trust: (it) => `×${it.trustWeight.toFixed(2)}`,
  Rerank: (it) => it.rerankScore?.toFixed(1) ?? NONE,
  Final: (it) => it.score.toFixed(2),
};

/** What became of a passage in the reply, if anything did. */
function roleIn(reply: Message | undefined, { chunkId }: TracedPassage): string | undefined {
  const isAmong = (shown: Citation[]) => !!chunkId && shown.some((it) => it.chunkId === chunkId);
  if (!reply) return undefined;
  if (isAmong(reply.citations)) return reply.outcome === Outcome.QUOTED ? "Quoted" : "Cited";
  return isAmong(reply.suggestions) ? "Suggested" : undefined;
}

function PassageCell({ passage, role }: { passage: TracedPassage; role?: string }) {
  return (
    <div style={{ minWidth: 200 }}>
      <PassageLink passage={passage} /> {role && <Badge ml={4}>{role}</Badge>}
      <Hint lines={2}>
        {passage.text.replace(/\s+/g, " ") ||
          (passage.documentId && "This passage has since been changed or deleted.")}
      </Hint>
    </div>
  );
}

/** A confidence belongs to a quotation, so only the passages of one have any. */
function confidenceIn({ passages, judgements }: Trace, passage: TracedPassage): string {
  const own = judgements.filter((it) => it.passageIndexes.includes(passages.indexOf(passage)));
  return own.map(({ confidence }) => percent(confidence)).join(", ") || NONE;
}

export function Ranks({ trace, reply }: { trace: Trace; reply?: Message }) {
  const [showsAll, setShowsAll] = useState(false);
  const { passages, judgements } = trace;
  const judged = judgements.flatMap(({ passageIndexes }) => passageIndexes);
  const leading = passages.filter(
    (it, index) => index < SHOWN_AT_FIRST || judged.includes(index) || roleIn(reply, it),
  );
  const columns: (Column<TracedPassage> | false)[] = [
    { title: "Passage", cell: (it) => <PassageCell passage={it} role={roleIn(reply, it)} /> },
    ...Object.entries(STAGES).map(([title, cell]) => ({ title, cell, kind: "number" as const })),
    judged.length > 0 && {
      title: "Confidence",
      kind: "number",
      cell: (it) => confidenceIn(trace, it),
    },
  ];
  return (
    <Section
      title="Passages"
      description="Best first, with each stage’s rank and score. Trust includes a stale document’s age. Only the best candidates for a quotation have a confidence."
    >
      <DataTable label="Passages" columns={columns} rows={showsAll ? passages : leading} />
      {passages.length > leading.length && (
        <Button variant="default" mx="auto" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show all ${passages.length}`}
        </Button>
      )}
    </Section>
  );
}
