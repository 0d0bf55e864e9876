"""Web search, against fakes of SearXNG and Brave."""

import json

import pytest

from tests.support.api import error_of
from tests.support.fake_service import Refusal
from tests.support.pictures import png
from tests.support.search_engines import BRAVE_KEY, FakeSearch, Found
from tests.support.site import Served

TEA = {"query": "brewing tea"}

either_engine = pytest.mark.parametrize("engine", ["searxng", "brave"])


@pytest.fixture
def web():
    with FakeSearch() as web:
        yield web


@either_engine
def test_results_are_web_pages_in_plain_text_with_safe_thumbnails(project, web, site, engine):
    site.pages["/inside.png"] = Served(png(100, 100), content_type="image/png")
    green = web.found[0]
    web.found = [
        green,
        Found("Again", f"{green.url}#top"),
        Found("Script", "javascript:alert(1)"),
        Found("<i>Tea</i> & cake", "https://b.example/", "<img src=x>", f"{site.url}/inside.png"),
        Found("", "https://user:word@c.example/", "x" * 900, f"{web.url}/gone.png"),
    ]
    skill = web.add_to(project, engine)
    tried = skill.test(TEA)

    assert {result["type"] for result in tried["results"]} == {"website"}
    first, second, third = (json.loads(result["text_preview"]) for result in tried["results"])
    assert first == {
        "title": green.title,
        "url": green.url,
        "text": green.snippet,
        "site_name": "green.example",
        "external": True,
        "media_type": "image/webp",
        "width": 160,
        "height": 120,
    }
    assert (second["title"], second["text"]) == ("<i>Tea</i> & cake", "<img src=x>")
    assert (third["title"], third["url"]) == ("c.example", "https://c.example/")
    assert "width" not in second | third
    assert site.visits == []
    assert BRAVE_KEY not in str(web.asked_for("/thumbnails/"))
    assert "not from the site's owner" in tried["model_text"]
    assert green.snippet in tried["model_text"]

    skill.update(web_search={"result_count": 1})
    assert len(skill.test(TEA)["results"]) == 1
    web.found = []
    assert skill.test(TEA)["model_text"].endswith("Nothing was found.")


@either_engine
def test_news_has_its_source_and_its_day_where_the_engine_knows_them(project, web, engine):
    web.news += [
        Found("Zoned", "https://c.example/", published="2026-04-08T19:08:30.833Z"),
        Found("Vague", "https://d.example/", publisher="x" * 900, published="last Tuesday"),
    ]
    skill = web.add_to(project, engine)
    tried = skill.test(TEA | {"news": True})

    previews = [json.loads(result["text_preview"]) for result in tried["results"]]
    assert [(one["site_name"], one.get("published")) for one in previews] == [
        ("Leaf & Kettle", "2026-04-09"),
        ("wire.example", None),
        ("c.example", "2026-04-08"),
        ("x" * 60, None),
    ]
    assert (previews[0]["width"], previews[0]["external"]) == (160, True)
    assert "Leaf & Kettle,2026-04-09" in tried["model_text"]
    assert "wire.example,unknown" in tried["model_text"]
    assert "Steep green tea" in skill.test(TEA | {"news": False})["model_text"]
    web.news = []
    assert skill.test(TEA | {"news": True})["model_text"].endswith("Nothing was found.")
    web.fail("/search", Refusal(200, b"[]"))
    assert "not a search result" in skill.test(TEA | {"news": True})["error"]


def test_a_query_stays_words_and_searxngs_refusals_are_explained(project, web):
    skill = web.add_to(project)
    skill.test({"query": "!!g :de <3 tea&format=csv wow!"})
    assert web.queries == ["g de 3 tea&format=csv wow!"]
    assert "nothing to search for" in skill.test({"query": " !! "})["error"]

    web.found, web.failed_engines = [], [["duckduckgo", "CAPTCHA"]]
    assert "CAPTCHA" in skill.test(TEA)["error"]
    web.allows_json = False
    assert "`search.formats` in its settings.yml" in skill.test(TEA)["error"]
    for reply, cause in [(b"[]", "not a search result"), (b"<html>", "not JSON")]:
        web.fail("/search", Refusal(200, reply))
        assert cause in skill.test(TEA)["error"]


def test_a_query_fits_braves_limits_and_its_refusals_are_explained(project, web):
    skill = web.add_to(project, "brave")
    assert not skill.test({"query": "tea " * 100})["error"]
    web.fail("/search", Refusal(429, {"error": f"Slow down, {BRAVE_KEY}"}), times=1)
    assert "Slow down, [secret]" in skill.test(TEA)["error"]
    skill.update(secret="another-key")
    assert "SUBSCRIPTION_TOKEN_INVALID" in skill.test(TEA)["error"]
    skill.update(secret="")
    assert "needs its key" in skill.test(TEA)["error"]


def test_settings_that_could_not_work_are_refused(project, web):
    searxng = {"engine": "SEARCH_ENGINE_SEARXNG"}
    problems = [
        ({"base_url": web.url}, "web_search.engine"),
        (searxng, "needs base_url"),
        (searxng | {"base_url": f"{web.url}/?q=tea"}, "no query"),
        (searxng | {"base_url": web.url, "result_count": 11}, "web_search.result_count"),
    ]
    for settings, cause in problems:
        reply = project.post(f"{project.path}/skills", kind="web_search", web_search=settings)
        assert cause in error_of(reply, 400, "INVALID_ARGUMENT")
