/** The panel's entry point: joins the conversation, its views and the host page's events. */
import { Outcome, Rating } from "@citewell/client/conversation_pb";
import type { Assistant, Setup } from "./contract.js";
import { Conversation, MESSAGE_LIMIT } from "./core/conversation.js";
import type { Exchange } from "./core/exchange.js";
import { connect } from "./core/server.js";
import { Visitor } from "./core/visitor.js";
import { addStyles } from "./dom.js";
import { loadText } from "./languages/index.js";
import { tellOwner } from "./owner-advice.js";
import type { Context } from "./view/context.js";
import { Embedded, Floating } from "./view/frames.js";
import { Panel } from "./view/panel.js";
import { applyTheme } from "./view/theme.js";

const RATINGS = { [Rating.UNSPECIFIED]: null, [Rating.UP]: "up", [Rating.DOWN]: "down" } as const;

export async function createAssistant(setup: Setup): Promise<Assistant> {
  const { tag, launcher, signal, emit } = setup;
  const text = await loadText(setup.language);
  signal.throwIfAborted();
  const visitor = new Visitor(tag.key, setup.identity);
  const server = connect(tag, visitor);
  const conversation = new Conversation(server, visitor);
  const context: Context = {
    ...{ setup, text, server, conversation },
    name: setup.appearance.name || text.name,
    async rate({ messageId }, rating, comment) {
      await server.rate(messageId, rating, comment);
      emit("feedback", { messageId, rating: RATINGS[rating], comment });
    },
  };

  addStyles(setup.shadow, PANEL_STYLES);
  applyTheme(setup);
  const panel = new Panel(context, launcher && (() => frame.close()));
  const frame = launcher ? new Floating(context, panel, launcher) : new Embedded(context, panel);
  conversation.subscribe({ changed: (exchange) => report(setup, conversation.id, exchange) });
  signal.addEventListener("abort", () => conversation.leave());
  // An app that replaces the page also resets the scroll position.
  setup.shadow.host.addEventListener("placed", () => panel.reveal(false));
  panel.show(visitor.conversationId);

  return {
    open: () => frame.open(),
    reopen: () => frame.reopen(),
    close: () => frame.close(),
    toggle: () => (frame.isOpen ? frame.close() : frame.open()),
    ask(question) {
      const { length } = [...(typeof question === "string" ? question.trim() : "")];
      if (!length || length > MESSAGE_LIMIT)
        return tellOwner(`ask() takes a text of 1 to ${MESSAGE_LIMIT} characters.`);
      frame.open();
      void conversation.ask(question.trim());
    },
    reset: () => panel.show(""),
    identify(token) {
      if (!visitor.identify(token)) return;
      panel.forgetDraft();
      panel.show(visitor.conversationId);
    },
  };
}

function report({ emit }: Setup, conversationId: string, exchange: Exchange): void {
  const { question, messageId, text, outcome, failure } = exchange;
  const asked = { question, conversationId, messageId };
  if (failure?.advice) tellOwner(failure.advice);
  if (failure) emit("error", { reason: failure.kind });
  else if (outcome === Outcome.REFUSED) emit("refusal", asked);
  else if (outcome !== undefined) {
    const citations = exchange.citations.map(({ number, title, url }) => ({ number, title, url }));
    emit("answer", { ...asked, text, citations });
  }
}
