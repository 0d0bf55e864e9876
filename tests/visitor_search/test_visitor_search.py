from datetime import timedelta

import pytest

from tests.support.api import error_of, ok
from tests.support.server import wait_for

SEARCH = "/v1/visitor/search"
FILLER = " ".join(f"Parcel number {number} is weighed at the depot." for number in range(12))
RETURNS = f"## Refunds\n\n{FILLER} 🍵 A refund takes five days.\n\n## Exchanges\n\nSwap any teapot."


@pytest.fixture
def returns(project):
    project.update(visitor_search_enabled=True)
    project.add_text("Delivery", "International shipping needs a customs declaration.")
    return project.add_text("Returns", RETURNS, url="https://shop.test/returns")


def search(visitor, query, token="", **fields):
    body, headers = {"query": query, **fields}, {"x-visitor-token": token} if token else {}
    return ok(visitor.request("POST", SEARCH, headers, json=body))["hits"]


def titles(visitor, query, **fields):
    return [hit["title"] for hit in search(visitor, query, **fields)]


def marked(hit, field):
    return [hit[field][mark["start"] : mark["end"]] for mark in hit[f"{field}_marks"]]


def gaps(project):
    return {gap["question"]: gap for gap in project.list("knowledge-gaps")}


def test_search_is_off_until_the_owner_turns_it_on(project):
    visitor = project.visitor()
    refused = visitor.post(SEARCH, query="refund")
    assert "visitor_search_enabled" in error_of(refused, 400, "FAILED_PRECONDITION")
    project.update(visitor_search_enabled=True)
    assert search(visitor, "") == []
    assert "200" in visitor.post(SEARCH, query="a" * 201).json()["detail"]["message"]
    restricted = project.visitor(allowed_origins=["https://shop.test"])
    elsewhere = restricted.request("POST", SEARCH, {"origin": "https://other.test"}, json={})
    assert elsewhere.status_code == 403


def test_typos_and_unfinished_words_find_a_marked_snippet(project, returns):
    visitor = project.visitor()
    (hit,) = search(visitor, "refu")
    assert (hit["document_id"], hit["url"]) == (returns["id"], "https://shop.test/returns")
    assert hit["snippet_url"].startswith("https://shop.test/returns#:~:text=")
    assert (marked(hit, "heading"), marked(hit, "snippet")) == (["Refunds"], ["refund"])
    assert len(hit["snippet"]) <= 160
    for typed in "i", "internatio", "custmos declaraton", "intrenat", "intern shipping", "SHIPS":
        assert titles(visitor, typed)[0] == "Delivery", typed
    assert titles(visitor, '"teapot" OR * NEAR(') == ["Returns"]
    assert titles(visitor, "🍵 ?") == []

    project.add_text("运费", "订单满一百元免运费，偏远地区除外。")
    project.add_text("Samovars", "We repair samovars.")
    assert marked(search(visitor, "偏远地区")[0], "snippet") == ["偏远地区"]
    assert titles(visitor, "samo") == ["Samovars"]


def test_a_snippets_last_words_do_not_lead_to_the_next_one(project, returns):
    visitor = project.visitor()
    first = search(visitor, "parcel")[0]["snippet"]
    assert search(visitor, first[-45:])[0]["snippet"] == first


def test_only_enabled_documents_with_a_wanted_tag_are_found(project, returns):
    visitor, path = project.visitor(), f"/v1/documents/{returns['id']}"
    tag, unused = (ok(project.post(f"{project.path}/tags", name=name))["id"] for name in "ab")
    ok(project.put(f"{path}/tags", tag_ids=[tag]))
    assert titles(visitor, "teap", tag_ids=[tag]) == ["Returns"]
    assert titles(visitor, "custo", tag_ids=[tag]) == []
    assert titles(visitor, "teap", tag_ids=[unused]) == []
    ok(project.patch(path, enabled=False))
    assert titles(visitor, "teap") == titles(visitor, "teapot") == []


def test_searches_have_a_limit_of_their_own(project):
    project.update(daily_question_limit=1)
    visitor = project.visitor(rate_limit_per_minute=1)
    # While search is off, a call costs least, and it counts all the same.
    statuses = [visitor.post(SEARCH).status_code for _ in range(601)]
    assert (statuses.count(429), statuses[-1]) == (1, 429)
    project.update(visitor_search_enabled=True)
    with visitor.at("127.0.0.2") as neighbour:
        assert search(neighbour, "") == []
    ok(visitor.get("/v1/widget-config"))
    assert "done" in visitor.ask("Do you sell kettles?").names


def test_a_search_that_finds_nothing_is_a_gap_until_erasure_or_retention(server, project, returns):
    private = server.owner.create_project(privacy_mode="PRIVACY_MODE_PRIVATE")
    private.update(visitor_search_enabled=True)
    assert search(private.visitor(), "wombat") == []
    visitor, ann, bob, cy = project.visitor(), *(name * 16 for name in "abc")
    search(project.visitor("SANDBOX"), "giraffe", "d" * 16)
    ok(project.post(f"{project.path}/curated-answers", questions=["Vouchers?"], text="None."))
    assert search(visitor, "vouchers", "e" * 16) == []
    search(visitor, "teaxxx", cy)
    search(visitor, "teapot", cy)
    for typed in "quo", "quokk", "quokka":
        assert search(visitor, typed, ann) == []
    search(visitor, "mortgage rates", bob)
    wait_for(lambda: len(gaps(project)) >= 2, "both gaps")
    assert gaps(project).keys() == {"quokka", "mortgage rates"}
    assert gaps(private) == {}
    assert ok(project.get("/v1/conversations", project_id=project.id))["items"] == []
    items = project.list("review-items")
    assert {item["reasons"][0]["reason"] for item in items} == {"REVIEW_REASON_NO_RESULTS"}

    search(visitor, "quokka food", ann)
    wait_for(lambda: "quokka food" in gaps(project), "the finished search")
    assert "quokka" not in gaps(project)
    ok(project.post(f"{project.path}/visitors/erase", visitor_token=ann))
    (left,) = gaps(project).values()
    server.backdate("conversation", timedelta(days=8), id=left["examples"][0]["conversation_id"])
    project.update(conversation_retention_days=7)
    wait_for(lambda: not gaps(project), "retention")


def test_one_address_adds_ten_searches_a_day_to_the_gaps(project, returns):
    visitor = project.visitor()
    for number in range(13):
        search(visitor, "quokka", f"{number:016}")
    with visitor.at("127.0.0.2") as neighbour:
        search(neighbour, "mortgage rates")
    wait_for(lambda: "mortgage rates" in gaps(project), "the other address's gap")
    wait_for(lambda: gaps(project)["quokka"]["occurrence_count"] >= 10, "the flood's share")
    assert gaps(project)["quokka"]["occurrence_count"] == 10
