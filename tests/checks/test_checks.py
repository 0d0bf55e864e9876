import pytest

from tests.support import shop
from tests.support.api import Member, error_of, ok
from tests.support.checks import add_check, ran, run, run_events, status_of
from tests.support.keyholder import Keyholder
from tests.support.receiver import register
from tests.support.server import wait_for
from tests.support.site import page

WHOLESALE = "Do you sell wholesale to restaurants?"


@pytest.fixture
def refunds(project):
    return shop.stock(project)


def rewrite(project, document, text):
    ok(project.put(f"/v1/documents/{document['id']}/text", text=text))


def changes_of(check):
    kinds = (change["kind"] for change in check["content_changes"])
    return [kind.removeprefix("CONTENT_CHANGE_KIND_") for kind in kinds]


def from_reply(project, reply, **expected):
    return project.post(f"/v1/messages/{reply['conversation']['message_id']}/check", **expected)


def test_an_edit_fails_a_check_by_itself_and_undoing_it_mends_it(project, refunds, receiver):
    _, secret = register(project, receiver, event_types=["check.failed", "check.recovered"])
    check = add_check(project, shop.REFUND_QUESTION, expected_phrases=["30 days"])
    assert (status_of(check), check["due"]) == ("PENDING", True)
    assert status_of(run(project, check)) == "PASSING"

    rewrite(project, refunds, shop.REFUNDS.replace("30 days", "130 days"))

    failing = ran(project, check)
    assert failing["problems"] == ["The answer does not contain “30 days”."]
    assert "within 30 days" in failing["passing_answer"]["text"]
    assert "within 130 days" in failing["answer"]["text"]
    (change,) = failing["content_changes"]
    assert (changes_of(failing), change["document_id"]) == (["EDITED"], refunds["id"])
    assert change["after"] == change["before"].replace("30 days", "130 days")
    assert run(project, check)["passing_answer"] == failing["passing_answer"]

    rewrite(project, refunds, shop.REFUNDS)

    passing = run(project, check)
    assert (status_of(passing), "passing_answer" in passing) == ("PASSING", False)
    wait_for(lambda: len(receiver.requests) == 2, "both webhooks")
    events = {event["type"]: event["data"] for event in receiver.events(secret)}
    assert events["check.failed"]["problems"] == failing["problems"]
    assert events["check.failed"]["passing_answer"] == failing["passing_answer"]["text"]
    assert events["check.recovered"]["check_id"] == check["id"]


def test_a_change_of_settings_runs_checks_and_is_named(project, refunds):
    check = add_check(project, shop.REFUND_QUESTION)
    run(project, check)
    usual = project.update(name="Tea", daily_question_limit=5)["confidence_threshold"]
    assert not ok(project.get(f"/v1/checks/{check['id']}"))["due"]

    project.update(confidence_threshold=1)

    failing = ran(project, check)
    assert failing["problems"][0].startswith("It was only offered passages. Its confidence was 0.")
    assert failing["setting_changes"] == [
        {"field": "confidence_threshold", "before": str(usual), "after": "1.0"}
    ]
    assert failing["content_changes"] == []


def test_a_sync_runs_checks(project, site):
    site.pages["/"] = page("Hours", "The tea room opens at nine every morning.")
    source = project.crawl(site.url)
    check = add_check(project, "When does the tea room open?", expected_phrases=["nine"])
    assert status_of(run(project, check)) == "PASSING"

    site.pages["/"] = page("Hours", "The tea room opens at ten every morning.")
    source.sync()

    assert changes_of(ran(project, check)) == ["EDITED"]


def test_a_failure_says_what_became_of_the_cited_passage(project, refunds):
    path = f"/v1/documents/{refunds['id']}"
    check = add_check(project, shop.REFUND_QUESTION, expected_document=refunds["url"])
    assert run(project, check)["document_title"] == "Refund policy"

    ok(project.patch(path, enabled=False))
    disabled = run(project, check)
    assert (changes_of(disabled), disabled["problems"][-1]) == (
        ["DISABLED"],
        "“Refund policy” is disabled.",
    )

    # In this order, so that no run in the background finds the check passing.
    project.add_text("Old terms", "You can return any order within 7 days of delivery.")
    ok(project.patch(path, enabled=True, trust_score=0))
    outranked = run(project, check)
    assert changes_of(outranked) == ["DISTRUSTED", "ADDED"]
    assert outranked["problems"] == ["The answer cites “Old terms”, and not “Refund policy”."]

    ok(project.delete(path))
    removed = run(project, check)
    assert changes_of(removed) == ["REMOVED", "ADDED"]
    assert removed["problems"][0].startswith("No document has the file name, address")


