import type { Rating } from "@citewell/client/conversation_pb";
import type { Setup } from "../contract.js";
import type { Conversation } from "../core/conversation.js";
import type { Exchange } from "../core/exchange.js";
import type { Keychain } from "../core/keychain.js";
import type { Project } from "../core/project.js";
import type { Server } from "../core/server.js";
import type { Bytes } from "../crypto/formats.js";
import { element } from "../dom.js";
import type { Words } from "../languages/index.js";
import type { LazyEmbeds } from "./embeds.js";

/** What every view may use. */
export interface Context {
  setup: Setup;
  text: Words;
  name: string;
  server: Server;
  project: Project;
  keychain: Keychain;
  conversation: Conversation;
  embeds: LazyEmbeds;
  /** Says it to screen readers. */
  announce: (words: string) => void;
  /** Takes a question, unless it is a share's link, which is opened. */
  ask: (question: string, takeAttachments?: () => string[]) => void;
  /** Opens the handoff form, with that question as a draft. */
  askForPerson: (question?: string) => void;
  rate: (exchange: Exchange, rating: Rating, comment: string) => Promise<void>;
  deleteConversation: (conversationId: string) => Promise<void>;
  /** Makes this browser that of the visitor whose root key it is. */
  recover: (root: Bytes) => Promise<void>;
}

/** One level below the assistant's name, which is the top one on a page of its own. */
export function subheading(
  { setup }: Context,
  attributes: Record<string, string>,
  words: string,
): HTMLElement {
  return element(setup.tag.mode === "page" ? "h2" : "h3", attributes, words);
}
