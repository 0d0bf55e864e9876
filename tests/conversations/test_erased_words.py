"""A visitor's words are typed into every path that stores them, erased, and searched for."""

from datetime import timedelta

import pytest

from tests.support import handoffs, shop
from tests.support.api import ok
from tests.support.checks import add_check, run, status_of
from tests.support.curated import curate
from tests.support.keyholder import Keyholder
from tests.support.leaks import holds_any, new_words
from tests.support.receiver import register
from tests.support.server import wait_for

ANSWER = "Yes, we sell wholesale from ten kilos."


def places_with(server, words):
    places = {"rows": server.stored_rows(), "log": server.output.encode(), **server.stored_files()}
    for path in server.data_dir.rglob("*"):
        if path.is_file():
            places[path.name] = path.read_bytes()
    # A word index stores only the letters in which a word differs from the one before.
    ends = [word[3:] for word in words]
    return {name for name, data in places.items() if holds_any(data, ends)}


def path_of(reply):
    return f"/v1/conversations/{reply['conversation']['conversation_id']}"


def make_check(project, reply):
    message_id = reply["conversation"]["message_id"]
    return ok(project.post(f"/v1/messages/{message_id}/check", request_id=message_id))


def gap_with(project, word):
    def listed():
        return [one for one in project.list("knowledge-gaps") if word in one["question"]]

    return wait_for(listed, "the gap")[0]


def approve(project, gap, **fields):
    return ok(project.post(f"/v1/knowledge-gaps/{gap['id']}/approve", answer=ANSWER, **fields))


def erase(project, reply):
    return ok(project.post(f"{project.path}/visitors/erase", visitor_token=reply.visitor_token))


def wait_for_deliveries(receiver, words):
    def heard():
        bodies = b"".join(one.body for one in receiver.requests)
        return all(word.encode() in bodies for word in words)

    wait_for(heard, "the webhooks")


@pytest.fixture
def refunds(project, receiver):
    project.update(handoff_enabled=True)
    register(project, receiver)
    return project.add_text("Refunds", "You can return an order within 30 days of delivery.")


def test_checks_and_handoffs(server, project, refunds, receiver):
    words = asked, reworded, comment, note, address = new_words(5)
    visitor = project.visitor()
    first = visitor.ask(f"{shop.REFUND_QUESTION} I am {asked}.")
    second = visitor.ask(f"{shop.OFF_TOPIC_QUESTION} {reworded}", after=first)
    check, other = make_check(project, first), make_check(project, second)
    project.rate(first, "DOWN", comment=comment)
    assert asked in str(project.list("review-items"))
    ok(handoffs.leave(visitor, after=first, message=note, email=f"{address}@example.com"))
    ok(project.delete(path_of(first)))
    ok(project.delete(f"/v1/documents/{refunds['id']}"))
    ok(project.patch(f"/v1/checks/{other['id']}", expect_refusal=False))
    assert [status_of(run(project, one)) for one in (check, other)] == ["FAILING"] * 2
    wait_for_deliveries(receiver, [asked, reworded, note])
    ok(project.patch(f"/v1/checks/{other['id']}", question="Who won?", earlier_questions=[]))
    assert places_with(server, words)

    erase(project, first)

    assert places_with(server, words) == set()
    assert [one["id"] for one in project.list("checks")] == [other["id"]]
    assert not server.sql("SELECT * FROM receipt WHERE check_id = :id", id=other["id"])


@pytest.mark.parametrize("title", ["", "Wholesale"])
def test_an_approved_answer_and_what_cited_it(server, project, refunds, receiver, title):
    words = (name,) = new_words(1)
    reply = project.visitor().ask(f"I am {name} [sic], do you sell wholesale?")
    gap = approve(project, gap_with(project, name), title=title)
    stranger = project.visitor()
    cited = stranger.ask("Do you sell wholesale?")
    assert name in str(cited.events)
    ok(handoffs.leave(stranger, after=cited))
    with_keys = Keyholder.on_the_site(project).chat()
    assert name in str(with_keys.ask("Do you sell wholesale?").events)
    watching = make_check(project, cited)
    failing = add_check(project, "Can I buy wholesale?", expected_phrases=["five kilos"])
    assert [status_of(run(project, one)) for one in (watching, failing)] == ["PASSING", "FAILING"]
    wait_for_deliveries(receiver, words)
    ok(project.delete(path_of(reply)))

    erase(project, reply)

    assert places_with(server, words) == set()
    assert name not in str(with_keys.said())
    document = project.settled({"id": gap["document_id"]})
    assert document["title"] == (title or ANSWER)
    assert ANSWER in project.ask("Do you sell wholesale?").text
    assert ANSWER in ok(project.get(path_of(cited)))["messages"][1]["text"]
    assert status_of(run(project, watching)) == "PASSING"
    assert places_with(server, words) == set()


