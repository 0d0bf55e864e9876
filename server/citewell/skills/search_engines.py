"""Searches the web through SearXNG or Brave, and returns the hits in one format."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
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


async def search(skill: Configured[WebSearchSettings], query: str) -> list[Hit]:
    """Returns the engine's hits, without those whose URL is missing or repeated."""
    ask = _searxng if skill.settings.engine == "searxng" else _brave
    by_url: dict[str, Hit] = {}
    for hit in await ask(skill, query):
        if hit.url:
            by_url.setdefault(hit.url, hit)
    return list(by_url.values())[: skill.settings.result_count]


async def _searxng(skill: Configured[WebSearchSettings], query: str) -> list[Hit]:
    url = f"{skill.settings.address}/search"
    # The query is sent by POST, so that it stays out of access logs.
    form = {"q": _words(_SEARXNG_SYNTAX.sub("", query)), "format": "json", "safesearch": "1"}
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
    return [
        _hit(one, _text(one, "content"), _text(one, "thumbnail") or _text(one, "img_src"), url)
        for one in results
    ]


async def _brave(skill: Configured[WebSearchSettings], query: str) -> list[Hit]:
    if not skill.secret:
        raise SkillError("Web search is not set up.", "Brave needs its key as the skill's secret.")
    url = f"{skill.settings.address}/res/v1/web/search"
    params = {
        "q": _words(query, _BRAVE_WORDS),
        "count": skill.settings.result_count,
        "result_filter": "web",
        "text_decorations": False,
    }
    headers = {"Accept": "application/json", "X-Subscription-Token": skill.secret}
    response = await remote.send(skill, "GET", url, params=params, headers=headers)
    endpoints.check_status(skill, response)
    reply = remote.json_of(skill, response)
    # `web` is missing if nothing was found.
    is_empty = isinstance(reply, dict) and reply.get("type") == "search" and not reply.get("web")
    return [
        _hit(
            {**one, "title": html.unescape(_text(one, "title"))},
            html.unescape(_text(one, "description")),
            _text(one.get("thumbnail"), "src") or _text(one.get("thumbnail"), "original"),
            url,
        )
        for one in ([] if is_empty else _objects(_field(reply, "web"), "results"))
    ]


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
