/** The entry point of the code for embeds: joins keys, storage, the server and the views. */
import { Failed } from "../core/failure.js";
import type { Bytes } from "../crypto/formats.js";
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
import { connectRemote, throwAsTrouble, troubleOfCall } from "./remote.js";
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

/** What is the same for whoever is signed in. */
type Lasting = Pick<Context, "host" | "projectId" | "words" | "views">;

export async function createEmbeds(host: EmbedHost): Promise<Embeds> {
  const lasting = await loadLasting(host);
  let visit = beginVisit(lasting);
  const enter = (chat: OpenChat): [Library, Watch] => {
    const { context, watches } = visit;
    context.chats.note(chat);
    const watch = watches.get(chat.id) ?? new Watch(context.remote, chat.id);
    watches.set(chat.id, watch);
    return [createLibrary(context, chat), watch];
  };
  addStyles(host.setup.shadow, FLOW_STYLES);

  return {
    show(container, chat, reference, signal) {
      if (signal.aborted) return;
      const slot = new Slot(visit.context, ...enter(chat), container, reference.embedId);
      signal.addEventListener("abort", () => slot.end());
      slot.show(reference);
    },
    open: (chat, embedId) => void openEmbed(visit.context, ...enter(chat), embedId),
    dataKey: (embedId, version) => findDataKey(visit.context, embedId, version),
    upload: (files, isShownPrivate) => visit.uploads.add(files, isShownPrivate),
    shareChat: () => openShareDialog(visit.context, host.chat()),
    openShare: (link) => openPastedShare(visit.context, link),
    async forget(conversationId) {
      const { chats, resolver } = visit.context;
      chats.forget(conversationId);
      // Without WebCrypto there is no hash, and all copies are in memory.
      const canHash = conversationId && isSecureContext;
      await resolver.forget(canHash ? await hashId(conversationId) : undefined);
    },
    reset() {
      visit.end();
      lasting.views.reset();
      visit = beginVisit(lasting);
    },
  };
}

async function loadLasting(host: EmbedHost): Promise<Lasting> {
  const { shadow, root, language, appearance, tag } = host.setup;
  const { chats } = connectRemote(host.transport, () => host.headers());
  // The launcher has it, unless the server was out of reach then.
  const projectId =
    appearance.project_id ?? (await chats.getWidgetConfig({ projectId: tag.projectId })).projectId;
  const [words, views] = await Promise.all([
    loadWords(language),
    createViews(shadow, root, language),
  ]);
  return { host, projectId, words, views };
}

/** All that belongs to one person with one root key. */
function beginVisit(lasting: Lasting) {
  const ended = new AbortController();
  const context = createContext(lasting, ended.signal);
  const watches = new Map<string, Watch>();
  return { context, watches, uploads: new Uploads(context), end: () => ended.abort() };
}

function createContext(lasting: Lasting, signal: AbortSignal): Context {
  const { host, projectId } = lasting;
  /** After the signal, the host would answer for the next person. */
  const own = async <Value>(ask: () => Promise<Value>) => {
    signal.throwIfAborted();
    const value = await ask();
    signal.throwIfAborted();
    return value;
  };
  const visitorKeys = async () => (await own(() => host.visitorKeys())) ?? throwUnreadable();
  const masterKey = async () => (await visitorKeys()).master;
  const remote = connectRemote(host.transport, () => own(() => host.headers()));
  const chats = new Chats(projectId, remote, masterKey);
  const keyring = new Keyring(projectId, remote, chats, masterKey);
  const name = async () => `citewell:${await own(() => host.storageName())}:embeds`;
  const database = new Database(name);
  signal.addEventListener("abort", () => void database.close());
  const copies = new Copies(projectId, database, masterKey);
  const resolver = new Resolver(projectId, remote, keyring, copies);
  return {
    ...{ ...lasting, signal, remote, chats, keyring, resolver, visitorKeys },
    opened: (plain) => toOpened(plain, () => resolver.file(plain).catch(throwAsTrouble)),
  };
}

/** A failure that may pass is left as it is, for the panel to name and to offer Retry. */
async function findDataKey(context: Context, embedId: string, version: number): Promise<Bytes> {
  const chat = context.host.chat();
  if (chat) context.chats.note(chat);
  try {
    return (await findVersion(context, embedId, version)).dataKey ?? throwUnreadable();
  } catch (error) {
    throw ["unreadable", "gone"].includes(troubleOfCall(error)) ? new Failed("unreadable") : error;
  }
}
