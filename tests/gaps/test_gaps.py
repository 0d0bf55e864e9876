import pytest

from citewell.gaps.grouper import AWAITED_QUESTIONS
from tests.support import shop
from tests.support.api import error_of, ok
from tests.support.server import wait_for

WHOLESALE = "Do you sell wholesale to restaurants?"
WHOLESALE_AGAIN = "Is wholesale available for a restaurant?"
WHOLESALE_ANSWER = "Yes. Trade customers get 20% off orders of five kilos or more."
JOBS = "Are you hiring at the moment?"


@pytest.fixture
def visitor(project):
    shop.stock(project)
    return project.visitor()


def refuse(project, visitor, *questions):
    """Returns the open gaps' addresses, by their first question."""
    for question in questions:
        assert not visitor.ask(question).answered
    gaps = project.list("knowledge-gaps")
    return {gap["question"]: f"/v1/knowledge-gaps/{gap['id']}" for gap in gaps}


def status_of(project, path):
    return ok(project.get(path))["status"].removeprefix("GAP_STATUS_")


def test_gaps_are_grouped_by_meaning_and_ranked_by_conversations(project, visitor):
    insistent = visitor.ask(JOBS)
    for _ in range(2):
        visitor.ask(JOBS, after=insistent)
    refuse(project, visitor, WHOLESALE, WHOLESALE_AGAIN)

    wholesale, jobs = project.list("knowledge-gaps")

    assert (wholesale["conversation_count"], wholesale["occurrence_count"]) == (2, 2)
    assert [one["question"] for one in wholesale["examples"]] == [WHOLESALE_AGAIN, WHOLESALE]
    assert (jobs["conversation_count"], jobs["occurrence_count"], len(jobs["examples"])) == (
        1,
        3,
        1,
    )


def test_a_backlog_is_counted_and_left_to_the_job(project, visitor):
    for number in range(AWAITED_QUESTIONS + 3):
        visitor.ask(f"Who won the World Cup in {1950 + 4 * number}?")

    page = ok(project.get(f"{project.path}/knowledge-gaps"))

    assert len(page["items"]) + page["ungrouped_count"] == AWAITED_QUESTIONS + 3
    assert len(project.list("knowledge-gaps")) == AWAITED_QUESTIONS + 3


def test_the_next_visitor_gets_an_approved_answer_and_then_its_correction(project, visitor):
    path = refuse(project, visitor, WHOLESALE)[WHOLESALE]

    gap = ok(project.post(f"{path}/approve", answer=WHOLESALE_ANSWER))

    assert (gap["status"], project.list("knowledge-gaps")) == ("GAP_STATUS_ANSWERED", [])
    for question in WHOLESALE, WHOLESALE_AGAIN:
        reply = visitor.ask(question)
        assert WHOLESALE_ANSWER in reply.text
        assert reply.citations[0]["document_id"] == gap["document_id"]
    corrected = ok(project.post(f"{path}/approve", answer=WHOLESALE_ANSWER.replace("20", "25")))
    assert corrected["document_id"] == gap["document_id"]
    assert "25%" in visitor.ask(WHOLESALE).text


def test_an_approved_answer_is_given_whole_for_every_wording_and_no_look_alike(project, visitor):
    wordings = "What is your phone number in Porto?", "Can I ring the Porto shop?", JOBS
    path, *others = refuse(project, visitor, *wordings).values()
    ok(project.post(f"{path}/merge", other_gap_ids=[one.rpartition("/")[2] for one in others]))
    answer = "Yes, on 555 0100. After six o'clock we don't pick up."

    gap = ok(project.post(f"{path}/approve", answer=answer, question=wordings[0]))

    assert [visitor.ask(question).text for question in wordings] == [answer] * 3
    assert {check["question"] for check in project.list("checks")} == set(wordings)
    assert "555" not in visitor.ask("What is your phone number in Madrid?").text
    curated = f"/v1/curated-answers/{gap['curated_answer_id']}"
    ok(project.patch(curated, text="Yes, on 555 0199.", questions=wordings[:2]))
    assert ok(project.get(path))["answer"] == "Yes, on 555 0199."
    assert [one["expected_phrases"] for one in project.list("checks")] == [
        ["Yes, on 555 0199."]
    ] * 2


@pytest.mark.parametrize("resource", ["documents", "curated-answers"])
def test_a_gap_reopens_when_its_answer_is_disabled_or_deleted(project, visitor, resource):
    path = refuse(project, visitor, WHOLESALE)[WHOLESALE]
    gap = ok(project.post(f"{path}/approve", answer=WHOLESALE_ANSWER))
    ids = {"documents": gap["document_id"], "curated-answers": gap["curated_answer_id"]}
    for enabled, status in (False, "OPEN"), (True, "ANSWERED"):
        ok(project.patch(f"/v1/{resource}/{ids[resource]}", enabled=enabled))
        assert status_of(project, path) == status
        assert project.visitor("SANDBOX").ask(WHOLESALE).answered == enabled
    ok(project.delete(f"/v1/{resource}/{ids[resource]}"))
    assert status_of(project, path) == "OPEN"
    assert {project.get(f"/v1/{name}/{one}").status_code for name, one in ids.items()} == {404}
    assert refuse(project, visitor, WHOLESALE) == {WHOLESALE: path}


