"""The review queue: what enters it, how it is grouped and ranked, and what takes it out."""

import pytest

from tests.support import handoffs, shop
from tests.support.api import choose_suggestion, error_of, ok
from tests.support.curated import curate, path_of
from tests.support.keyholder import PRIVATE, Keyholder
from tests.support.server import wait_for

RETURNS = shop.REFUND_QUESTION
RETURNS_AGAIN = "How many days do I have for returning an order?"
TRACKING = "How do I track a parcel?"
WHOLESALE = "Do you sell wholesale to restaurants?"


@pytest.fixture
def visitor(project):
    shop.stock(project)
    return project.visitor(rate_limit_per_minute=1_000)


def queue(project, status="OPEN"):
    return project.list("review-items", status=f"REVIEW_STATUS_{status}")


def reasons(item):
    return {
        one["reason"].removeprefix("REVIEW_REASON_"): one["visitor_count"]
        for one in item["reasons"]
    }


def wordings(item):
    return [one["question"] for one in item["wordings"]]


def rate_down(project, visitor, question, after=None, **fields):
    reply = visitor.ask(question, after=after)
    project.rate(reply, "DOWN", **fields)
    return reply


def act(project, item, verb):
    return project.post(f"/v1/review-items/{item['id']}/{verb}")


def test_ratings_are_grouped_by_meaning_and_ranked_by_visitors(project, visitor):
    insistent = rate_down(project, visitor, TRACKING)
    elsewhere = visitor.ask(TRACKING, headers={"x-visitor-token": insistent.visitor_token})
    project.rate(elsewhere, "DOWN")
    rate_down(project, visitor, RETURNS, comment="It is 14 days now")
    last = rate_down(project, visitor, RETURNS_AGAIN)
    rate_down(project, project.visitor("SANDBOX"), "Do gift cards expire?")
    project.rate(visitor.ask("Do gift cards expire?"), "UP")

    returns, tracking = queue(project)

    assert (returns["visitor_count"], reasons(returns)) == (2, {"RATED_DOWN": 2})
    assert (returns["question"], wordings(returns)) == (RETURNS, [RETURNS, RETURNS_AGAIN])
    assert returns["reply"]["text"] == last.text
    assert returns["conversation_id"] == last["conversation"]["conversation_id"]
    assert [one["text"] for one in returns["comments"]] == ["It is 14 days now"]
    assert (tracking["question"], tracking["visitor_count"]) == (TRACKING, 1)
    assert ok(project.get(f"/v1/review-items/{returns['id']}")) == returns
    first = ok(project.get(f"{project.path}/review-items", page_size=1))
    assert (first["items"], first["open_count"]) == ([returns], 2)
    assert project.list("review-items", page_token=first["next_page_token"]) == [tracking]

    project.rate(last, "UNSPECIFIED")
    project.rate(insistent, "UP")
    project.rate(elsewhere, "UP")
    assert [(wordings(one), one["visitor_count"]) for one in queue(project)] == [([RETURNS], 1)]


def test_asking_again_or_for_a_person_counts_against_the_answer_before(project, visitor):
    project.update(handoff_enabled=True)
    content = visitor.ask(RETURNS)
    visitor.ask("Do gift cards expire?", after=content)
    ok(handoffs.leave(visitor, after=visitor.ask("Hello")))
    assert queue(project) == []

    first = visitor.ask(RETURNS)
    visitor.ask(RETURNS_AGAIN, after=first)
    (item,) = queue(project)
    assert (item["question"], reasons(item)) == (RETURNS, {"ASKED_AGAIN": 1})
    assert item["reply"]["id"] == first["conversation"]["message_id"]

    ok(handoffs.leave(visitor, after=visitor.ask(RETURNS)))
    both = visitor.ask(RETURNS)
    asking = visitor.ask("I want to talk to a human", after=both)
    assert asking["done"]["outcome"] == "OUTCOME_HANDOFF"
    assert reasons(queue(project)[0]) == {"HANDOFF": 2, "ASKED_AGAIN": 1}
    ok(handoffs.leave(visitor, after=both))
    assert [one["visitor_count"] for one in queue(project)] == [3]


