import { element } from "../dom.js";
import { lex } from "./lexer.js";
import { type MarkerRenderer, renderTokens } from "./render.js";

/** Markdown that grows. Blocks that have not changed keep their nodes, and so any selection. */
export class MarkdownStream {
  readonly element = element("div", { class: "markdown", dir: "auto" });
  private readonly blocks: { source: string; nodes: ChildNode[] }[] = [];

  constructor(private readonly marker: MarkerRenderer) {}

  update(markdown: string): void {
    const tokens = lex(markdown);
    const firstChanged = this.blocks.findIndex(
      ({ source }, index) => source !== tokens[index]?.raw,
    );
    if (firstChanged >= 0) {
      for (const node of this.blocks.splice(firstChanged).flatMap(({ nodes }) => nodes))
        node.remove();
    }
    for (const token of tokens.slice(this.blocks.length)) {
      const nodes = [...element("div", {}, ...renderTokens([token], this.marker)).childNodes];
      this.blocks.push({ source: token.raw, nodes });
      this.element.append(...nodes);
    }
  }
}
