import { Marked, type MarkedToken } from "marked";

const neverMatches = () => undefined;

// HTML is read as plain text. So are link definitions, which could turn `[1]` into any link.
const marked = new Marked({
  tokenizer: { html: neverMatches, tag: neverMatches, def: neverMatches },
});

export function lex(markdown: string): MarkedToken[] {
  return marked.lexer(markdown) as MarkedToken[];
}
