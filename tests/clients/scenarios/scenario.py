"""Runs on the sync client, or with `async` on the async one."""

import asyncio
import inspect
import sys
from os import environ
from pathlib import Path

from citewell_client import AsyncCitewell, Citewell, CitewellError, Struct, api

Client = AsyncCitewell if sys.argv[1:] == ["async"] else Citewell


async def result(value):
    return await value if inspect.isawaitable(value) else value


async def listed(values):
    return [it async for it in values] if Client is AsyncCitewell else list(values)


async def first_and_cancel(stream):
    if Client is AsyncCitewell:
        return await anext(stream), await stream.aclose()
    return next(stream), stream.close()


async def failure(call):
    try:
        await result(call())
    except CitewellError as error:
        return f"{error.status.name} {error.reason.name} {error.retry_after_seconds > 0}"


def say(name, *values):
    print(name, *values)


def ask(client, message="Can I return an order?", **fields):
    return client.collect(client.chat.chat(api.ChatRequest(message=message, **fields)))


async def act_on(embeds, embed_id):
    confirmed = await result(embeds.confirm_embed(api.ConfirmEmbedRequest(embed_id=embed_id)))
    say("confirmed", confirmed.status == api.EmbedStatus.FINISHED)
    run = api.RunCodeRequest(embed_id=embed_id)
    say("run", await failure(lambda: listed(embeds.run_code(run))))
    preview = api.StartPreviewRequest(embed_id=embed_id)
    say("preview", await failure(lambda: embeds.start_preview(preview)))


async def try_a_skill(admin, project_id, url):
    schema = Struct.from_dict({"type": "object", "properties": {"count": {"type": "integer"}}})
    skill = api.Skill(kind="http", http=api.HttpSkill(method="POST", url=url, parameters=schema))
    creation = api.CreateSkillRequest(project_id=project_id, skill=skill)
    skill_id = (await result(admin.create_skill(creation))).id
    test = api.TestSkillRequest(skill_id=skill_id, arguments=Struct.from_dict({"count": 0}))
    say("skill", (await result(admin.test_skill(test))).request)


async def main():
    url = environ["CITEWELL_URL"]
    member = Client(url, environ["CITEWELL_API_KEY"])
    creation = api.CreateProjectRequest(project=api.Project(name="Tea"), request_id="r1")
    project_id = (await result(member.admin.create_project(creation))).id
    say("project", project_id)
    say("repeat", (await result(member.admin.create_project(creation))).id)

    async def mint(kind, rate=0):
        key = api.ApiKey(type=kind, rate_limit_per_minute=rate)
        request = api.CreateApiKeyRequest(project_id=project_id, api_key=key)
        return (await result(member.admin.create_api_key(request))).key

    secret, public = await mint(api.ApiKeyType.SECRET), await mint(api.ApiKeyType.PUBLISHABLE)
    manager, visitor = Client(url, secret), Client(url, public)
    upload = api.UploadDocumentRequest(project_id=project_id)
    document = await result(manager.upload(upload, environ["FILE"]))
    say("uploaded", document.file_name, document.content_digest)
    watch = api.WatchIngestionRequest(project_id=project_id, until_idle=True)
    say("ready", (await listed(manager.ingest.watch_ingestion(watch)))[-1].done.ready)
    download = api.GetDocumentFileRequest(document_id=document.id)
    say("downloaded", len((await result(manager.ingest.get_document_file(download))).data))

    answer = await result(ask(visitor))
    say("answer", answer.answered, "30 days" in answer.text, answer.citations[0].title)
    say("quoted", answer.outcome == api.Outcome.QUOTED)
    begun = answer.conversation
    same_visitor = visitor.for_visitor(begun.visitor_token)
    following = {"conversation_id": begun.conversation_id}
    again = await result(ask(same_visitor, **following, include_embeds=True))
    await listed(same_visitor.embeds.watch_embeds(api.WatchEmbedsRequest(**following)))
    wanted = api.BatchGetEmbedsRequest(embed_ids=[embed.embed_id for embed in again.embeds])
    embeds = await result(same_visitor.embeds.batch_get_embeds(wanted))
    say("embeds", len(again.embeds), embeds.items[0].opened.type)
    await act_on(same_visitor.embeds, again.embeds[0].embed_id)
    await result(same_visitor.close())
    await result(ask(visitor))
    say("continued", again.conversation.conversation_id == begun.conversation_id)
    watch.until_idle = False
    event, _ = await first_and_cancel(manager.ingest.watch_ingestion(watch))
    say("watched", event.progress.ready)

    await try_a_skill(member.admin, project_id, url)

    def tag(client, name):
        request = api.CreateTagRequest(project_id=project_id, tag=api.Tag(name=name))
        return client.ingest.create_tag(request)

    for name in "abcde":
        await result(tag(manager, name))
    tags = api.ListTagsRequest(project_id=project_id, page_size=2)
    say(
        "paged",
        *sorted(it.name for it in await listed(manager.items(manager.ingest.list_tags, tags))),
    )

    missing = api.GetTagRequest(tag_id="tag_0")
    say("missing", await failure(lambda: manager.ingest.get_tag(missing)))
    elsewhere = api.UploadDocumentRequest(project_id="proj_0")
    say("refused_upload", await failure(lambda: manager.upload(elsewhere, environ["FILE"])))
    limited = Client(url, await mint(api.ApiKeyType.PUBLISHABLE, 1))
    await result(ask(limited))
    say("limited", await failure(lambda: ask(limited)))

    say("unreachable", await failure(lambda: tag(Client("http://127.0.0.1:0", secret), "f")))
    try:
        await result(manager.ingest.list_tags(api.ListTagsRequest(page_size="many")))
    except TypeError:
        pass
    else:
        raise AssertionError("A request that cannot be encoded was sent.")

    def relayed(key, **options):
        authority = Path(environ["RELAY_CA"]).read_bytes()
        return Client(environ["RELAY_URL"], key, ca_certificates=authority, **options)

    newer = relayed(secret)
    say("newer_answer", "30 days" in (await result(ask(newer))).text)
    say("newer_reason", await failure(lambda: newer.ingest.get_tag(missing)))
    say("read", await failure(lambda: newer.ingest.list_tags(tags)))
    say("write", await failure(lambda: tag(newer, "f")))
    say("in_band", await failure(lambda: ask(newer, "fail")))
    say("unfinished", await failure(lambda: ask(newer, "stop")))
    await first_and_cancel(newer.ingest.watch_ingestion(watch))
    say("stream", (await result(newer.assets.get_health(api.GetHealthRequest()))).status)
    say(
        "slow",
        await failure(lambda: relayed(secret, timeout=1).admin.get_usage(api.GetUsageRequest())),
    )
    say(
        "guarded",
        await failure(lambda: relayed(public).admin.list_projects(api.ListProjectsRequest())),
    )


asyncio.run(main())