def test_a_run_streams_each_check_and_leaves_no_trace(project, refunds):
    add_check(project, shop.REFUND_QUESTION, expected_document="Refund policy")
    add_check(project, shop.OFF_TOPIC_QUESTION, expect_refusal=True)
    add_check(project, WHOLESALE)
    add_check(project, "How do I track a parcel?", expect_refusal=True)
    project.post_text("Teapots", "Our teapots are made in Porto.")  # The run waits for it.

    events = list(run_events(project))

    checks = [payload for name, payload in events if name == "check"]
    assert list(map(status_of, checks)) == ["PASSING", "PASSING", "FAILING", "FAILING"]
    assert checks[3]["problems"][0].startswith("It was answered, and should be refused.")
    assert events[0] == ("progress", {"total_count": 4, "finished_count": 0, "waiting": False})
    assert events[-1] == ("done", ok(project.get(f"{project.path}/checks/summary")))
    assert (events[-1][1]["passing_count"], events[-1][1]["failing_count"]) == (2, 2)
    assert len(project.list("checks", status="CHECK_STATUS_FAILING")) == 2

    assert ok(project.get("/v1/conversations"))["items"] == project.list("knowledge-gaps") == []
    assert ok(project.get(f"{project.path}/analytics"))["total"]["question_count"] == 0
    assert ok(project.get(f"{project.path}/usage"))["questions_today"] == 0
    assert {document["citation_count"] for document in project.list("documents")} == {0}
    assert not project.ask(shop.REFUND_QUESTION)["trace"]["cache_hit"]


def test_the_chat_model_is_asked_only_if_the_owner_opts_in(project, refunds, vendor):
    vendor.reply("You have a month. [1]")
    project.update(chat_provider="openai", chat_model="gpt-test")
    sentence = "Opened tins are fine."  # It is enough that the model cites it.
    check = add_check(project, shop.REFUND_QUESTION, expected_phrases=["a month", sentence])

    assert run(project, check)["answer"]["outcome"] == "OUTCOME_QUOTED"
    assert vendor.requests == []

    project.update(checks_use_chat_model=True)
    assert status_of(run(project, check)) == "PASSING"
    assert int(ok(project.get(f"{project.path}/usage"))["tokens_today"]) > 0

    project.update(daily_token_limit=1)
    capped = run(project, check)
    assert (status_of(capped), capped["problems"]) == (
        "ERROR",
        ["The project's daily_token_limit has been reached."],
    )
    ok(project.delete(f"/v1/checks/{check['id']}"))  # Or it would call the shared vendor later.


def test_a_fault_is_shown_and_holds_up_no_other_check(start_server):
    server = start_server(CITEWELL_OPEN_SIGNUP="true")
    project = Member(server).create_project()
    refunds = shop.stock(project)
    damage = "UPDATE document SET chunk_trust_scores = :scores WHERE id = :id"
    server.sql(damage, scores="[1]", id=refunds["id"])
    checks = [add_check(project, question) for question in (shop.REFUND_QUESTION, WHOLESALE)]

    first, second = (ran(project, check) for check in checks)

    assert status_of(first) == status_of(second) == "ERROR"
    assert "a fault in Citewell" in first["problems"][0]
    assert "AttributeError" in server.output
    server.sql(damage, scores="{}", id=refunds["id"])
    assert status_of(run(project, checks[0])) == "PASSING"