def test_a_wording_goes_with_the_last_of_its_visitors_or_when_it_is_replaced(server, project):
    shared, replaced = new_words(2)
    first, second = (project.visitor().ask(f"Do you sell {shared}?") for _ in range(2))
    wait_for(lambda: gap_with(project, shared)["conversation_count"] == 2)
    document = {"id": approve(project, gap_with(project, shared))["document_id"]}
    erase(project, first)
    assert shared in project.settled(document)["title"]
    erase(project, second)
    assert places_with(server, [shared]) == set()

    reply = project.visitor().ask(f"Who won the {replaced} marathon in 1998?")
    gap = approve(project, gap_with(project, replaced))
    approve(project, gap, question="Who won the marathon?", left_out_questions=[gap["question"]])
    ok(project.delete(path_of(reply)))
    wait_for(lambda: not places_with(server, [replaced]), "the words to go", seconds=30)


def test_a_correction_loses_its_visitors_wording_and_keeps_the_owners(server, project, refunds):
    words = (name,) = new_words(1)
    question = f"I am {name}, do you sell wholesale?"
    reply, own = project.visitor().ask(question), "Do you sell wholesale?"
    corrected = reply["conversation"]["message_id"]
    curate(project, question, own, text=ANSWER, message_id=corrected)
    assert project.visitor().ask(own).text == ANSWER
    ok(project.delete(path_of(reply)))

    erase(project, reply)

    assert places_with(server, words) == set()
    assert [one["questions"] for one in project.list("curated-answers")] == [[own]]


def test_a_question_that_was_cut_short_to_be_published(server, project):
    words = (name,) = new_words(1)
    reply = project.visitor().ask(f"Who won the {name} marathon{', or the race' * 40}?")
    approve(project, gap_with(project, name))

    erase(project, reply)

    assert places_with(server, words) == set()


def test_a_question_that_was_answered_in_parts(server, project, refunds):
    words = (name,) = new_words(1)
    phone = "What is your phone number?"
    curate(project, phone, text="555 0100.")
    reply = project.visitor().ask(f"{phone} How many days does {name} have to return an order?")
    assert reply.citations

    erase(project, reply)

    assert places_with(server, words) == set()


@pytest.mark.parametrize("way", ["question", "conversation", "retention"])
def test_deletion(server, project, refunds, receiver, vendor, way):
    words = asked, refused, comment = new_words(3)
    visitor = project.visitor()
    first = visitor.ask(f"{shop.REFUND_QUESTION} I am {asked}.")
    second = visitor.ask(f"Who won the {refused} marathon in 1998?", after=first)
    project.rate(first, "DOWN", comment=comment)
    assert asked in str(project.list("review-items"))
    project.update(chat_provider="openai", chat_model="any")
    rewriting = f"May {asked} return a kettle from {refused}?"
    vendor.reply(lambda request: [rewriting if "Last message" in str(request) else "NO_ANSWER"])
    follow_up = visitor.ask("And a kettle?", after=first)
    trace = f"/v1/messages/{follow_up['conversation']['message_id']}/trace"
    assert asked in ok(project.get(trace))["query"]
    ok(handoffs.leave(visitor, after=first))
    wait_for_deliveries(receiver, words)

    if way == "question":
        for reply in first, second:
            own = f"/v1/visitor/messages/{reply['conversation']['message_id']}"
            ok(visitor.request("DELETE", own, {"x-visitor-token": first.visitor_token}))
        assert ok(project.get(trace))["query"] == "And a kettle?"
    elif way == "conversation":
        ok(project.delete(path_of(first)))
    else:
        its_id = first["conversation"]["conversation_id"]
        server.backdate("conversation", timedelta(days=8), id=its_id)
        project.update(conversation_retention_days=7)

    wait_for(lambda: not places_with(server, words), "the words to go", seconds=30)


def test_many_conversations_are_erased_in_steps(project):
    visitor = project.visitor(rate_limit_per_minute=100)
    first = visitor.ask("Hello")
    for _ in range(11):
        visitor.ask("Hello", headers={"x-visitor-token": first.visitor_token})
    named = {"conversation_id": first["conversation"]["conversation_id"]}
    assert ok(project.post(f"{project.path}/visitors/erase", **named))["conversation_count"] == 12
    assert ok(project.get("/v1/conversations"))["items"] == []