@pytest.mark.parametrize("is_gap_first", [True, False])
def test_a_gap_is_one_item_with_the_wrong_answers_to_its_question(project, visitor, is_gap_first):
    answered = visitor.ask(RETURNS)
    shop.make_unsure(project)
    steps = [lambda: visitor.ask(RETURNS_AGAIN), lambda: project.rate(answered, "DOWN")]

    for step in steps if is_gap_first else reversed(steps):
        step()
        (item,) = queue(project)

    assert (item["visitor_count"], reasons(item)) == (2, {"RATED_DOWN": 1, "NOT_SURE": 1})
    assert item["gap_id"] == project.list("knowledge-gaps")[0]["id"]
    assert item["reply"]["text"] == answered.text


def test_an_item_follows_its_gap(project, visitor):
    rate_down(project, visitor, WHOLESALE)
    visitor.ask(shop.OFF_TOPIC_QUESTION)
    gaps = {one["question"]: one["gap_id"] for one in queue(project)}
    assert gaps.keys() == {WHOLESALE, shop.OFF_TOPIC_QUESTION}
    path = f"/v1/knowledge-gaps/{gaps[shop.OFF_TOPIC_QUESTION]}"

    ok(project.post(f"{path}/merge", other_gap_ids=[gaps[WHOLESALE]]))
    (item,) = queue(project)
    assert (item["visitor_count"], reasons(item)["RATED_DOWN"]) == (2, 1)

    ok(project.delete(path))
    assert (queue(project), len(queue(project, "DISMISSED"))) == ([], 1)
    assert ok(act(project, item, "reopen")) == item
    assert len(project.list("knowledge-gaps")) == 1

    ok(project.post(f"{path}/approve", answer="Yes, we sell wholesale from ten kilos."))
    assert queue(project) == []
    assert [one["id"] for one in queue(project, "FIXED")] == [item["id"]]
    assert "fixed" in error_of(act(project, item, "reopen"), 400, "FAILED_PRECONDITION")


@pytest.mark.parametrize("question", [RETURNS, WHOLESALE])
def test_a_dismissed_item_comes_back_when_undone_or_with_new_trouble(project, visitor, question):
    rate_down(project, visitor, question)
    (item,) = queue(project)

    for _ in range(2):
        assert ok(act(project, item, "dismiss"))["status"] == "REVIEW_STATUS_DISMISSED"
    assert ok(project.get(f"{project.path}/review-items"))["open_count"] == 0
    assert [one["question"] for one in queue(project, "DISMISSED")] == [question]
    ok(act(project, item, "reopen"))
    assert queue(project) == [item]

    ok(act(project, item, "dismiss"))
    if (reply := visitor.ask(question)).answered:
        project.rate(reply, "DOWN")
    assert [(one["id"], one["visitor_count"]) for one in queue(project)] == [(item["id"], 2)]


def test_a_suggestion_that_two_visitors_chose_is_offered_as_it_reads_now(project, visitor):
    shop.make_unsure(project)
    first = visitor.ask(RETURNS)
    choose_suggestion(visitor, first, "30 days")
    choose_suggestion(visitor, visitor.ask(RETURNS, after=first), "30 days")
    visitor.ask(RETURNS)
    assert not queue(project)[0].get("suggested_fix")

    choose_suggestion(visitor, visitor.ask(RETURNS_AGAIN), "30 days")
    fix = queue(project)[0]["suggested_fix"]
    assert (fix["visitor_count"], "30 days" in fix["passage"]["quote"]) == (2, True)

    path = f"/v1/documents/{fix['passage']['document_id']}"
    edited = ok(project.put(f"{path}/text", text=shop.REFUNDS.replace("30 days", "14 days")))
    chunks = {one["id"]: one["content"] for one in project.settled(edited)["chunks"]}
    passage = queue(project)[0]["suggested_fix"]["passage"]
    assert "14 days" in chunks[passage["chunk_id"]] == passage["quote"]
    ok(project.delete(path))
    assert not queue(project)[0].get("suggested_fix")


def test_a_deleted_conversation_leaves_the_queue_and_the_rest_still_group(project, visitor):
    first = rate_down(project, visitor, RETURNS_AGAIN, comment="Wrong")
    rate_down(project, visitor, RETURNS)
    refused = visitor.ask(WHOLESALE)
    assert len(queue(project)) == 2

    for reply in first, refused:
        ok(project.delete(f"/v1/conversations/{reply['conversation']['conversation_id']}"))

    (item,) = queue(project)
    assert (item["visitor_count"], wordings(item), item["comments"]) == (1, [RETURNS], [])
    rate_down(project, visitor, RETURNS_AGAIN)
    assert [one["visitor_count"] for one in queue(project)] == [2]


