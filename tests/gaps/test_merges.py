import pytest

from tests.support import shop
from tests.support.api import error_of, ok

CARDS, NEAR_MISS = shop.NEARLY_THE_SAME_QUESTIONS
JOBS = "Are you hiring at the moment?"
WHOLESALE = "Do you sell wholesale to restaurants?"
WHOLESALE_AGAIN = "Is wholesale available for a restaurant?"
GAPS = "/v1/knowledge-gaps"


@pytest.fixture
def refuse(project):
    def refuse(*questions):
        """Returns the id of each question's gap."""
        for question in questions:
            assert not project.visitor().ask(question).answered
        gaps = project.list("knowledge-gaps")
        ids = {one["question"]: gap["id"] for gap in gaps for one in gap["examples"]}
        return [ids[question] for question in questions]

    shop.stock(project)
    project.update(confidence_threshold=1)
    return refuse


def merge(project, gap_id, *other_ids):
    return ok(project.post(f"{GAPS}/{gap_id}/merge", other_gap_ids=list(other_ids)))


def undo(project, gap_id, other_id):
    return project.post(f"{GAPS}/{gap_id}/undo-merge", other_gap_id=other_id)


def suggested(project, **filters):
    pairs = project.list("gap-merge-suggestions", **filters)
    return [(pair["gap"]["id"], pair["other_gap"]["id"]) for pair in pairs]


def counts(project):
    return {gap["id"]: gap["occurrence_count"] for gap in project.list("knowledge-gaps")}


def test_a_near_match_is_suggested_while_both_are_open_and_until_it_is_declined(project, refuse):
    cards, near, jobs = refuse(CARDS, NEAR_MISS, JOBS)
    assert suggested(project) == suggested(project, gap_id=near) == [(cards, near)]
    assert suggested(project, gap_id=jobs) == []
    ok(project.delete(f"{GAPS}/{near}"))
    assert suggested(project) == []
    ok(project.post(f"{GAPS}/{near}/reopen"))
    merge(project, jobs, near)
    assert suggested(project) == [(cards, jobs)]
    unknown = project.post(f"{GAPS}/{cards}/decline-merge", other_gap_id=near)
    assert "other_gap_id" in error_of(unknown, 404, "NOT_FOUND")

    ok(project.post(f"{GAPS}/{cards}/decline-merge", other_gap_id=jobs))

    ok(undo(project, jobs, near))
    assert refuse(CARDS, NEAR_MISS) == [cards, near]
    assert suggested(project) == []


def test_undoing_merges_puts_each_question_back_with_those_that_followed_it(project, refuse):
    wholesale, cards, jobs = refuse(WHOLESALE, CARDS, JOBS)
    merge(project, cards, wholesale)
    merge(project, jobs, cards)
    assert refuse(WHOLESALE_AGAIN, JOBS) == [jobs, jobs]
    (merged,) = ok(project.get(f"{GAPS}/{jobs}"))["merged_gaps"]
    assert (merged["id"], merged["occurrence_count"]) == (cards, 3)
    assert "merged_gaps" in error_of(undo(project, jobs, wholesale), 404, "NOT_FOUND")

    ok(undo(project, jobs, cards))
    assert counts(project) == {jobs: 2, cards: 3}
    assert ok(undo(project, cards, wholesale))["question"] == WHOLESALE

    assert counts(project) == {jobs: 2, cards: 1, wholesale: 2}
    assert ok(project.get(f"{GAPS}/{cards}"))["question"] == CARDS
    error_of(undo(project, cards, wholesale), 404, "NOT_FOUND")


def test_undoing_gives_a_gap_its_answer_and_its_status_back(project, refuse):
    wholesale, cards, jobs = refuse(WHOLESALE, CARDS, JOBS)
    answered = ok(project.post(f"{GAPS}/{wholesale}/approve", answer="Yes, from five kilos."))
    dismissed = ok(project.delete(f"{GAPS}/{cards}"))
    before = ok(project.get(f"{GAPS}/{jobs}"))
    assert merge(project, jobs, wholesale, cards)["answer"] == answered["answer"]

    assert ok(undo(project, jobs, wholesale)) == answered
    assert ok(undo(project, jobs, cards)) == dismissed

    after = ok(project.get(f"{GAPS}/{jobs}"))
    assert after | {"create_time": ""} == before | {"create_time": ""}


@pytest.mark.parametrize("into_answered", [True, False])
def test_a_merge_with_an_answered_gap_gives_its_answer_until_it_is_undone(
    project, refuse, into_answered
):
    wholesale, jobs = refuse(WHOLESALE, JOBS)
    answered = ok(project.post(f"{GAPS}/{wholesale}/approve", answer="Yes, from five kilos."))
    pair = (wholesale, jobs) if into_answered else (jobs, wholesale)
    tester = project.visitor("SANDBOX")

    merged = merge(project, *pair)

    assert merged["status"] == "GAP_STATUS_ANSWERED"
    assert merged["curated_answer_id"] == answered["curated_answer_id"]
    assert tester.ask(JOBS).text == answered["answer"]
    assert {check["question"] for check in project.list("checks")} == {WHOLESALE, JOBS}

    ok(undo(project, *pair))

    assert [tester.ask(one).answered for one in (WHOLESALE, JOBS)] == [True, False]
    assert [check["question"] for check in project.list("checks")] == [WHOLESALE]
    assert counts(project) == {jobs: 1}


def test_an_erased_visitors_question_leaves_merges_and_suggestions(project, refuse):
    cards, near, jobs = refuse(CARDS, NEAR_MISS, JOBS)
    (asked,) = ok(project.get(f"{GAPS}/{cards}"))["examples"]
    merge(project, jobs, cards)
    assert suggested(project) == [(jobs, near)]

    ok(project.delete(f"/v1/conversations/{asked['conversation_id']}"))

    assert CARDS not in project.get(f"{GAPS}/{jobs}").text
    assert suggested(project) == []
    error_of(undo(project, jobs, cards), 404, "NOT_FOUND")
