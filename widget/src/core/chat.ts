import type { Conversation } from "@citewell/client/conversation_pb";
import { PrivacyMode } from "@citewell/client/encryption_pb";
import { createChatKeys, openChatKeys } from "../crypto/chat-keys.js";
import type { OpenChat } from "../embeds/contract.js";
import type { Secrets } from "./keychain.js";

/** A conversation's mode and keys. Its id is empty until it has begun. */
export interface Chat extends OpenChat {
  projectId: string;
  /** For the server to keep, if it has yet to begin. */
  encryptedChatKeys?: Uint8Array;
}

export async function newChat(
  projectId: string,
  isPrivate: boolean,
  secrets?: Secrets,
): Promise<Chat> {
  const chat = { id: "", projectId, isPrivate };
  if (!secrets) return chat;
  const locked = await createChatKeys(secrets.master, projectId);
  const keys = await openChatKeys(secrets.master, projectId, locked);
  return { ...chat, keys, encryptedChatKeys: locked.encryptedChatKeys };
}

/** It has no keys if it was begun without, or if they do not open. */
export async function chatOf(stored: Conversation, secrets?: Secrets): Promise<Chat> {
  const { id, projectId, privacyMode } = stored;
  const opening = secrets && openChatKeys(secrets.master, projectId, stored);
  const keys = await opening?.catch(() => undefined);
  return { id, projectId, keys, isPrivate: privacyMode === PrivacyMode.PRIVATE };
}