def test_a_gap_that_anothers_answer_closed_follows_that_answers_document(project, visitor):
    paths = refuse(project, visitor, WHOLESALE, JOBS)
    gap = ok(project.post(f"{paths[WHOLESALE]}/approve", answer=WHOLESALE_ANSWER))
    ok(project.patch(f"/v1/curated-answers/{gap['curated_answer_id']}", questions=list(paths)))
    wait_for(lambda: status_of(project, paths[JOBS]) == "ANSWERED", "the gap to close")
    document = f"/v1/documents/{gap['document_id']}"
    for enabled, status in (False, "OPEN"), (True, "ANSWERED"):
        ok(project.patch(document, enabled=enabled))
        assert status_of(project, paths[JOBS]) == status
    ok(project.delete(document))
    assert status_of(project, paths[JOBS]) == "OPEN"


def test_an_answer_under_a_title_of_its_own_is_still_found_by_its_question(project, visitor):
    path = refuse(project, visitor, JOBS)[JOBS]
    ok(project.post(f"{path}/approve", answer="No, not before spring.", title="Company news"))
    reply = visitor.ask(JOBS)
    assert "No, not before spring." in reply.text
    assert reply.citations[0]["title"] == "Company news"


def test_a_gap_closes_by_itself_when_new_content_answers_it(project, visitor):
    paths = refuse(project, visitor, JOBS, JOBS, WHOLESALE)

    page = project.add_text("Wholesale", "We sell wholesale to restaurants and cafés.")

    wait_for(lambda: status_of(project, paths[WHOLESALE]) == "RESOLVED", "the gap to close")
    assert ok(project.get(paths[WHOLESALE]))["document_id"] == page["id"]
    assert status_of(project, paths[JOBS]) == "OPEN"


def test_a_merged_gap_takes_the_others_questions_from_then_on(project, visitor):
    paths = refuse(project, visitor, WHOLESALE, JOBS)
    jobs_id = paths[JOBS].rpartition("/")[2]
    itself = project.post(f"{paths[JOBS]}/merge", other_gap_ids=[jobs_id])
    assert "other_gap_ids" in error_of(itself, 400, "INVALID_ARGUMENT")

    ok(project.post(f"{paths[WHOLESALE]}/merge", other_gap_ids=[jobs_id]))

    assert refuse(project, visitor, JOBS) == {WHOLESALE: paths[WHOLESALE]}
    assert ok(project.get(paths[WHOLESALE]))["conversation_count"] == 3


def test_a_dismissed_gap_stays_away_until_it_is_reopened(project, visitor):
    path = refuse(project, visitor, JOBS)[JOBS]
    ok(project.delete(path))
    assert refuse(project, visitor, JOBS) == {}
    assert len(project.list("knowledge-gaps", status="GAP_STATUS_DISMISSED")) == 1
    assert ok(project.post(f"{path}/reopen"))["conversation_count"] == 2
    assert status_of(project, path) == "OPEN"


def test_a_draft_marks_what_the_content_does_not_support(project, visitor, vendor):
    path = refuse(project, visitor, WHOLESALE)[WHOLESALE]
    assert "chat model" in error_of(
        project.post(f"{path}/draft-answer"), 400, "FAILED_PRECONDITION"
    )
    project.update(chat_provider="openai")
    true = "Orders leave our warehouse in Lisbon within two working days."
    invented = "Restaurants get a discount of 35% on every pallet."
    vendor.reply(f"{true} {invented}\n\nWrite to [TODO: the trade desk's address].")

    draft = ok(project.post(f"{path}/draft-answer"))

    assert invented in draft["unsupported_sentences"]
    assert true not in draft["unsupported_sentences"]
    assert int(ok(project.get(f"{project.path}/usage"))["tokens_today"]) > 0
    unfinished = project.post(f"{path}/approve", answer=draft["answer"])
    assert "blank" in error_of(unfinished, 400, "INVALID_ARGUMENT")


def test_an_edit_of_the_answers_document_is_not_overwritten_unseen(project, visitor):
    path = refuse(project, visitor, WHOLESALE)[WHOLESALE]
    gap = ok(project.post(f"{path}/approve", answer=WHOLESALE_ANSWER))
    ok(project.put(f"/v1/documents/{gap['document_id']}/text", text="Yes, at 35% off."))
    late = project.post(f"{path}/approve", answer=WHOLESALE_ANSWER, etag=gap["etag"])
    assert (late.status_code, ok(project.get(path))["answer"]) == (409, "Yes, at 35% off.")


def test_an_answer_outlasts_a_merge_and_its_conversations(project, visitor):
    paths = refuse(project, visitor, WHOLESALE, JOBS)
    answered = ok(project.post(f"{paths[WHOLESALE]}/approve", answer=WHOLESALE_ANSWER))
    ok(project.post(f"{paths[JOBS]}/merge", other_gap_ids=[answered["id"]]))
    for conversation in ok(project.get("/v1/conversations"))["items"]:
        ok(project.delete(f"/v1/conversations/{conversation['id']}"))
    again = ok(project.post(f"{paths[JOBS]}/approve", answer="Not any more."))
    assert (again["document_id"], again["conversation_count"]) == (answered["document_id"], 0)
