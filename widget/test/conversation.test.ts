import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { ChatEventSchema } from "@citewell/client/chat_service_pb";
import { Outcome } from "@citewell/client/conversation_pb";
import { Code, ConnectError } from "@connectrpc/connect";
import { expect, test } from "vitest";
import type { Thread } from "../src/core/chat.js";
import { Conversation, type Exchange, hasEnded } from "../src/core/conversation.js";
import { describeFailure } from "../src/view/notice.js";

type Step = MessageInitShape<typeof ChatEventSchema> | Error;

const begin = (conversationId: string, visitorToken = ""): Step => ({
  event: { case: "conversation", value: { conversationId, visitorToken } },
});
const token = (text: string): Step => ({ event: { case: "token", value: { text } } });
const DONE: Step = { event: { case: "done", value: { outcome: Outcome.GENERATED } } };
const ERROR: Step = { event: { case: "error", value: {} } };
const NOT_FOUND = new ConnectError("No such conversation.", Code.NotFound);

/** A conversation whose calls play these scripts in turn. */
function scripted(...scripts: Step[][]) {
  const threads: Thread[] = [];
  const ended: Exchange[] = [];
  const conversation = new Conversation(async function* (_message, thread, signal) {
    threads.push(thread);
    for (const step of scripts.shift() ?? []) {
      await Promise.resolve();
      signal.throwIfAborted();
      if (step instanceof Error) throw step;
      yield create(ChatEventSchema, step);
    }
  });
  conversation.subscribe((exchange) => {
    if (hasEnded(exchange)) ended.push({ ...exchange });
  });
  return { conversation, threads, ended };
}

test("tokens join into a reply that ends once, whatever unknown events come", async () => {
  const { conversation, ended } = scripted([begin("c"), token("Ye"), {}, token("s"), DONE]);
  await conversation.ask("Well?");
  expect(ended).toEqual([
    { question: "Well?", text: "Yes", citations: [], outcome: Outcome.GENERATED },
  ]);
});

test("later questions carry the conversation and the first visitor token", async () => {
  const { conversation, threads } = scripted(
    [begin("c", "secret"), DONE],
    [begin("c"), DONE],
    [DONE],
  );
  for (const question of ["a", "b", "c"]) await conversation.ask(question);
  const continued = { conversationId: "c", visitorToken: "secret" };
  expect(threads).toEqual([{ conversationId: "", visitorToken: "" }, continued, continued]);
});

test("a conversation that is no longer found starts afresh", async () => {
  const { conversation, threads, ended } = scripted(
    [begin("old"), DONE],
    [NOT_FOUND],
    [token("Yes"), DONE],
  );
  await conversation.ask("a");
  await conversation.ask("b");
  expect(threads.map((thread) => thread.conversationId)).toEqual(["", "old", ""]);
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
  expect(describeFailure(ended[0]!.failure!)).toContain(`Try again ${wait}.`);
});

test("a connection lost after done leaves the reply whole", async () => {
  const { conversation, ended } = scripted([token("Yes"), DONE, new TypeError("network error")]);
  await conversation.ask("Well?");
  expect(ended.map((exchange) => exchange.failure)).toEqual([undefined]);
});

test("a reply never reads as ended before its listeners are told", async () => {
  let shown: Exchange | undefined;
  const endedUntold: boolean[] = [];
  const conversation = new Conversation(async function* () {
    try {
      yield create(ChatEventSchema, { event: { case: "done", value: {} } });
    } finally {
      await Promise.resolve(); // A frame may be drawn while the stream closes.
      endedUntold.push(hasEnded(shown!));
    }
  });
  conversation.subscribe((exchange) => (shown = exchange));
  await conversation.ask("Well?");
  expect(endedUntold).toEqual([false]);
});

test("retry replaces the failed reply", async () => {
  const { conversation, ended } = scripted([token("Ye")], [token("No"), DONE]);
  await conversation.ask("Well?");
  await conversation.retry();
  expect(ended[1]).toEqual({
    question: "Well?",
    text: "No",
    citations: [],
    outcome: Outcome.GENERATED,
  });
});

test("stop keeps the text so far", async () => {
  const { conversation, ended } = scripted([token("Ye"), token("s"), DONE]);
  conversation.subscribe(({ text }) => {
    if (text) conversation.stop();
  });
  await conversation.ask("Well?");
  expect(ended).toMatchObject([{ text: "Ye", failure: { kind: "stopped" } }]);
});

test("a question asked during a reply is not sent", async () => {
  const { conversation, threads } = scripted([DONE], [DONE]);
  await Promise.all([conversation.ask("a"), conversation.ask("b")]);
  expect(threads).toHaveLength(1);
});
