import { element } from "../dom.js";
import { renderMarkdown } from "../markdown/render.js";

/** Wraps in `<mark>` the text of each sentence, which is given as Markdown, wherever it stands. */
export function markSentences(answer: HTMLElement, sentences: string[]): void {
  if (sentences.length === 0) return;
  const walker = document.createTreeWalker(answer, NodeFilter.SHOW_TEXT);
  const nodes: { node: Text; start: number }[] = [];
  let whole = "";
  while (walker.nextNode()) {
    const node = walker.currentNode as Text;
    nodes.push({ node, start: whole.length });
    whole += node.data;
  }

  const ranges: [number, number][] = [];
  for (const sentence of sentences) {
    const plain = element("div", {}, ...renderMarkdown(sentence)).textContent.trim();
    // The server lists them in order, so a repeated sentence is found once for each time.
    const later = whole.indexOf(plain, ranges.at(-1)?.[1]);
    if (plain && later >= 0) ranges.push([later, later + plain.length]);
  }

  // From the end, so that splitting a node moves nothing that is yet to be marked.
  let index = nodes.length - 1;
  for (const [from, to] of ranges.reverse()) {
    for (let entry; (entry = nodes[index]); index--) {
      const { node, start } = entry;
      if (start < to && !node.parentElement?.matches(".marker")) {
        if (to < start + node.length) node.splitText(to - start);
        const part = from > start ? node.splitText(from - start) : node;
        const mark = element("mark");
        part.replaceWith(mark);
        mark.append(part);
      }
      if (start <= from) {
        if (start === from) index--;
        break;
      }
    }
  }
}
