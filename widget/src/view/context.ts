import type { Rating } from "@citewell/client/conversation_pb";
import type { Setup } from "../contract.js";
import type { Conversation } from "../core/conversation.js";
import type { Exchange } from "../core/exchange.js";
import type { Server } from "../core/server.js";
import { element } from "../dom.js";
import type { Words } from "../languages/index.js";

/** What every view may use. */
export interface Context {
  setup: Setup;
  text: Words;
  name: string;
  server: Server;
  conversation: Conversation;
  rate: (exchange: Exchange, rating: Rating, comment: string) => Promise<void>;
}

/** One level below the assistant's name, which is the top one on a page of its own. */
export function subheading(
  { setup }: Context,
  attributes: Record<string, string>,
  words: string,
): HTMLElement {
  return element(setup.tag.mode === "page" ? "h2" : "h3", attributes, words);
}
