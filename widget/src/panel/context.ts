import type { Rating } from "@citewell/client/conversation_pb";
import type { Conversation } from "../chat/conversation.js";
import type { Drafts } from "../chat/drafts.js";
import type { Exchange } from "../chat/exchange.js";
import type { HandoffLog } from "../chat/handoff-log.js";
import type { Keychain } from "../chat/keychain.js";
import type { Project } from "../chat/project.js";
import type { Server } from "../chat/server.js";
import type { Bytes } from "../crypto/formats.js";
import type { ChatWords } from "../i18n/chat-words.js";
import type { Setup } from "../page/setup.js";
import type { LazyEmbeds } from "./lazy-embeds.js";

/** What the panel's components share. */
export interface PanelContext {
  setup: Setup;
  text: ChatWords;
  name: string;
  server: Server;
  project: Project;
  keychain: Keychain;
  conversation: Conversation;
  drafts: Drafts;
  embeds: LazyEmbeds;
  handoffs: HandoffLog;
  /** Reads the words out to screen readers. */
  announce: (words: string) => void;
  /** Asks a question. If it is a share link, the share is opened instead. */
  ask: (question: string, takeAttachments?: () => string[]) => void;
  /** Opens the handoff form, with that question as a draft. */
  askForPerson: (question?: string) => void;
  rate: (exchange: Exchange, rating: Rating, comment: string) => Promise<void>;
  deleteConversation: (conversationId: string) => Promise<void>;
  /** Replaces this browser's root key with one from a recovery code. */
  recover: (root: Bytes) => Promise<void>;
}
