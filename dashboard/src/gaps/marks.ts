export interface Stretch {
  text: string;
  mark?: "blank" | "unsupported";
}

const BLANK = String.raw`\[TODO[^\]\n]*\]?`;

/** Cuts an answer at its blanks, and at those of a draft's unsupported sentences that it still holds. */
export function marked(answer: string, unsupported: string[]): Stretch[] {
  const sentences = unsupported
    .filter((sentence) => sentence && !sentence.includes("[TODO"))
    .map((sentence) => sentence.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  // With one group in the pattern, every second piece is a match.
  return answer.split(new RegExp(`(${[BLANK, ...sentences].join("|")})`)).map((text, index) => {
    if (index % 2 === 0) return { text };
    return { text, mark: text.startsWith("[TODO") ? "blank" : "unsupported" };
  });
}
