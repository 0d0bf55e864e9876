"""Searches the web or the news through SearXNG or Brave, and returns the hits in one format."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from citewell.outbound.urls import page_url
from citewell.skills import endpoints, remote
from citewell.skills.protocol import Configured, SkillError, SkillSettings

MAX_QUERY_CHARACTERS = 400
MAX_RESULTS = 10

_BRAVE_URL = "https://api.search.brave.com"
_BRAVE_WORDS = 50
_TITLE_CHARACTERS = 200
_SNIPPET_CHARACTERS = 500
_PUBLISHER_CHARACTERS = 60
# At the start of a word, these choose an engine, a language, a time limit or a redirect.
_SEARXNG_SYNTAX = re.compile(r"(?<!\S)[!:<?]+")


class WebSearchSettings(SkillSettings):
    engine: Literal["searxng", "brave"]
    base_url: endpoints.BaseUrl = ""
    result_count: int = Field(5, ge=1, le=MAX_RESULTS)

    @property
    def address(self) -> str:
        return self.base_url or _BRAVE_URL

    @model_validator(mode="after")
    def _check_address(self) -> Self:
        if self.engine == "searxng" and not self.base_url:
            raise ValueError("SearXNG needs base_url, the address of your instance")
        return self


@dataclass(frozen=True)
class Hit:
    title: str
    url: str
    snippet: str
    thumbnail_url: str
    # Only news has these, and only if the engine knows them.
    publisher: str = ""
    published: str = ""  # A day, in ISO 8601.


async def search(skill: Configured[WebSearchSettings], query: str, *, is_news: bool) -> list[Hit]:
    """Returns the engine's hits, without those whose URL is missing or repeated."""
    if skill.settings.engine == "searxng":
        hits = await _searxng(skill, query, is_news=is_news)
    else:
        hits = await (_brave_news if is_news else _brave_web)(skill, query)
    by_url: dict[str, Hit] = {}
    for hit in hits:
        if hit.url:
            by_url.setdefault(hit.url, hit)
    return list(by_url.values())[: skill.settings.result_count]


async def _searxng(skill: Configured[WebSearchSettings], query: str, *, is_news: bool) -> list[Hit]:
    url = f"{skill.settings.address}/search"
    # The query is sent by POST, so that it stays out of access logs.
    form = {"q": _words(_SEARXNG_SYNTAX.sub("", query)), "format": "json", "safesearch": "1"}
    if is_news:
        form["categories"] = "news"
    headers = {"Authorization": skill.secret} if skill.secret else {}
    response = await remote.send(skill, "POST", url, data=form, headers=headers)
    if response.status == 403:
        raise SkillError(
            "The search engine refused the request (403).",
            "SearXNG does so until `json` is among `search.formats` in its settings.yml.",
        )
    endpoints.check_status(skill, response)
    reply = remote.json_of(skill, response)
    results = _objects(reply, "results")
    if not results and (failed := reply.get("unresponsive_engines")):
        raise SkillError("The search engine got no answer.", endpoints.excerpt(skill, failed))
    return [_searxng_hit(one, url, is_news=is_news) for one in results]


def _searxng_hit(result: Mapping[str, Any], asked_at: str, *, is_news: bool) -> Hit:
    thumbnail = _text(result, "thumbnail") or _text(result, "img_src")
    hit = _hit(result, _text(result, "content"), thumbnail, asked_at)
    return (
        _as_news(hit, _text(result, "source"), _text(result, "publishedDate")) if is_news else hit
    )


async def _brave_web(skill: Configured[WebSearchSettings], query: str) -> list[Hit]:
    url = f"{skill.settings.address}/res/v1/web/search"
    reply = await _ask_brave(skill, url, query, result_filter="web", text_decorations=False)
    # `web` is missing if nothing was found.
    if _text(reply, "type") == "search" and not _field(reply, "web"):
        return []
    return [_brave_hit(one, url) for one in _objects(_field(reply, "web"), "results")]


async def _brave_news(skill: Configured[WebSearchSettings], query: str) -> list[Hit]:
    url = f"{skill.settings.address}/res/v1/news/search"
    # Moderate is the default for the web. For news the default is strict.
    reply = await _ask_brave(skill, url, query, safesearch="moderate")
    return [
        _as_news(
            _brave_hit(one, url),
            html.unescape(_text(one.get("profile"), "name")),
            _text(one, "page_age"),
        )
        for one in _objects(reply, "results")
    ]


async def _ask_brave(
    skill: Configured[WebSearchSettings], url: str, query: str, **options: str | bool
) -> object:
    if not skill.secret:
        raise SkillError("Web search is not set up.", "Brave needs its key as the skill's secret.")
    params = {"q": _words(query, _BRAVE_WORDS), "count": skill.settings.result_count, **options}
    headers = {"Accept": "application/json", "X-Subscription-Token": skill.secret}
    response = await remote.send(skill, "GET", url, params=params, headers=headers)
    endpoints.check_status(skill, response)
    return remote.json_of(skill, response)


def _brave_hit(result: Mapping[str, Any], asked_at: str) -> Hit:
    thumbnail = result.get("thumbnail")
    return _hit(
        {**result, "title": html.unescape(_text(result, "title"))},
        html.unescape(_text(result, "description")),
        _text(thumbnail, "src") or _text(thumbnail, "original"),
        asked_at,
    )


def _as_news(hit: Hit, publisher: str, time: str) -> Hit:
    """Adds the publisher and the day. The hour is dropped, since engines seldom give its zone."""
    try:
        day = datetime.fromisoformat(time).date().isoformat()
    except ValueError:
        day = ""
    name = " ".join(publisher.split())[:_PUBLISHER_CHARACTERS]
    return replace(hit, publisher=name, published=day)


def _words(query: str, limit: int | None = None) -> str:
    if not (words := query.split()):
        raise SkillError("There is nothing to search for.")
    return " ".join(words[:limit])


def _hit(result: Mapping[str, Any], snippet: str, thumbnail: str, asked_at: str) -> Hit:
    return Hit(
        title=" ".join(_text(result, "title").split())[:_TITLE_CHARACTERS],
        url=page_url(_text(result, "url")),
        snippet=" ".join(snippet.split())[:_SNIPPET_CHARACTERS],
        thumbnail_url=thumbnail and page_url(thumbnail, asked_at),
    )


def _objects(reply: object, name: str) -> list[dict[str, Any]]:
    if not isinstance(items := _field(reply, name), list):
        raise SkillError("The service's reply is not a search result.", "Check its address.")
    return [item for item in items if isinstance(item, dict)]


def _text(value: object, name: str) -> str:
    return text if isinstance(text := _field(value, name), str) else ""


def _field(value: object, name: str) -> object:
    return value.get(name) if isinstance(value, dict) else None
