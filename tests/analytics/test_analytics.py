from datetime import UTC, datetime

import pytest

from tests.support import shop
from tests.support.api import error_of, ok
from tests.support.curated import curate
from tests.support.keyholder import Keyholder
from tests.support.vendors import Call


def analytics(project, **params):
    return ok(project.get(f"{project.path}/analytics", **params))


def test_the_totals_count_visitors_and_leave_tests_out(project, vendor):
    refunds = shop.stock(project)
    project.update(chat_provider="openai", input_token_price=1e6, output_token_price=2e6)
    vendor.reply("You have", " 30 days [1].")
    visitor, sandbox = project.visitor(), project.visitor("SANDBOX")
    first, cached = visitor.ask(shop.REFUND_QUESTION), visitor.ask(shop.REFUND_QUESTION)
    visitor.ask("Thanks", after=first)
    refused = visitor.ask(shop.OFF_TOPIC_QUESTION)
    for reply, rating in (first, "DOWN"), (first, "UP"), (cached, "UP"), (refused, "DOWN"):
        project.rate(reply, rating)
    project.rate(sandbox.ask("How do I track a parcel?"), "DOWN")

    report = analytics(project)

    total = report["total"]
    assert (total["conversation_count"], total["question_count"]) == (3, 4)
    assert (total["answer_count"], total["refusal_count"], total["cache_hit_rate"]) == (2, 1, 0.5)
    assert (total["satisfaction"], total["refusal_rate"]) == pytest.approx((2 / 3, 1 / 3))
    assert (total["input_tokens"], total["output_tokens"], total["cost"]) == ("42", "2", 46)
    assert 0 < total["mean_confidence"] < 1
    assert 0 < total["median_milliseconds"] <= total["p95_milliseconds"]
    assert sum(period["question_count"] for period in report["periods"]) == 4
    assert "satisfaction" not in report["previous_total"]
    assert report["most_cited_documents"] == [
        {"document_id": refunds["id"], "title": "Refund policy", "citation_count": 2}
    ]
    assert [one["title"] for one in report["never_cited_documents"]] == ["Shipping"]
    assert [one["title"] for one in project.list("documents", cited=False)] == ["Shipping"]


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Asia/Kathmandu", "Pacific/Pago_Pago"])
def test_a_question_falls_on_the_viewers_day(project, zone):
    conversation_id = project.ask("Hello")["conversation"]["conversation_id"]
    reply = ok(project.get(f"/v1/conversations/{conversation_id}"))["messages"][-1]
    periods = analytics(project, time_zone=zone)["periods"]
    (busy,) = [period for period in periods if period["question_count"]]
    times = busy["start_time"], reply["create_time"], busy["end_time"]
    start, asked, end = map(datetime.fromisoformat, times)
    assert (len(periods), start <= asked < end) == (30, True)


def test_the_day_that_clocks_go_forward_has_23_hours(project):
    day = {"start_date": "2026-03-29", "end_date": "2026-03-29", "time_zone": "Europe/Paris"}
    periods = analytics(project, **day)["periods"]
    assert len(periods) == 23
    assert datetime.fromisoformat(periods[0]["start_time"]) == datetime(2026, 3, 28, 23, tzinfo=UTC)


@pytest.mark.parametrize(
    "params",
    [
        {"time_zone": "Mars/Olympus"},
        {"time_zone": "../UTC"},
        {"start_date": "yesterday"},
        {"start_date": "2020-01-01"},
        {"end_date": "0001-01-01"},
    ],
    ids=str,
)
def test_a_bad_window_names_its_field(project, params):
    response = project.get(f"{project.path}/analytics", **params)
    assert next(iter(params)) in error_of(response, 400, "INVALID_ARGUMENT")


def test_a_threshold_is_previewed_on_recent_questions(project):
    shop.stock(project)
    for question in shop.REFUND_QUESTION, "Hello", shop.OFF_TOPIC_QUESTION:
        project.ask(question)

    def fates(**params):
        questions = ok(project.get(f"{project.path}/threshold-preview", **params))["questions"]
        return [(one["question"], one["passed"], one["would_pass"]) for one in questions]

    assert fates() == [(shop.OFF_TOPIC_QUESTION, False, False), (shop.REFUND_QUESTION, True, True)]
    assert [fate[2] for fate in fates(confidence_threshold=0)] == [True, True]
    assert [fate[2] for fate in fates(confidence_threshold=1)] == [False, False]


def test_the_preview_moves_only_what_the_threshold_decides(project, vendor):
    project.ask(shop.REFUND_QUESTION)
    shop.stock(project)
    curate(project, "Do you ship to Canada?", text="Yes.")
    project.ask("Do you ship to Canada?")
    project.update(chat_provider="openai", chat_model="any")
    vendor.reply("You can return any order within 30 days of delivery [1].")
    project.ask(shop.REFUND_QUESTION)
    project.add_skill("application")
    files = [{"path": "index.html", "content": "<h1>Timer</h1>"}]
    vendor.script([Call("application_create", {"name": "Timer", "files": files})], ["Here it is."])
    Keyholder(project).chat().ask("Make me a stopwatch")

    def fates(threshold):
        preview = project.get(f"{project.path}/threshold-preview", confidence_threshold=threshold)
        return [
            (one["decider"].removeprefix("DECIDER_"), one["passes_now"], one["would_pass"])
            for one in ok(preview)["questions"]
        ]

    unmoved = [
        ("SKILL", True, True),
        ("CHAT_MODEL", True, True),
        ("CURATED_ANSWER", True, True),
        ("NO_CONTENT", False, False),
    ]
    assert fates(0) == fates(0.35) == fates(1) == unmoved
    project.update(chat_when_unsure=False)
    assert fates(1)[1] == ("THRESHOLD", True, False)
    project.update(confidence_threshold=1)
    assert fates(1)[1] == ("THRESHOLD", False, False)
