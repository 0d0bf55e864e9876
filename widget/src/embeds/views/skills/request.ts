/** All that a write sends, character for character. */
import { type Child, element } from "../../../dom.js";
import type { Opened } from "../contract.js";
import { fieldsOf } from "../full/content.js";
import type { Words } from "../words/index.js";

const PARTS = ["action", "url", "body", "identity"] as const;
/** What takes no room, or reorders its neighbours. A line break is shown as one. */
const UNSEEN = /((?!\n)[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])/u;

/** Nothing if the embed does not say what it sends. */
export function createRequest(words: Words, call: Opened): HTMLElement | undefined {
  const request = fieldsOf(call).object("request");
  if (!request.text("action") || !request.text("url")) return undefined;
  const list = element("dl", { class: "embed-request" });
  for (const part of PARTS.filter((name) => request.text(name))) {
    const value = element("code", { dir: "ltr" });
    for (const piece of spelledOut(request.text(part))) value.append(piece);
    list.append(element("dt", {}, words.calls.request[part]), element("dd", {}, value));
  }
  return list;
}

function spelledOut(text: string): Child[] {
  return text.split(UNSEEN).map((piece, at) => {
    if (at % 2 === 0) return piece;
    const code = piece.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    return element("mark", {}, `U+${code}`);
  });
}
