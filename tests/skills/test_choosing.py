"""When a skill is called, within what limits, and what the reply then rests on."""

import threading

import pytest

from citewell.answer.generation.skill_calls import MAX_CALLS, MAX_STEPS
from citewell.v1 import conversation_pb2 as pb
from tests.support import shop
from tests.support.api import ok
from tests.support.skills import WHERE_IS_IT, calls_in, chat_of, statuses
from tests.support.vendors import ERROR_IN_STREAM, Call

ORDER = Call("get_order", {"number": 1001})
MISFIT = Call("get_order", {"number": "first"})


def traced(project, answer):
    trace = ok(project.get(f"/v1/messages/{answer['conversation'].message_id}/trace"))
    return trace.get("skill_calls", [])


def test_a_skill_answers_what_the_gate_would_refuse(project, vendor, example_shop):
    shop.stock(project)
    chat = chat_of(project, example_shop)
    vendor.script(["Unchecked words. ", ORDER], ["It has shipped [1]."])

    answer = chat.ask("Any news of 1001?")

    assert answer.names == ["conversation", "embed", "token", "citations", "trace", "done"]
    assert (answer.text, answer["done"].outcome) == ("It has shipped.", pb.OUTCOME_GENERATED)
    assert not answer["citations"].items
    assert statuses(answer) == [["processing", "finished"]]
    (call,) = calls_in(chat, answer)
    assert (call.preview["title"], call.preview["text"]) == ("Your order", "1001")
    assert "Sencha" in chat.latest(call.preview["cards"][0]).content
    assert "Sencha" in vendor.requests[-1].tool_results[0]
    (entry,) = traced(project, answer)
    assert (entry["tool"], entry["embed_id"]) == ("get_order", call.id)
    assert entry["status"] == "EMBED_STATUS_FINISHED"
    assert not answer["trace"].skill_calls  # They are the owner's to read.


def test_the_gate_still_holds_for_a_model_that_calls_nothing(project, vendor, example_shop):
    shop.stock(project)
    chat = chat_of(project, example_shop)
    essay = Call("ask_visitor", {"question": "The capital of France is Paris."})
    for in_vain in [], [[essay]], [[Call("atlas", {})]], [[MISFIT]]:
        vendor.script(*in_vain, ["Paris."])
        answer = chat.ask(shop.OFF_TOPIC_QUESTION)
        assert "Paris" not in answer.text
        assert answer["done"].refusal_reason == pb.REFUSAL_REASON_LOW_CONFIDENCE

    vendor.script([Call("ask_visitor", {"question": "Which order do you mean?"})])
    answer = chat.ask("Where is my parcel?")
    assert (answer.text, answer["done"].answered) == ("Which order do you mean?", True)


def test_a_call_that_fails_does_not_open_the_gate(project, vendor, example_shop):
    chat = chat_of(project, example_shop)
    anothers = Call("get_order", {"number": 2001})
    vendor.script([anothers, "Paris. "], ["The capital of France is Paris."])
    answer = chat.ask(shop.OFF_TOPIC_QUESTION)
    assert statuses(answer) == [["processing", "error"]]
    assert answer.text == "Your order"

    vendor.script([anothers], ["NO_ANSWER"])
    assert not chat.ask(shop.OFF_TOPIC_QUESTION)["done"].answered

    vendor.script([anothers], [ORDER], ["Yours has shipped."])
    assert chat.ask(WHERE_IS_IT).text == "Yours has shipped."


def test_passages_and_results_are_joined_in_one_reply(project, vendor, example_shop):
    shop.stock(project)
    said = "Yours has shipped. Refunds take 99 years [1]."
    vendor.script(["Let me look.", ORDER], [said])

    answer = chat_of(project, example_shop).ask(shop.REFUND_QUESTION)

    assert answer.text == f"Let me look.\n\n{said}"
    assert len(answer["citations"].items) == 1
    (doubted,) = answer["citations"].unsupported_sentences
    assert "99 years" in doubted

    vendor.script([Call("atlas", {}), MISFIT], ["Refunds take 99 years."])  # Neither gave a result.
    answer = chat_of(project, example_shop).ask(shop.REFUND_QUESTION)
    assert answer["citations"].unsupported_sentences == ["Refunds take 99 years."]


def test_arguments_that_miss_the_schema_go_back_once(project, vendor, example_shop):
    chat = chat_of(project, example_shop)
    vendor.script([MISFIT], [ORDER], ["Shipped."])
    answer = chat.ask(WHERE_IS_IT)
    assert "“number”" in vendor.requests[-1].tool_errors[0]
    assert statuses(answer) == [["processing", "finished"]]
    assert [bool(one.get("error")) for one in traced(project, answer)] == [True, False]

    vendor.script([MISFIT, "I could not look it up."])
    answer = chat.ask(WHERE_IS_IT)
    assert statuses(answer) == [["processing", "error"]]
    assert len(traced(project, answer)) == 2
    assert not vendor.requests[-1].conversation.may_call
    assert answer["done"].answered