def test_an_approved_answer_is_watched(project, refunds):
    refusal = project.visitor().ask(WHOLESALE)
    assert ok(from_reply(project, refusal))["expect_refusal"]
    (gap,) = project.list("knowledge-gaps")

    approve = f"/v1/knowledge-gaps/{gap['id']}/approve"
    document_id = ok(project.post(approve, answer="Yes, from five kilos."))["document_id"]

    (check,) = project.list("checks")
    assert (check["expected_document"], check["expect_refusal"]) == (document_id, False)
    assert status_of(run(project, check)) == "PASSING"
    rewrite(project, {"id": document_id}, "No, we do not.")
    assert run(project, check)["problems"] == [
        "The answer does not contain “Yes, from five kilos.”."
    ]
    ok(project.post(approve, answer="**Yes.** The least is six kilos."))
    renewed = run(project, check)
    assert (status_of(renewed), renewed["expected_phrases"]) == (
        "PASSING",
        ["Yes.", "The least is six kilos."],
    )
    ok(project.patch(f"/v1/checks/{check['id']}", expected_phrases=["five kilos"]))
    ok(project.post(approve, answer="Yes, from ten kilos."))
    assert status_of(run(project, check)) == "FAILING"
    ok(project.post(approve, answer="Yes, from five kilos.", question="Do you sell wholesale?"))
    assert {one["question"]: one["expected_phrases"] for one in project.list("checks")} == {
        WHOLESALE: ["five kilos"],
        "Do you sell wholesale?": ["Yes, from five kilos."],
    }

    def published_after(**changes):
        gap = ok(project.post(approve, answer="Yes, from five kilos.", **changes))
        (question,) = {one["question"] for one in project.list("checks")} - {WHOLESALE}
        assert question == gap["published_question"]
        return question, ok(project.get(f"/v1/documents/{document_id}"))["title"]

    assert published_after() == ("Do you sell wholesale?", "Do you sell wholesale?")
    assert published_after(title="Trade") == ("Do you sell wholesale?", "Trade")
    assert published_after(question="Do you sell in bulk?") == ("Do you sell in bulk?", "Trade")


def test_one_call_makes_a_check_of_a_reply(project, refunds):
    visitor = project.visitor()
    first = visitor.ask(shop.REFUND_QUESTION)
    follow_up = visitor.ask("And gift cards?", after=first)

    check, second = ok(from_reply(project, first)), ok(from_reply(project, follow_up))

    assert (check["question"], check["expected_document"]) == (shop.REFUND_QUESTION, refunds["url"])
    assert second["earlier_questions"] == [shop.REFUND_QUESTION]
    assert ok(from_reply(project, first))["id"] == check["id"]
    assert dict(run_events(project))["done"]["passing_count"] == 2
    greeting = from_reply(project, visitor.ask("Hello!"))
    assert "cites no document" in error_of(greeting, 400, "FAILED_PRECONDITION")


def test_a_check_from_a_reply_fails_when_its_fact_changes(project, refunds):
    proposal = ok(project.post(f"{project.path}/checks/propose", question=shop.REFUND_QUESTION))
    assert "within 30 days" in proposal["answer"]
    assert proposal["check"]["document_title"] == "Refund policy"
    assert project.list("checks") == ok(project.get("/v1/conversations"))["items"] == []

    reply = project.visitor().ask(shop.REFUND_QUESTION)
    check = ok(from_reply(project, reply))
    assert check["expected_phrases"] == proposal["check"]["expected_phrases"] == ["30 days"]
    error_of(from_reply(project, reply, expected_phrases=["a month"]), 409, "ALREADY_EXISTS")

    rewrite(project, refunds, shop.REFUNDS.replace("30 days", "7 days"))
    assert run(project, check)["problems"] == ["The answer does not contain “30 days”."]


def test_a_reply_that_was_rated_down_is_not_guarded(project, refunds):
    answer, refusal = map(project.visitor().ask, (shop.REFUND_QUESTION, WHOLESALE))
    for reply in answer, refusal:
        project.rate(reply, "DOWN")
    path = f"/v1/messages/{answer['conversation']['message_id']}/check-proposal"
    assert ok(project.get(path))["rated_down"]

    assert "rated this reply down" in error_of(
        from_reply(project, answer), 400, "FAILED_PRECONDITION"
    )
    corrected = ok(from_reply(project, answer, expected_phrases=["60 days"]))
    assert (corrected["expected_phrases"], corrected["expected_document"]) == (["60 days"], "")
    assert ok(project.get(path))["existing_check_id"] == corrected["id"]
    assert not ok(from_reply(project, refusal))["expect_refusal"]
    assert dict(run_events(project))["done"]["failing_count"] == 2


