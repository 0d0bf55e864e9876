/** The panel's entry point: joins the conversation, its views and the host page's events. */
import { type Citation, Rating } from "@citewell/client/conversation_pb";
import { addStyles } from "../browser/dom.js";
import { lazy } from "../browser/lazy.js";
import { Conversation, MESSAGE_LIMIT } from "../chat/conversation.js";
import { Drafts } from "../chat/drafts.js";
import { type Exchange, isUnanswered } from "../chat/exchange.js";
import { HandoffLog } from "../chat/handoff-log.js";
import { Keychain } from "../chat/keychain.js";
import { Project } from "../chat/project.js";
import { Server } from "../chat/server.js";
import { isShareLink, withoutSecrets } from "../chat/share-links.js";
import { connect } from "../chat/transport.js";
import { Visitor } from "../chat/visitor.js";
import { loadChatWords } from "../i18n/chat-words.js";
import { logAdvice } from "../page/owner-advice.js";
import type { Assistant, Setup } from "../page/setup.js";
import type { SearchDialog } from "../search/dialog.js";
import { applyTheme } from "../ui/theme.js";
import type { PanelContext } from "./context.js";
import { FloatingFrame, InlineFrame } from "./frames.js";
import { LazyEmbeds } from "./lazy-embeds.js";
import { Panel } from "./panel.js";

const loadSearch = lazy(() => import("../search/search.js"));

const RATINGS = { [Rating.UNSPECIFIED]: null, [Rating.UP]: "up", [Rating.DOWN]: "down" } as const;

export async function createAssistant(setup: Setup): Promise<Assistant> {
  const { tag, launcher, signal, emit } = setup;
  const text = await loadChatWords(setup.language);
  signal.throwIfAborted();
  const { transport, client } = connect(tag.apiUrl);
  const project = new Project(setup, client);
  const keychain = new Keychain(project);
  const visitor = new Visitor(keychain, tag.key, setup.identity);
  const server = new Server(client, project, visitor, (id, version) => embeds.dataKey(id, version));
  const conversation = new Conversation(server, project, visitor);
  const announce = (words: string) => panel.announce(words);
  const embeds: LazyEmbeds = new LazyEmbeds(text, () => ({
    ...{ setup, transport, announce, uploadStatus: panel.attachments.uploadStatus },
    headers: () => visitor.knownHeaders(conversation.id),
    storageName: () => keychain.storageName(),
    visitorKeys: () => keychain.findOrCreate(),
    chat: () => conversation.chat,
    begunChat: (isShownPrivate) => conversation.begun(isShownPrivate),
    attach: (attachment) => panel.attachments.add(attachment),
  }));
  const context: PanelContext = {
    ...{ setup, text, server, project, keychain, conversation, embeds, announce },
    drafts: new Drafts(visitor, keychain, () => conversation.isPrivate === false && !visitor.isSignedIn),
    handoffs: new HandoffLog(() => visitor.stored("localStorage", "handoffs")),
    name: setup.appearance.name || text.name,
    ask(question, takeAttachments) {
      if (!isShareLink(question, tag.apiUrl)) void conversation.ask(question, takeAttachments?.());
      else void embeds.use(panel.attachments.element, (loaded) => loaded.openShare(question));
    },
    askForPerson: (question) => panel.showHandoff(question),
    async rate(exchange, rating, typed) {
      const comment = withoutSecrets(typed);
      await server.rate(exchange, rating, comment);
      emit("feedback", { messageId: exchange.messageId, rating: RATINGS[rating], comment });
    },
    async deleteConversation(id) {
      await server.delete(id);
      context.handoffs.forget(id);
      if (conversation.id === id) void conversation.show("");
      panel.attachments.take(id);
      void embeds.forget(id);
    },
    async recover(root) {
      void conversation.show("");
      panel.attachments.take();
      embeds.reset();
      await keychain.replace(root);
      context.drafts.reset();
      await embeds.forget();
    },
  };

  addStyles(setup.shadow, PANEL_STYLES);
  applyTheme(setup);
  const panel: Panel = new Panel(context, launcher && (() => frame.close()));
  const frame = launcher
    ? new FloatingFrame(context, panel, launcher)
    : new InlineFrame(context, panel);
  conversation.subscribe({ changed: (exchange) => report(setup, conversation.id, exchange) });
  signal.addEventListener("abort", () => {
    conversation.leave();
    embeds.reset();
  });
  // An app that replaces the page also resets the scroll position.
  setup.shadow.host.addEventListener("placed", () => panel.reveal(false));
  panel.show(visitor.conversationId);
  void panel.checkSetup();

  let search: Promise<SearchDialog> | undefined;
  const askInChat = (question: string) => {
    frame.open();
    context.ask(question);
  };

  return {
    open: () => frame.open(),
    reopen: () => frame.reopen(),
    close: () => frame.close(),
    toggle: () => (frame.isOpen ? frame.close() : frame.open()),
    ask(question) {
      const { length } = [...(typeof question === "string" ? question.trim() : "")];
      if (!length || length > MESSAGE_LIMIT)
        return logAdvice(`ask() takes a text of 1 to ${MESSAGE_LIMIT} characters.`);
      askInChat(question.trim());
    },
    async search(query) {
      const { createSearch } = await loadSearch();
      search ??= createSearch({ setup, client, visitor, ask: askInChat });
      (await search).open(query);
    },
    handoff() {
      if (!setup.appearance.handoff_enabled) return logAdvice("handoff() needs handoff_enabled.");
      frame.open();
      panel.showHandoff();
    },
    reset: () => panel.beginAnew(),
    identify(token) {
      if (!visitor.identify(token)) return;
      void search?.then((dialog) => dialog.clear());
      embeds.reset();
      panel.forgetDraft();
      panel.show(visitor.conversationId);
    },
  };
}

function report({ emit }: Setup, conversationId: string, exchange: Exchange): void {
  const { question, messageId, text, citations, suggestions, outcome, failure } = exchange;
  const links = (list: Citation[]) =>
    list.map(({ number, title, url }) => ({ number, title, url }));
  const asked = { question, conversationId, messageId, suggestions: links(suggestions) };
  if (failure?.advice) logAdvice(failure.advice);
  if (failure) emit("error", { reason: failure.kind });
  else if (isUnanswered(exchange)) emit("refusal", asked);
  else if (outcome !== undefined) emit("answer", { ...asked, text, citations: links(citations) });
}
