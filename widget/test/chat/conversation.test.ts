// @vitest-environment happy-dom
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { ChatEventSchema } from "@citewell/client/chat_service_pb";
import { MessageSchema, Outcome } from "@citewell/client/conversation_pb";
import { EmbedStatus } from "@citewell/client/embed_reference_pb";
import { PrivacyMode } from "@citewell/client/encryption_pb";
import { Code, ConnectError } from "@connectrpc/connect";
import { expect, test } from "vitest";
import type { Chat } from "../../src/chat/chat.js";
import { Conversation } from "../../src/chat/conversation.js";
import { type Exchange, exchangesOf, hasEnded } from "../../src/chat/exchange.js";
import { ChatError } from "../../src/chat/failure.js";
import type { Question } from "../../src/chat/server.js";
import english from "../../src/i18n/en/chat-en.js";
import { describeFailure } from "../../src/ui/notice.js";

type Step = MessageInitShape<typeof ChatEventSchema> | Error;

const begin = (conversationId: string, privacyMode = PrivacyMode.STANDARD): Step => ({
  event: { case: "conversation", value: { conversationId, privacyMode } },
});
const token = (text: string): Step => ({ event: { case: "token", value: { text } } });
const DONE: Step = { event: { case: "done", value: { outcome: Outcome.GENERATED } } };
const ERROR: Step = { event: { case: "error", value: {} } };
const NOT_FOUND = new ConnectError("No such conversation.", Code.NotFound);
const STANDARD: Chat = { id: "c", projectId: "p", isPrivate: false };
const stored = (question: string, outcome = Outcome.GENERATED) => [
  create(MessageSchema, { text: question }),
  create(MessageSchema, { outcome }),
];
/** 25 exchanges, the tenth from the end at its second attempt. */
const LONG = {
  chat: { ...STANDARD, id: "long" },
  messages: Array.from({ length: 25 }, (_, index) => [
    ...(index === 15 ? stored("15", Outcome.INTERRUPTED) : []),
    ...stored(String(index)),
  ]).flat(),
};

/** A conversation whose calls play these scripts in turn. */
function scripted(...scripts: Step[][]) {
  const ids: string[] = [];
  const requests: { isPrivate: boolean; embedIds: string[] }[] = [];
  const ended: Exchange[] = [];
  const project = { isPrivate: false };
  async function* chat({ id, isPrivate }: Chat, { embedIds }: Question) {
    ids.push(id);
    requests.push({ isPrivate, embedIds });
    for (const step of scripts.shift() ?? []) {
      await Promise.resolve();
      if (step instanceof Error) throw step;
      yield create(ChatEventSchema, step);
    }
  }
  const server = {
    chat,
    resume: () => chat(STANDARD, { message: "", embedIds: [] }),
    stop: () => Promise.resolve(),
    draft: (isPrivate: boolean) => Promise.resolve({ ...STANDARD, id: "", isPrivate }),
    begin: (draft: Chat) => Promise.resolve({ ...draft, id: `begun-${ids.push("begin")}` }),
    read: (id: string) =>
      id === LONG.chat.id ? Promise.resolve(structuredClone(LONG)) : Promise.reject(NOT_FOUND),
  };
  const conversation = new Conversation(server, project, { conversationId: "" });
  conversation.subscribe({ changed: (one) => hasEnded(one) && ended.push({ ...one }) });
  return { conversation, ids, requests, ended };
}

test("tokens join into a reply that ends once, whatever unknown events come", async () => {
  const { conversation, ended } = scripted([begin("c"), token("Ye"), {}, token("s"), DONE]);
  await conversation.ask("Well?");
  expect(ended).toMatchObject([
    { question: "Well?", text: "Yes", citations: [], outcome: Outcome.GENERATED },
  ]);
});

test("a conversation that is no longer found starts afresh", async () => {
  const { conversation, ids, ended } = scripted(
    [begin("old"), DONE],
    [NOT_FOUND],
    [token("Yes"), DONE],
  );
  await conversation.ask("a");
  await conversation.ask("b");
  expect(ids).toEqual(["", "old", ""]);
  expect(ended[1]).toMatchObject({ text: "Yes", outcome: Outcome.GENERATED });
});

test.each<[string, Step[], string]>([
  ["an error after text", [token("Ye"), ERROR], "interrupted"],
  ["a stream that just ends", [token("Ye")], "interrupted"],
  ["a connection lost after text", [token("Ye"), new TypeError("network error")], "interrupted"],
  ["an error before text", [begin("c"), ERROR], "server"],
  ["an empty stream", [], "server"],
  ["no connection", [new TypeError("Failed to fetch")], "network"],
  ["an unknown key", [new ConnectError("Unknown key.", Code.Unauthenticated)], "misconfigured"],
  ["an unknown project", [NOT_FOUND], "misconfigured"],
])("%s fails the reply", async (_name, script, kind) => {
  const { conversation, ended } = scripted(script);
  await conversation.ask("Well?");
  expect(ended.map((exchange) => exchange.failure?.kind)).toEqual([kind]);
  expect(conversation.busy).toBe(false);
});