def test_a_chat_models_own_wording_is_not_expected(project, refunds, vendor):
    vendor.reply("Yes, you can return any order within 30 days of delivery. [1]")
    project.update(chat_provider="openai", chat_model="gpt-test")
    check = ok(from_reply(project, project.visitor().ask(shop.REFUND_QUESTION)))
    assert (check["expected_phrases"], status_of(run(project, check))) == (["30 days"], "PASSING")


def test_a_private_conversation_makes_no_check(project, refunds):
    project.update(privacy_mode="PRIVACY_MODE_PRIVATE")
    reply = Keyholder(project).chat().ask(shop.REFUND_QUESTION)
    response = project.post(f"/v1/messages/{reply['conversation'].message_id}/check")
    assert "private" in error_of(response, 400, "FAILED_PRECONDITION")


def test_erasing_a_visitor_takes_the_checks_in_their_words(project, refunds):
    visitor = project.visitor()
    first, other = visitor.ask(shop.REFUND_QUESTION), visitor.ask("How do I track a parcel?")
    second = visitor.ask("Do gift cards expire?", after=first)
    reworded, shortened, kept = (ok(from_reply(project, one)) for one in (first, second, other))
    ok(project.patch(f"/v1/checks/{reworded['id']}", question="Can I return an order?"))
    ok(project.patch(f"/v1/checks/{shortened['id']}", earlier_questions=[]))

    for reply in first, other:
        ok(project.delete(f"/v1/conversations/{reply['conversation']['conversation_id']}"))
    ok(project.post(f"{project.path}/visitors/erase", visitor_token=first.visitor_token))

    assert [check["id"] for check in project.list("checks")] == [kept["id"], reworded["id"]]


def test_a_wrong_check_is_refused_with_its_cause(project):
    path, check = f"{project.path}/checks", add_check(project, WHOLESALE)
    for fields, cause in [
        ({"question": " "}, "question is empty"),
        (
            {"question": "Why?", "expect_refusal": True, "expected_phrases": ["no"]},
            "cannot go with",
        ),
        ({"question": "Why?", "expected_phrases": list("abcdefghijklmnopqrstu")}, "limit is 20"),
        ({"question": "Why?", "expected_phrase": ["no"]}, "no field 'expected_phrase'"),
    ]:
        assert cause in error_of(project.post(path, **fields), 400, "INVALID_ARGUMENT")
    twin = project.post(path, question=WHOLESALE.upper())
    assert check["id"] in error_of(twin, 409, "ALREADY_EXISTS")
    error_of(project.post(f"{path}/run", check_ids=["check_0"]), 404, "NOT_FOUND")

    ok(project.patch(f"/v1/checks/{check['id']}", expect_refusal=True))
    outdated = project.patch(f"/v1/checks/{check['id']}", question="Why?", etag=check["etag"])
    error_of(outdated, 409, "CONFLICT")


def test_a_threshold_is_suggested_once_there_are_enough_of_each_kind(project, refunds):
    path, visitor = f"{project.path}/threshold-suggestion", project.visitor()
    project.update(confidence_threshold=1)
    for number in range(10):
        add_check(project, f"How long do I have to return order {number}?")
    for year in range(1982, 2018, 4):
        add_check(project, f"Who won the {year} World Cup?", expect_refusal=True)
    assert dict(run_events(project))["done"]["failing_count"] == 10
    few = ok(project.get(path))
    assert ("suggested" in few, few["unanswerable_count"], few["needed_count"]) == (False, 9, 10)

    refusal, not_sure = map(visitor.ask, (shop.OFF_TOPIC_QUESTION, shop.REFUND_QUESTION))
    for rating, is_liked in ("DOWN", False), ("UP", True):
        for reply in refusal, not_sure:
            project.rate(reply, rating)
        labels = {one["question"]: one["answerable"] for one in ok(project.get(path))["questions"]}
        assert labels[shop.REFUND_QUESTION] == is_liked != labels[shop.OFF_TOPIC_QUESTION]

    enough = ok(project.get(path))
    assert enough["current"] == {"confidence_threshold": 1, "kept_count": 0, "refused_count": 10}
    assert (enough["suggested"]["kept_count"], enough["suggested"]["refused_count"]) == (11, 10)
    assert [one["answerable"] for one in enough["questions"]] == [False] * 10 + [True] * 11
    project.update(confidence_threshold=enough["suggested"]["confidence_threshold"])
    assert dict(run_events(project))["done"]["passing_count"] == 19
