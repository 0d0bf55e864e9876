/** Converts between a curated answer and the values of its form. */
import type { CuratedAnswer } from "@citewell/client/curated_answer_pb";
import { toLines } from "../forms/fields";

/** A passage that can be chosen. A search hit has its whole `text`, and a citation a `quote`. */
export interface OfferedPassage {
  documentId: string;
  chunkId: string;
  title: string;
  headings?: string[];
  page?: number;
  text?: string;
  quote?: string;
}

/** False for what is no passage of the content, such as a visitor's file or a written answer. */
export const isChunk = ({ documentId, chunkId }: OfferedPassage) => !!documentId && !!chunkId;

export type AnswerKind = "text" | "passage" | "noAnswer";

export type AnswerValues = ReturnType<typeof newValues>;

export const onOneLine = (text: string) => text.replace(/\s+/g, " ").trim();

/** Compares as the server does, ignoring case, spacing and punctuation. */
export function isSameWording(one: string, other: string): boolean {
  const folded = (text: string) => onOneLine(text.replace(/(?!#)\p{P}/gu, " ")).toLowerCase();
  return folded(one) === folded(other);
}

export function newValues(questions: string[], kind: AnswerKind) {
  const passage = null as OfferedPassage | null;
  return { questions: questions.map(onOneLine).join("\n"), kind, text: "", passage };
}

export function kindOf({ passage, noAnswer }: CuratedAnswer): AnswerKind {
  if (passage) return "passage";
  return noAnswer ? "noAnswer" : "text";
}

export function valuesOf(answer: CuratedAnswer): AnswerValues {
  const { questions, text, passage } = answer;
  return {
    ...newValues(questions, kindOf(answer)),
    text,
    passage: passage?.chunkId ? passage : null,
  };
}

/** An error starts with its field's name, so that the form shows it at that field. */
export function questionsFrom({ questions }: AnswerValues): string[] {
  if (!questions.trim()) throw new Error("questions must have at least one wording.");
  return toLines(questions);
}

/** The one field that says what visitors are given. */
export function replyFrom({ kind, text, passage }: AnswerValues) {
  if (kind === "noAnswer") return { noAnswer: true };
  if (kind === "text") {
    if (!text.trim()) throw new Error("text is empty. Write what visitors should be told.");
    return { text };
  }
  if (!passage) throw new Error("passage is missing. Choose one, or write the answer.");
  return { passage: { documentId: passage.documentId, chunkId: passage.chunkId } };
}

export const titleOf = ({ questions }: CuratedAnswer) =>
  questions[0] ?? "An answer with no question";
