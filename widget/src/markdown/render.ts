import type { MarkedToken, Token, Tokens } from "marked";
import { type Child, element, externalLink } from "../dom.js";
import { lex } from "./lexer.js";

/** What stands for `[number]`. Nothing leaves it as text. */
export type MarkerRenderer = (number: number) => Node | undefined;

const noMarkers: MarkerRenderer = () => undefined;

const MARKER = /(\[\d{1,3}\])/;

/** The lexer resolves numeric references, and leaves named ones to an HTML parser. */
const ENTITIES: Record<string, string> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&apos;": "'",
  "&nbsp;": "\u00a0",
};

export function renderMarkdown(markdown: string, marker = noMarkers): Child[] {
  return renderTokens(lex(markdown), marker);
}

export function renderTokens(tokens: Token[], marker: MarkerRenderer): Child[] {
  return tokens.flatMap((token) => renderToken(token as MarkedToken, marker));
}

function renderToken(token: MarkedToken, marker: MarkerRenderer): Child | Child[] {
  switch (token.type) {
    case "space":
      return [];
    case "paragraph":
      return element("p", {}, ...renderTokens(token.tokens, marker));
    case "heading":
      // A real heading would enter the outline of the host's page.
      return element("p", { class: "heading" }, ...renderTokens(token.tokens, marker));
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return element(token.type, {}, ...renderTokens(token.tokens, marker));
    case "br":
    case "hr":
      return element(token.type);
    case "list":
      return renderList(token, marker);
    case "table":
      return renderTable(token, marker);
    case "code":
      return element("pre", { tabindex: "0" }, element("code", {}, token.text));
    case "codespan":
      return element("code", {}, token.text);
    case "link":
      return externalLink(token.href, ...renderTokens(token.tokens, noMarkers)) ?? token.raw;
    case "escape":
      return token.text;
    case "text":
      return token.tokens ? renderTokens(token.tokens, marker) : renderText(token.text, marker);
    default:
      // Images above all: loading one would tell its host who is reading.
      return token.raw;
  }
}

function renderText(text: string, marker: MarkerRenderer): Child[] {
  return text
    .replace(/&[a-z]+;/g, (entity) => ENTITIES[entity] ?? entity)
    .split(MARKER)
    .map((part) => (MARKER.test(part) ? (marker(Number(part.slice(1, -1))) ?? part) : part));
}

function renderList(list: Tokens.List, marker: MarkerRenderer): HTMLElement {
  const items = list.items.map((item) => element("li", {}, ...renderTokens(item.tokens, marker)));
  return list.ordered
    ? element("ol", { start: String(list.start) }, ...items)
    : element("ul", {}, ...items);
}

function renderTable(table: Tokens.Table, marker: MarkerRenderer): HTMLElement {
  const renderCell = ({ header, align, tokens }: Tokens.TableCell) =>
    element(header ? "th" : "td", align ? { class: align } : {}, ...renderTokens(tokens, marker));
  const renderRow = (cells: Tokens.TableCell[]) => element("tr", {}, ...cells.map(renderCell));
  const head = element("thead", {}, renderRow(table.header));
  const body = element("tbody", {}, ...table.rows.map(renderRow));
  return element("div", { class: "table", tabindex: "0" }, element("table", {}, head, body));
}
