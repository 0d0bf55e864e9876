import { ok } from "node:assert";
import { openAsBlob } from "node:fs";
import { basename } from "node:path";
import { env, stdout } from "node:process";
import { Citewell, Code, collect, ConnectError, ErrorReason, items } from "@citewell/client";
import { reasonOf, retryAfterSeconds } from "@citewell/client";
import { ApiKeyType } from "@citewell/client/api_key_pb";
import { Outcome } from "@citewell/client/conversation_pb";
import { EmbedStatus } from "@citewell/client/embed_reference_pb";

const say = (...words: unknown[]) => stdout.write(`${words.join(" ")}\n`);

const failure = (call: Promise<unknown>) =>
  call.then(
    () => "none",
    (error) => {
      const status = Code[ConnectError.from(error).code].replace(/\B[A-Z]/g, "_$&");
      return `${status} ${ErrorReason[reasonOf(error)]} ${retryAfterSeconds(error) > 0}`;
    },
  );

const ask = (client: Citewell, message = "Can I return an order?") =>
  collect(client.chat.chat({ message }));

const { CITEWELL_URL: url = "", RELAY_URL: relayUrl = "", FILE: path = "" } = env;
const member = new Citewell({ url, key: env.CITEWELL_API_KEY });
const creation = { project: { name: "Tea" }, requestId: "r1" };
const { id: projectId } = await member.admin.createProject(creation);
say("project", projectId);
say("repeat", (await member.admin.createProject(creation)).id);

const mint = async (type: ApiKeyType, rateLimitPerMinute = 0) =>
  (await member.admin.createApiKey({ projectId, apiKey: { type, rateLimitPerMinute } })).key;
const [secret, publishable] = [await mint(ApiKeyType.SECRET), await mint(ApiKeyType.PUBLISHABLE)];
const manager = new Citewell({ url, key: secret });
const visitor = new Citewell({ url, key: publishable });
const file = await openAsBlob(path);
const document = await manager.upload({ projectId, fileName: basename(path) }, file);
say("uploaded", document.fileName, document.contentDigest);
for await (const { event } of manager.ingest.watchIngestion({ projectId, untilIdle: true })) {
  if (event.case === "done") say("ready", event.value.ready);
}
say("downloaded", (await manager.ingest.getDocumentFile({ documentId: document.id })).data.length);

const answer = await ask(visitor);
say("answer", answer.answered, answer.text.includes("30 days"), answer.citations[0]?.title);
say("quoted", answer.outcome === Outcome.QUOTED);
const { visitorToken, conversationId } = answer.conversation;
const { chat, embeds } = visitor.forVisitor(visitorToken);
const again = await collect(
  chat.chat({ message: "Can I return an order?", conversationId, includeEmbeds: true }),
);
for await (const { event } of embeds.watchEmbeds({ conversationId })) ok(event.case !== "error");
const read = await embeds.batchGetEmbeds({ embedIds: again.embeds.map(({ embedId }) => embedId) });
say("embeds", again.embeds.length, read.items[0]?.opened?.type);
say("continued", again.conversation.conversationId === conversationId);

const embedId = again.embeds[0]?.embedId;
say("confirmed", (await embeds.confirmEmbed({ embedId })).status === EmbedStatus.FINISHED);
say("run", await failure(embeds.runCode({ embedId })[Symbol.asyncIterator]().next()));
say("preview", await failure(embeds.startPreview({ embedId })));
const parameters = { type: "object", properties: { count: { type: "integer" } } };
const { id: skillId } = await member.admin.createSkill({
  projectId,
  skill: { kind: "http", settings: { case: "http", value: { method: "POST", url, parameters } } },
});
say("skill", (await member.admin.testSkill({ skillId, arguments: { count: 0 } })).request);

async function firstAndCancel(client: Citewell) {
  const stop = new AbortController();
  for await (const { event } of client.ingest.watchIngestion({ projectId }, stop)) {
    stop.abort();
    return event.case === "progress" && event.value.ready;
  }
  return false;
}
say("watched", await firstAndCancel(manager));

for (const name of "abcde") await manager.ingest.createTag({ projectId, tag: { name } });
const names = [];
for await (const tag of items(manager.ingest.listTags, { projectId, pageSize: 2 })) {
  names.push(tag.name);
}
say("paged", ...names.sort());

say("missing", await failure(manager.ingest.getTag({ tagId: "tag_0" })));
say("refused_upload", await failure(manager.upload({ projectId: "proj_0" }, file)));
const limited = new Citewell({ url, key: await mint(ApiKeyType.PUBLISHABLE, 1) });
await ask(limited);
say("limited", await failure(ask(limited)));

say("unreachable", await failure(new Citewell({ url: "http://127.0.0.1:0" }).ingest.createTag({})));

const relayed = (key: string, timeoutMs?: number) => new Citewell({ url: relayUrl, key, timeoutMs });
const newer = relayed(secret);
say("newer_answer", (await ask(newer)).text.includes("30 days"));
say("newer_reason", await failure(newer.ingest.getTag({})));
say("read", await failure(newer.ingest.listTags({ projectId })));
say("write", await failure(newer.ingest.createTag({})));
say("in_band", await failure(ask(newer, "fail")));
say("unfinished", await failure(ask(newer, "stop")));
await firstAndCancel(newer);
say("stream", (await newer.assets.getHealth({})).status);
say("slow", await failure(relayed(secret, 1000).admin.getUsage({})));
say("guarded", await failure(relayed(publishable).admin.listProjects({})));