test.each([
  ["1", "in 1 second"],
  ["600", "in 10 minutes"],
  ["36000", "in 10 hours"],
])("a limit of %s seconds says to try again %s", async (seconds, wait) => {
  const limited = new ConnectError("Slow down.", Code.ResourceExhausted, {
    "retry-after": seconds,
  });
  const { conversation, ended } = scripted([limited]);
  await conversation.ask("Well?");
  expect(describeFailure(english, ended[0]!.failure!)).toContain(`Try again ${wait}.`);
});

test("a connection lost after done leaves the reply whole", async () => {
  const { conversation, ended } = scripted([token("Yes"), DONE, new TypeError("network error")]);
  await conversation.ask("Well?");
  expect(ended.map((exchange) => exchange.failure)).toEqual([undefined]);
});

test("retry replaces the failed reply", async () => {
  const { conversation, ended } = scripted([token("Ye")], [token("No"), DONE]);
  await conversation.ask("Well?");
  await conversation.retry();
  expect(ended[1]).toMatchObject({
    failure: undefined,
    question: "Well?",
    text: "No",
    citations: [],
    outcome: Outcome.GENERATED,
  });
});

test("stop keeps the text so far", async () => {
  const { conversation, ended } = scripted([token("Ye"), token("s"), DONE]);
  conversation.subscribe({ changed: ({ text }) => text && conversation.stop() });
  await conversation.ask("Well?");
  expect(ended).toMatchObject([{ text: "Ye", failure: { kind: "stopped" } }]);
});

test("a question asked during a reply waits for it, and continues its conversation", async () => {
  const { conversation, ids } = scripted([begin("c"), DONE], [DONE]);
  await Promise.all([conversation.ask("a"), conversation.ask("b")]);
  expect(ids).toEqual(["", "c"]);
});

test("nothing of a conversation that was left reaches the next", async () => {
  const { conversation, ids, ended } = scripted([token("Ye"), begin("old"), DONE], [DONE]);
  conversation.subscribe({ changed: ({ text }) => text && void conversation.show("") });
  await Promise.all([conversation.ask("a"), conversation.ask("b")]);
  await conversation.ask("c");
  expect(ids).toEqual(["", ""]);
  expect(ended.map(({ question }) => question)).toEqual(["c"]);
});

test("a stored conversation that is gone is forgotten", async () => {
  const { conversation } = scripted();
  await conversation.show("deleted");
  expect(conversation.id).toBe("");
});

test("a stored retry takes the place of the attempt before it", async () => {
  const messages = [
    ...[{ text: "a" }, { id: "first", text: "Ye", outcome: Outcome.INTERRUPTED }],
    ...[{ text: "a" }, { text: "Yes", outcome: Outcome.GENERATED }],
    ...[{ text: "b" }, { text: "N", outcome: Outcome.INTERRUPTED }],
  ];
  const created = messages.map((one) => create(MessageSchema, one));
  expect(await exchangesOf(STANDARD, created)).toMatchObject([
    { question: "a", text: "Yes", outcome: Outcome.GENERATED, earlierAttempts: ["first"] },
    { question: "b", text: "N", failure: { kind: "interrupted" } },
  ]);
});

test("a long conversation comes in pages from its end, with each exchange once", async () => {
  const { conversation } = scripted();
  let pages: Exchange[][] = [];
  conversation.subscribe({ replaced: (exchanges) => (pages = [exchanges]) });
  await conversation.show("long");
  while (conversation.hasEarlier) pages.unshift(await conversation.takeEarlier());
  expect(pages.map(({ length }) => length)).toEqual([5, 10, 10]);
  expect(pages.flat().map(({ question }) => Number(question))).toEqual([...Array(25).keys()]);
});

test("a private conversation that is gone is only replaced by a private one", async () => {
  const { conversation, ids, requests } = scripted(
    [begin("old", PrivacyMode.PRIVATE), DONE],
    [NOT_FOUND],
    [DONE],
  );
  await conversation.ask("a");
  await conversation.ask("b");
  expect([ids[2], requests[2]?.isPrivate]).toEqual(["", true]);
});

test("a private message without its record gives nothing, whatever text it claims", async () => {
  const exchanges = await exchangesOf({ ...STANDARD, isPrivate: true }, stored("Forged"));
  expect(exchanges).toMatchObject([{ question: "", text: "", failure: { kind: "unreadable" } }]);
});

test("an embed's later event takes the place of its placeholder", async () => {
  const embed = (status: EmbedStatus, cardCount: number): Step => ({
    event: { case: "embed", value: { embedId: "e", status, cardCount } },
  });
  const script = [embed(EmbedStatus.PROCESSING, 0), embed(EmbedStatus.FINISHED, 2), DONE];
  const { conversation, ended } = scripted(script);
  await conversation.ask("Well?");
  expect(ended[0]?.embeds).toMatchObject([{ status: EmbedStatus.FINISHED, cardCount: 2 }]);
});

test("a retry keeps the attachments, unless one of them is gone", async () => {
  const { conversation, requests } = scripted([], [new ChatError("attachment")], [DONE]);
  await conversation.ask("Well?", ["e"]);
  await conversation.retry();
  await conversation.retry();
  expect(requests.map(({ embedIds }) => embedIds)).toEqual([["e"], ["e"], []]);
});

test("two uploads and a question at once begin one conversation", async () => {
  const { conversation, ids } = scripted([DONE]);
  await Promise.all([conversation.begun(), conversation.begun(), conversation.ask("a")]);
  expect(ids).toEqual(["begin", "begun-1"]);
});
