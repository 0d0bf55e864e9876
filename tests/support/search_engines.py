"""A fake of SearXNG and of Brave Search, which serves its results' thumbnails too."""

import html
from dataclasses import dataclass
from itertools import cycle
from urllib.parse import parse_qsl

from tests.support.fake_service import FakeService, Refusal
from tests.support.pictures import png

BRAVE_KEY = "BSA-the-owners-key"

_COLOURS = (30, 120, 80), (200, 140, 40), (60, 90, 170)
_BRAVE_NEWS_PARAMETERS = {
    *("q", "country", "search_lang", "ui_lang", "count", "offset", "safesearch", "freshness"),
    *("spellcheck", "extra_snippets", "goggles", "operators", "include_fetch_metadata"),
}


@dataclass
class Found:
    title: str
    url: str
    snippet: str = ""
    thumbnail: str = ""
    publisher: str = ""
    published: str = ""


class FakeSearch(FakeService):
    def reset(self):
        super().reset()
        self.queries = []
        self.allows_json = True
        self.failed_engines = []
        self.found = [
            Found(
                f"Brewing {tea} tea",
                f"https://www.{tea}.example/brewing",
                f"Steep {tea} tea for {number + 2} minutes.",
                f"{self.url}/thumbnails/{number}",
            )
            for number, tea in enumerate(["green", "oolong", "black"])
        ]
        self.news = [
            Found(
                "Frost cuts the spring harvest",
                "https://www.leaf.example/frost",
                "Growers expect a fifth less.",
                f"{self.url}/thumbnails/0",
                publisher="Leaf & Kettle",
                published="2026-04-09T23:30:00",
            ),
            Found("Auction prices rise", "https://wire.example/auction", "Assam is up by 4%."),
        ]

    def add_to(self, project, engine="searxng", **settings):
        settings |= {"engine": f"SEARCH_ENGINE_{engine.upper()}", "base_url": self.url}
        secret = BRAVE_KEY if engine == "brave" else ""
        return project.add_skill("web_search", settings, secret=secret)

    def answer(self, request):
        if request.path.startswith("/thumbnails/"):
            return png(160, 120, _COLOURS[int(request.path[-1])])
        if request.path == "/search":
            return self._searxng(request.params | dict(parse_qsl(request.body.decode())))
        brave = {"/res/v1/web/search": self._brave_web, "/res/v1/news/search": self._brave_news}
        if request.method == "GET" and request.path in brave:
            _check_brave(request.params, request.headers.get("x-subscription-token"))
            return brave[request.path](request.params)
        raise Refusal(404, b"Not Found")

    def _searxng(self, form):
        if form.get("format") != "json":
            return b"<!DOCTYPE html><title>SearXNG</title>"
        if not self.allows_json:
            raise Refusal(403, b"<!doctype html><title>403 Forbidden</title>")
        self.queries.append(form["q"])
        # SearXNG passes over a category that it does not know, and searches the web.
        is_news = "news" in map(str.strip, form.get("categories", "").split(","))
        results = [
            {
                "url": one.url,
                "title": one.title,
                "content": one.snippet,
                "thumbnail": one.thumbnail or None,
                "img_src": "",
                "engine": "duckduckgo",
                "template": "default.html",
                "category": "news" if is_news else "general",
                "publishedDate": one.published or None,
                **({"source": one.publisher} if one.publisher else {}),
            }
            for one in (self.news if is_news else self.found)
        ]
        return {"query": form["q"], "results": results, "unresponsive_engines": self.failed_engines}

    def _brave_web(self, params):
        self.queries.append(params["q"])
        highlight = "{}" if params.get("text_decorations") == "false" else "<strong>{}</strong>"
        results = [
            {
                "type": "search_result",
                "title": html.escape(one.title),
                "url": one.url,
                "description": highlight.format(html.escape(one.snippet)),
                **({"thumbnail": {field: one.thumbnail, "logo": False}} if one.thumbnail else {}),
            }
            for one, field in zip(
                self.found[: int(params.get("count", 20))], cycle(["original", "src"])
            )
        ]
        web = {"web": {"type": "search", "results": results}} if results else {}
        return {"type": "search", "query": {"original": params["q"]}, **web}

    def _brave_news(self, params):
        count = int(params.get("count", 20))
        if params.keys() - _BRAVE_NEWS_PARAMETERS or not 1 <= count <= 50:
            raise _invalid_parameters()
        self.queries.append(params["q"])
        results = [
            {
                "type": "news_result",
                "title": html.escape(one.title),
                "url": one.url,
                "description": html.escape(one.snippet),
                **({"age": "2 hours ago", "page_age": one.published} if one.published else {}),
                **({"profile": {"name": one.publisher}} if one.publisher else {}),
                **({"thumbnail": {"src": one.thumbnail}} if one.thumbnail else {}),
            }
            for one in self.news[:count]
        ]
        return {"type": "news", "query": {"original": params["q"]}, "results": results}


def _check_brave(params, key):
    if key != BRAVE_KEY:
        raise _brave_error("SUBSCRIPTION_TOKEN_INVALID", "The subscription token is invalid.")
    if not 0 < len(params["q"]) <= 400 or len(params["q"].split()) > 50:
        raise _invalid_parameters()
    if params.get("safesearch", "off") not in ("off", "moderate", "strict"):
        raise _invalid_parameters()


def _invalid_parameters():
    return _brave_error("VALIDATION", "Unable to validate request parameter(s).")


def _brave_error(code, detail):
    error = {"status": 422, "code": code, "detail": detail}
    return Refusal(422, {"type": "ErrorResponse", "error": error})
