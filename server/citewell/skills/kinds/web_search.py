"""Searches the web or the news, and marks the results as not being the owner's content."""

import asyncio
from functools import partial

from citewell.embeds.results import EmbedType, Result
from citewell.outbound.urls import host, origin, page_url
from citewell.parsing.document import Picture
from citewell.skills import schemas
from citewell.skills.picture_cache import WebPicture, picture_fields
from citewell.skills.protocol import Configured, Invocation, Kind, Output, Tool
from citewell.skills.search_engines import MAX_QUERY_CHARACTERS, Hit, WebSearchSettings, search

_PREVIEW_CHARACTERS = 300
_QUERY = schemas.text(
    "A few words, without personal details.", minLength=1, maxLength=MAX_QUERY_CHARACTERS
)
_NEWS = {
    "type": "boolean",
    "description": "True searches only news articles, and gives their dates. For current events.",
}


def _tools(skill: Configured[WebSearchSettings]) -> list[Tool]:
    tool = Tool(
        name=skill.name,
        title=skill.title,
        description=skill.description,
        parameters=schemas.fields(["query"], query=_QUERY, news=_NEWS),
        run=partial(_run, skill),
        host=host(skill.settings.address),
    )
    return [tool]


async def _run(skill: Configured[WebSearchSettings], invocation: Invocation) -> Output:
    is_news = invocation.arguments.get("news", False)
    if not (hits := await search(skill, invocation.arguments["query"], is_news=is_news)):
        return Output("Nothing was found.", is_external=True)
    pictures = await asyncio.gather(*(_thumbnail(skill, invocation, hit) for hit in hits))
    pages = [{"title": hit.title, "url": hit.url, "snippet": hit.snippet} for hit in hits]
    if is_news:
        for page, hit in zip(pages, hits, strict=True):
            page.update(source=_site_name(hit), published=hit.published or "unknown")
    results = list(map(_website, hits, pictures))
    return Output({"pages": pages}, results, is_external=True)


async def _thumbnail(
    skill: Configured[WebSearchSettings], invocation: Invocation, hit: Hit
) -> Picture | None:
    """Fetches a hit's thumbnail, except in private mode, where the request would leak the topic."""
    if invocation.is_private or not (url := hit.thumbnail_url):
        return None
    # Strangers choose this URL, so it may be a private address only on the engine's own origin.
    is_the_engines = page_url("/", skill.settings.address) == f"{origin(url)}/"
    wanted = WebPicture(url, host(url) if is_the_engines else "")
    return await skill.environment.picture_cache.picture(skill.id, wanted)


def _site_name(hit: Hit) -> str:
    return hit.publisher or host(hit.url).removeprefix("www.")


def _website(hit: Hit, picture: Picture | None) -> Result:
    site = _site_name(hit)
    page = {"title": hit.title or site, "url": hit.url}
    if hit.published:
        page["published"] = hit.published
    snippet = hit.snippet[:_PREVIEW_CHARACTERS]
    # Each result is marked as external, because it can be shared apart from its search.
    preview = {**page, "text": snippet, "site_name": site, "external": True}
    content = {**page, "description": hit.snippet}
    if picture:
        return Result(EmbedType.WEBSITE, preview | picture_fields(picture), content, picture.data)
    return Result(EmbedType.WEBSITE, preview, content)


KIND = Kind(
    title="Web search",
    summary="Searches the web and news through SearXNG or Brave, and marks results as not yours.",
    description="Searches the web. Use it only for what the site's own content does not cover.",
    settings=WebSearchSettings,
    tools=_tools,
)
