/** The entry point of the code for embeds: joins keys, storage, the server and the views. */
import { addStyles } from "../dom.js";
import { Chats, hashId } from "./chats.js";
import type { Context } from "./context.js";
import type { EmbedHost, Embeds, OpenChat } from "./contract.js";
import { Copies } from "./copies.js";
import { Database } from "./database.js";
import { Keyring } from "./keyring.js";
import { createLibrary } from "./library.js";
import { openEmbed } from "./open.js";
import { throwUnreadable, toOpened } from "./records.js";
import { connectRemote, throwAsTrouble } from "./remote.js";
import { Resolver } from "./resolver.js";
import { openShareDialog } from "./shares/dialog.js";
import { openPastedShare } from "./shares/pasted.js";
import { Slot } from "./slot.js";
import { Uploads } from "./uploads/uploads.js";
import { findVersion } from "./versions.js";
import type { Library } from "./views/contract.js";
import { createViews } from "./views/index.js";
import { Watch } from "./watch.js";
import { loadWords } from "./words/index.js";

export async function createEmbeds(host: EmbedHost): Promise<Embeds> {
  const context = await createContext(host);
  const { chats, resolver, remote } = context;
  const uploads = new Uploads(context);
  const watches = new Map<string, Watch>();
  const enter = (chat: OpenChat): [Library, Watch] => {
    chats.note(chat);
    const watch = watches.get(chat.id) ?? new Watch(remote, chat.id);
    watches.set(chat.id, watch);
    return [createLibrary(context, chat), watch];
  };
  addStyles(host.setup.shadow, FLOW_STYLES);

  return {
    show(container, chat, reference, signal) {
      if (signal.aborted) return;
      const slot = new Slot(context, ...enter(chat), container, reference.embedId);
      signal.addEventListener("abort", () => slot.end());
      slot.show(reference);
    },
    open: (chat, embedId) => void openEmbed(context, ...enter(chat), embedId),
    async dataKey(embedId, version) {
      const chat = host.chat();
      if (chat) chats.note(chat);
      return (await findVersion(context, embedId, version)).dataKey ?? throwUnreadable();
    },
    upload: (files) => uploads.add(files),
    shareChat: () => openShareDialog(context, host.chat()),
    openShare: (link) => openPastedShare(context, link),
    async forget(conversationId) {
      chats.forget(conversationId);
      // Without WebCrypto there is no hash, and all copies are in memory.
      const canHash = conversationId && isSecureContext;
      await resolver.forget(canHash ? await hashId(conversationId) : undefined);
    },
  };
}

async function createContext(host: EmbedHost): Promise<Context> {
  const { shadow, root, language, appearance, tag } = host.setup;
  const visitorKeys = async () => (await host.visitorKeys()) ?? throwUnreadable();
  const masterKey = async () => (await visitorKeys()).master;
  const remote = connectRemote(host.transport, () => host.headers());
  // The launcher has it, unless the server was out of reach then.
  const projectId =
    appearance.project_id ??
    (await remote.chats.getWidgetConfig({ projectId: tag.projectId })).projectId;
  const chats = new Chats(projectId, remote, masterKey);
  const keyring = new Keyring(projectId, remote, chats, masterKey);
  const copies = new Copies(projectId, new Database(`citewell:${projectId}:embeds`), masterKey);
  const resolver = new Resolver(projectId, remote, keyring, copies);
  const [words, views] = await Promise.all([
    loadWords(language),
    createViews(shadow, root, language),
  ]);
  return {
    ...{ host, projectId, words, views, remote, chats, keyring, resolver, visitorKeys },
    opened: (plain) => toOpened(plain, () => resolver.file(plain).catch(throwAsTrouble)),
  };
}