def test_a_follow_up_comes_with_the_question_before_it(project, visitor):
    first = visitor.ask(shop.OFF_TOPIC_QUESTION)
    visitor.ask(TRACKING, after=first)
    rate_down(project, visitor, RETURNS, after=first)
    visitor.ask("Do gift cards expire?", after=first)

    earlier = {one["question"]: one["wordings"][0]["earlier_question"] for one in queue(project)}

    assert (earlier[RETURNS], earlier[shop.OFF_TOPIC_QUESTION]) == (TRACKING, "")


def test_a_private_follow_up_does_not_reveal_the_question_before_it(project, visitor):
    project.update(privacy_mode=PRIVATE)
    chat = Keyholder(project).chat()
    for question in TRACKING, shop.OFF_TOPIC_QUESTION:
        chat.ask(question)
    *_, refused, _ = chat.read().messages

    key = chat.unseal(refused.record.seal, refused.id)
    chat.visitor.call("SendQuestionToOwner", message_id=refused.id, data_key=key)

    (item,) = wait_for(lambda: queue(project))
    assert [one["earlier_question"] for one in item["wordings"]] == [""]


def test_a_private_project_queues_only_what_visitors_sent(project, visitor):
    project.update(privacy_mode=PRIVATE)
    chat = Keyholder(project).chat()
    for question in WHOLESALE, RETURNS, RETURNS_AGAIN:
        chat.ask(question)
    refused, _, _, answer, *_ = chat.read().messages
    ok(project.post(f"/v1/messages/{answer.id}/feedback", rating="RATING_DOWN"))
    assert queue(project) == []

    key = chat.unseal(refused.record.seal, refused.id)
    chat.visitor.call("SendQuestionToOwner", message_id=refused.id, data_key=key)

    (item,) = wait_for(lambda: queue(project))
    assert (wordings(item), item["reply"]["text"]) == ([WHOLESALE], "")


@pytest.mark.parametrize("wording", [RETURNS, RETURNS_AGAIN])
def test_a_curated_answer_fixes_an_item_until_it_is_rated_down_itself(project, visitor, wording):
    rate_down(project, visitor, RETURNS, comment="Wrong")
    rate_down(project, visitor, TRACKING)
    before_the_fix = visitor.ask(RETURNS)
    assert len(queue(project)) == 2

    answer = ok(
        project.post(f"{project.path}/curated-answers", questions=[wording], text="A week.")
    )
    project.rate(before_the_fix, "DOWN")
    assert [one["question"] for one in queue(project)] == [TRACKING]

    rate_down(project, visitor, RETURNS)
    item = next(one for one in queue(project) if one["question"] == RETURNS)
    assert (item["visitor_count"], item["comments"]) == (1, [])
    assert item["reply"]["curated_answer_id"] == answer["id"]

    path = f"/v1/curated-answers/{answer['id']}"
    ok(project.patch(path, text="Two weeks."))
    assert [one["id"] for one in queue(project, "FIXED")] == [item["id"]]
    ok(project.delete(path))
    assert [one["visitor_count"] for one in queue(project)] == [3, 1]


def test_an_item_comes_back_when_its_wording_leaves_the_answer(project, visitor):
    rate_down(project, visitor, TRACKING)
    assert len(queue(project)) == 1
    answer = curate(project, TRACKING, WHOLESALE, text="Ask us.")
    assert queue(project) == []
    ok(project.patch(path_of(answer), questions=[WHOLESALE]))
    assert [one["question"] for one in queue(project)] == [TRACKING]


def test_a_wording_that_a_fix_took_from_the_queue_is_erased_with_its_visitor(project, visitor):
    first = rate_down(project, visitor, RETURNS)
    rate_down(project, visitor, RETURNS_AGAIN)
    (item,) = queue(project)
    fix = {"questions": wordings(item), "text": "A week."}
    path = f"{project.path}/curated-answers?message_id={item['reply']['id']}"
    ok(project.post(path, **fix))

    ok(project.post(f"{project.path}/visitors/erase", visitor_token=first.visitor_token))

    assert project.list("curated-answers")[0]["questions"] == [RETURNS_AGAIN]
    assert [wordings(one) for one in queue(project, "FIXED")] == [[RETURNS_AGAIN]]
