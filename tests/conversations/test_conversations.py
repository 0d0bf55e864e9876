"""Conversations as an owner finds, reads, exports and deletes them."""

import csv
import io
import json
from datetime import UTC, datetime

import pytest

from tests.support import shop
from tests.support.api import error_of, ok

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)"]


def titles(project, **filters):
    return [one["title"] for one in ok(project.get("/v1/conversations", **filters))["items"]]


def export(project, **params):
    response = project.get("/v1/conversations/export", **params)
    assert response.status_code == 200, response.text
    return response


def test_conversations_are_found_by_words_outcome_rating_and_time(project):
    shop.stock(project)
    refund, off_topic = shop.REFUND_QUESTION, shop.OFF_TOPIC_QUESTION
    project.rate(project.ask(refund), "DOWN")
    between = datetime.now(UTC).isoformat()
    project.ask(off_topic)
    project.visitor("SANDBOX").ask("Hello")

    assert titles(project) == ["Hello", off_topic, refund]
    assert titles(project, query="RETURNING delivery") == [refund]
    assert titles(project, query="return cup") == titles(project, query='" OR *') == []
    assert titles(project, refused=True) == [off_topic]
    assert titles(project, test=False, refused=False) == [refund]
    assert titles(project, rating="RATING_DOWN") == titles(project, end_time=between) == [refund]
    assert titles(project, rating="RATING_UP") == []
    assert titles(project, start_time=between) == ["Hello", off_topic]


def test_conversations_are_found_by_the_start_of_a_word_and_by_id(project):
    questions = shipping, order, german, chinese = [
        "Is international shipping cancellable?",
        "My internal order is ORD-20240001234, from Zoë.",
        "Ist das versandkostenfrei?",
        "iPhone手机可以退款吗",
    ]
    ids = [project.ask(question)["conversation"] for question in questions]

    def found(query):
        return titles(project, query=query, match_prefixes=True)

    for word, question in ("shipping", shipping), ("cancellable", shipping), ("20240001234", order):
        for length in range(3, len(word) + 1):
            assert found(word[:length]) == [question], word[:length]
    assert found("intern") == [order, shipping]
    assert found("internat SHIP") == [shipping]
    assert found("the ord-2024 zoe") == [order]
    assert found("versandkosten") == [german]
    assert found("ipho 退款") == [chinese]
    for query in "20240001235", "hipping", "shipment", "sh", "ipho 价格", "?":
        assert found(query) == [], query
    assert titles(project, query="versand") == titles(project, query="versandk") == []
    conversation_id, message_id = ids[1]["conversation_id"], ids[1]["message_id"]
    for query in conversation_id, conversation_id[:-3].upper(), f"see /{message_id}":
        assert found(query) == [order]
    assert titles(project.member.create_project(), query=conversation_id) == []


def test_a_list_previews_replies_and_gives_a_conversations_neighbours(project):
    shop.stock(project)
    first = project.ask(shop.REFUND_QUESTION)
    project.ask(shop.OFF_TOPIC_QUESTION, after=first)
    middle = project.ask("Hello")["conversation"]["conversation_id"]
    project.ask("Thanks")
    project.ask("Who wrote Hamlet?")

    oldest = ok(project.get("/v1/conversations", oldest_first=True))["items"][0]

    assert oldest["outcomes"] == ["OUTCOME_QUOTED", "OUTCOME_REFUSED"]
    assert "You can return any order within 30 days" in oldest["reply_preview"]
    assert not set("[*#\n") & set(oldest["reply_preview"])
    assert titles(project, start_after=middle) == [shop.REFUND_QUESTION]
    newer = {"start_after": middle, "oldest_first": True}
    assert titles(project, **newer) == ["Thanks", "Who wrote Hamlet?"]
    assert titles(project, **newer, refused=True) == ["Who wrote Hamlet?"]


def test_a_search_is_paged(project):
    questions = [f"Is parcel {number} late?" for number in range(3)]
    for question in questions:
        project.ask(question)
    first = ok(project.get("/v1/conversations", query="late parcels", page_size=2))
    rest = titles(project, query="late parcels", page_token=first["next_page_token"])
    assert [one["title"] for one in first["items"]] + rest == questions[::-1]


def test_a_deleted_conversation_leaves_no_words_trace_or_gap(project):
    ids = project.ask(shop.OFF_TOPIC_QUESTION)["conversation"]
    assert len(project.list("knowledge-gaps")) == 1

    ok(project.delete(f"/v1/conversations/{ids['conversation_id']}"))

    assert titles(project, query="cup") == project.list("knowledge-gaps") == []
    error_of(project.get(f"/v1/messages/{ids['message_id']}/trace"), 404, "NOT_FOUND")


def test_a_trace_shows_its_passages_for_as_long_as_they_exist(project):
    refunds = shop.stock(project)
    path = f"/v1/messages/{project.ask(shop.REFUND_QUESTION)['conversation']['message_id']}/trace"
    trace = ok(project.get(path))
    best = trace["passages"][0]
    assert (best["title"], "30 days" in best["text"]) == ("Refund policy", True)
    starts = {timing["stage"]: timing["start_milliseconds"] for timing in trace["timings"]}
    assert starts["total"] <= starts["vector_search"] < starts["rerank"]

    ok(project.delete(f"/v1/documents/{refunds['id']}"))

    assert ok(project.get(path))["passages"][0] == {**best, "title": "", "text": ""}


def test_a_trace_gives_each_question_its_own_passage_and_confidence(project):
    shop.stock(project)
    reply = project.ask("Do gift cards expire? How do I track a parcel?")
    trace = ok(project.get(f"/v1/messages/{reply['conversation']['message_id']}/trace"))

    for judgement, citation in zip(trace["judgements"], reply.citations, strict=True):
        passage = trace["passages"][judgement["passage_indexes"][0]]
        assert (passage["chunk_id"], judgement["passed"]) == (citation["chunk_id"], True)
        assert passage["confidence"] == pytest.approx(judgement["confidence"], abs=0.006)


def test_json_lines_hold_every_conversation_as_the_api_gives_it(project):
    assert export(project).text == ""
    ids = [project.ask("Hello")["conversation"]["conversation_id"] for _ in range(102)]
    ids.append(project.ask("Line\u2028breaks\nand 茶?")["conversation"]["conversation_id"])

    exported = [json.loads(line) for line in export(project).text.splitlines()]

    assert [one["id"] for one in exported] == ids[::-1]
    assert exported[0] == ok(project.get(f"/v1/conversations/{ids[-1]}"))
    assert len(export(project, refused=True).text.splitlines()) == 1


def test_a_visitors_text_stays_text_in_a_spreadsheet(project):
    awkward = 'Two;=1+1, "three"\nand 茶'
    for text in *FORMULAS, awkward:
        project.rate(project.ask(text), "UP", comment=text)

    response = export(project, format="EXPORT_FORMAT_CSV")

    assert response.headers["content-disposition"] == "attachment; filename=conversations.csv"
    rows = list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))[::-1]
    expected = [*(f"'{formula}" for formula in FORMULAS), awkward]
    assert [row["question"] for row in rows] == [row["comment"] for row in rows] == expected
    assert [(row["outcome"], row["rating"]) for row in rows] == [
        ("small_talk" if question == "'+1" else "refused", "up") for question in expected
    ]


@pytest.mark.parametrize("params", [{"format": 9}, {"query": "x" * 201}, {"rating": 9}], ids=str)
def test_a_bad_export_is_refused_before_the_file_begins(project, params):
    response = project.get("/v1/conversations/export", **params)
    assert next(iter(params)) in error_of(response, 400, "INVALID_ARGUMENT")