def test_a_failing_or_slow_tool_ends_its_own_embed(project, vendor, example_shop):
    example_shop.skills["track_parcel"].update(http={"time_limit_seconds": 1})
    chat = chat_of(project, example_shop)
    slow, anothers = Call("track_parcel", {"number": 1001}), Call("get_order", {"number": 2001})
    vendor.script([slow, anothers, ORDER], ["I could not find all of it."])

    answer = chat.ask(WHERE_IS_IT)

    assert [told[-1] for told in statuses(answer)] == ["error", "error", "finished"]
    late, missing, _ = calls_in(chat, answer)
    assert "more than 1 second" in late.preview["error"]
    assert "no order 2001" in missing.preview["error"]
    assert answer["done"].answered

    vendor.script([ORDER], [])
    stranger = chat_of(project)
    answer = stranger.ask(WHERE_IS_IT)
    assert "signed in" in calls_in(stranger, answer)[0].preview["error"]
    assert answer.text == "Your order"  # The model said nothing.


def test_a_reply_has_only_so_many_steps_and_calls(project, vendor, example_shop):
    chat = chat_of(project, example_shop)
    vendor.script(lambda asked: [Call("get_order", {"number": len(asked.tool_results) + 1})])
    assert len(statuses(chat.ask(WHERE_IS_IT))) == MAX_STEPS

    many = [Call("get_order", {"number": n}) for n in (1, *range(1, MAX_CALLS + 3))]
    vendor.script(many, ["Done."])
    assert len(statuses(chat.ask(WHERE_IS_IT))) == MAX_CALLS
    assert f"up to {MAX_CALLS} calls" in vendor.requests[-1].tool_results[-1]
    assert not vendor.refusals


def test_calls_count_against_the_caps(project, vendor, example_shop):
    project.update(daily_skill_call_limit=1)
    chat = chat_of(project, example_shop)
    vendor.script([ORDER, Call("list_stores", {})], ["Shipped."])

    answer = chat.ask(WHERE_IS_IT)

    assert len(statuses(answer)) == 1
    assert "daily_skill_call_limit" in traced(project, answer)[1]["error"]
    vendor.requests.clear()
    assert not chat_of(project, example_shop).ask(WHERE_IS_IT)["done"].answered
    assert not vendor.requests


def test_an_address_has_a_share_of_the_calls(project, vendor, example_shop):
    project.update(daily_skill_call_limit=20)

    def ask(chat):
        vendor.script([Call("get_order", {"number": n}) for n in range(1, 5)], ["Done."])
        return chat.ask(WHERE_IS_IT)

    answers = [ask(chat_of(project, example_shop)) for _ in range(3)]

    assert [len(statuses(answer)) for answer in answers] == [4, 4, 2]
    assert "its share" in traced(project, answers[-1])[-1]["error"]
    neighbour = chat_of(project, example_shop)
    neighbour.visitor.headers["x-forwarded-for"] = "127.0.0.2"
    assert len(statuses(ask(neighbour))) == 4
    assert int(ok(project.get(f"{project.path}/usage"))["skill_calls_today"]) == 14


def test_a_model_that_fails_loses_no_result(project, vendor, example_shop):
    chat = chat_of(project, example_shop)
    vendor.script([ERROR_IN_STREAM])
    assert "unavailable" in chat.ask(WHERE_IS_IT)["error"].message

    vendor.script([ORDER], [ERROR_IN_STREAM])
    assert chat.ask(WHERE_IS_IT).names[-1] == "error"
    (kept,) = chat.read().messages[-1].embeds
    assert chat.latest(kept.embed_id).preview["cards"]


def test_a_placeholder_does_not_wait_for_the_model_to_finish(project, vendor, example_shop):
    go_on = threading.Event()
    vendor.script([Call("list_stores", {}), go_on], ["Two."])
    names = []
    for name, _ in project.visitor().chat("Where are your stores?"):
        names.append(name)
        if name == "embed":
            go_on.set()
    assert names[:3] == ["conversation", "embed", "embed"]


@pytest.mark.parametrize("uses_skill", [True, False])
def test_only_answers_without_skills_are_cached(server, project, vendor, example_shop, uses_skill):
    shop.stock(project)
    vendor.script(*[[ORDER]] * uses_skill, ["Within 30 days [1]."])
    assert chat_of(project, example_shop).ask(shop.REFUND_QUESTION)["citations"].items

    kept = server.sql("SELECT 1 FROM cached_answer WHERE project_id = :id", id=project.id)
    assert len(kept) == (not uses_skill)
    vendor.script(["Within 30 days [1]."])
    assert project.ask(shop.REFUND_QUESTION)["trace"].get("cache_hit", False) == (not uses_skill)
