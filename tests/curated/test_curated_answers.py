import pytest

from tests.support import shop
from tests.support.api import error_of, ok
from tests.support.curated import curate, passage_with, path_of, try_to_curate
from tests.support.keyholder import Keyholder
from tests.support.server import wait_for

CANADA = "Do you ship to Canada?"
ANSWER = "Yes, within 14 days.\n\nAfter that, see `tracking[1]` or [write](mailto:a@example.com)."
GIFT = "Is there a time limit on a present?"


@pytest.fixture
def refunds(project):
    return shop.stock(project)


def flag_of(project, answer):
    return ok(project.get(path_of(answer)))["flag"].removeprefix("CURATED_ANSWER_FLAG_")


def rewrite(project, document, text):
    ok(project.put(f"/v1/documents/{document['id']}/text", text=text))
    project.settled(document)


def test_it_is_given_whole_for_its_wordings_and_paraphrases_but_no_look_alike(project, refunds):
    visitor = project.visitor()
    assert "30 days" in visitor.ask(shop.REFUND_QUESTION).text  # This fills the cache.
    answer = curate(project, CANADA, shop.REFUND_QUESTION, "Talk to a human", text=ANSWER)

    given = shop.REFUND_QUESTION, "DO YOU SHIP TO CANADA", "Hi! Can you deliver to Canada? Thanks"
    for question in *given, "talk to a human":
        reply = visitor.ask(question)
        assert (reply.text, reply.answered) == (ANSWER, True), question
    for question in "Do you ship to Mexico?", "Don't you ship to Canada?", shop.OFF_TOPIC_QUESTION:
        assert "14 days" not in visitor.ask(question).text, question
    assert ok(project.get(path_of(answer)))["reply_count"] == 4
    found = ok(project.post(f"{project.path}/search", query=CANADA))
    assert (found["answerable"], found["hits"][0]["text"]) == (True, ANSWER)


def test_an_index_in_its_prose_is_no_citation(project, refunds):
    curate(project, CANADA, text="See regions[1] in the list.")
    assert project.ask(CANADA).text == "See regions[1] in the list."
    beside_a_citation = project.ask(f"{CANADA} {shop.REFUND_QUESTION}")
    assert beside_a_citation.text.endswith(r"See regions\[1\] in the list.")


def test_a_project_without_content_gives_it_and_no_chat_model_is_asked(project, vendor):
    project.update(chat_provider="openai", chat_model="any")
    answer = curate(project, CANADA, text=ANSWER)
    reply = project.ask(CANADA)
    assert (reply.text, vendor.requests) == (ANSWER, [])
    transcript = ok(project.get(f"/v1/conversations/{reply['conversation']['conversation_id']}"))
    assert transcript["messages"][1]["curated_answer_id"] == answer["id"]

    vendor.reply(CANADA)  # It rewrites the follow-up.
    assert project.ask("And what about up north?", after=reply).text == ANSWER

    ok(project.patch(path_of(answer), text="Not any more."))
    vendor.requests.clear()
    project.add_text("Shipping", shop.SHIPPING)
    vendor.reply("From Lisbon. [1]")
    project.ask("Where do orders leave from?", after=reply)
    assert "orders leave" in str(vendor.requests)
    assert "14 days" not in str(vendor.requests)


def test_it_answers_its_part_of_a_message_and_the_content_answers_the_rest(project, refunds):
    curate(project, CANADA, text="Yes, by sea.")
    reply = project.ask(f"{CANADA} {shop.REFUND_QUESTION}")
    assert "30 days" in reply.text
    assert reply.text.endswith(f"**{CANADA}**\n\nYes, by sea.")
    assert [one["document_id"] for one in reply.citations] == [refunds["id"]]


def test_a_change_applies_from_the_next_question(project, refunds):
    answer = curate(project, shop.REFUND_QUESTION, text="A week.")
    ok(project.patch(path_of(answer), text="A fortnight.", etag=answer["etag"]))
    assert project.ask(shop.REFUND_QUESTION).text == "A fortnight."
    assert project.patch(path_of(answer), text="A day.", etag=answer["etag"]).status_code == 409
    ok(project.patch(path_of(answer), enabled=False))
    assert "30 days" in project.ask(shop.REFUND_QUESTION).text
    ok(project.patch(path_of(answer), enabled=True))
    assert project.ask(shop.REFUND_QUESTION).text == "A fortnight."
    ok(project.delete(path_of(answer)))
    assert "30 days" in project.ask(shop.REFUND_QUESTION).text


def test_the_owner_can_say_that_the_site_has_no_answer(project, refunds):
    answer = curate(project, shop.REFUND_QUESTION, no_answer=True)
    reply = project.visitor().ask(shop.REFUND_QUESTION)
    assert reply["done"]["refusal_reason"] == "REFUSAL_REASON_CURATED"
    assert (reply.answered, reply.citations, project.list("knowledge-gaps")) == (False, [], [])
    found = project.search(shop.REFUND_QUESTION)
    assert (found["answerable"], found["trace"]["curated_answer_id"]) == (False, answer["id"])


def test_a_passage_follows_its_page_and_is_flagged(project, refunds):
    answer = curate(project, GIFT, passage=passage_with(project, refunds, "never expire"))
    reply = project.ask(GIFT)
    assert "Gift cards never expire and cannot be exchanged for cash. [1]" in reply.text
    assert reply.citations[0]["url"].startswith(refunds["url"])

    rewrite(project, refunds, shop.REFUNDS.replace("30 days", "60 days"))
    assert flag_of(project, answer) == "UNSPECIFIED"
    rewrite(project, refunds, shop.REFUNDS.replace("never expire", "expire after a year"))
    assert "expire after a year" in project.ask(GIFT).text
    (flagged,) = project.list("curated-answers", flagged=True)
    assert flag_of(project, flagged) == "PASSAGE_CHANGED"
    assert "never expire" in flagged["passage"]["chosen_text"]
    ok(project.patch(path_of(answer), passage=flagged["passage"]))
    assert project.list("curated-answers", flagged=True) == []

    rewrite(project, refunds, shop.REFUNDS.partition("## Gift cards")[0])
    assert flag_of(project, answer) == "PASSAGE_GONE"
    assert "expire" not in project.ask(GIFT).text


def test_a_passage_goes_and_comes_back_with_its_page(project, refunds):
    answer = curate(project, GIFT, passage=passage_with(project, refunds, "never expire"))
    tag = ok(project.post(f"{project.path}/tags", name="Other"))
    assert "expire" not in project.ask(GIFT, tag_ids=[tag["id"]]).text
    ok(project.patch(f"/v1/documents/{refunds['id']}", enabled=False))
    assert "expire" not in project.ask(GIFT).text
    assert ok(project.get(f"{project.path}/curated-answers"))["flagged_count"] == 1
    ok(project.delete(f"/v1/documents/{refunds['id']}"))
    assert flag_of(project, answer) == "PASSAGE_GONE"
    project.add_text("Refund policy", shop.REFUNDS, refunds["url"])
    assert project.list("curated-answers", flagged=True) == []
    assert "never expire" in project.ask(GIFT).text


def test_a_correction_takes_its_wording_from_another_answer(project):
    first = curate(project, CANADA, "Where do you ship?", text="Everywhere.")
    assert CANADA in error_of(try_to_curate(project, CANADA, text="No."), 409, "ALREADY_EXISTS")
    wrong = project.ask(CANADA)["conversation"]["message_id"]
    curate(project, CANADA, text="No.", message_id=wrong)
    assert project.ask(CANADA).text == "No."
    assert ok(project.get(path_of(first)))["questions"] == ["Where do you ship?"]
    assert [one["text"] for one in project.list("curated-answers", query="WHERE")] == [
        "Everywhere."
    ]


def test_it_closes_the_gaps_that_it_answers_until_it_is_disabled(project, refunds):
    project.visitor().ask(shop.OFF_TOPIC_QUESTION)
    (gap,) = project.list("knowledge-gaps")
    answer = curate(project, shop.OFF_TOPIC_QUESTION, text="France.")
    wait_for(lambda: not project.list("knowledge-gaps"), "the gap to close")
    assert ok(project.get(f"/v1/knowledge-gaps/{gap['id']}"))["curated_answer_id"] == answer["id"]
    ok(project.patch(path_of(answer), enabled=False))
    assert [one["id"] for one in project.list("knowledge-gaps")] == [gap["id"]]


def test_a_preview_lists_the_recent_questions_that_it_would_take(project, refunds):
    visitor = project.visitor()
    for question in "Can you deliver to Canada?", CANADA, "Do you ship to Mexico?", CANADA.lower():
        visitor.ask(question)
    draft = {"questions": [CANADA], "text": "Yes, by sea."}
    preview = ok(project.post(f"{project.path}/curated-answers/preview", **draft))
    taken = [(one["question"], one["count"]) for one in preview["taken_questions"]]
    assert taken == [(CANADA.lower(), 2), ("Can you deliver to Canada?", 1)]
    assert (preview["tried_count"], project.list("curated-answers")) == (3, [])


def test_a_private_conversation_gets_it_and_stores_what_any_answer_would(server, project, refunds):
    answer = curate(project, CANADA, text="Yes, by sea.")
    project.update(privacy_mode="PRIVACY_MODE_PRIVATE")

    def stored(question, expected):
        chat = Keyholder(project).chat()
        reply = chat.ask(question)
        chat.watch()
        assert expected in reply.text
        ids = reply["conversation"]
        row = "SELECT outcome, curated_answer_id, length(ciphertext) FROM message WHERE id = :id"
        embeds = "SELECT count(*) FROM embed JOIN conversation ON hashed_id = hashed_chat_id"
        embeds += " WHERE conversation.id = :id"
        trace = ok(project.get(f"/v1/messages/{ids.message_id}/trace"))
        return server.sql(row, id=ids.message_id), server.sql(embeds, id=ids.conversation_id), trace

    assert stored(CANADA, "Yes, by sea.") == stored(shop.REFUND_QUESTION, "30 days")
    assert ok(project.get(path_of(answer)))["reply_count"] == 0


@pytest.mark.parametrize(
    ("questions", "fields", "cause"),
    [
        ([" "], {"text": "Yes."}, "from 1 to 500"),
        ([f"Question {n}" for n in range(501)], {"text": "Yes."}, "has 501"),
        (["???"], {"text": "Yes."}, "punctuation"),
        ([CANADA], {}, "exactly one"),
        ([CANADA], {"text": "Yes.", "no_answer": True}, "exactly one"),
        ([CANADA], {"text": " "}, "empty"),
        ([CANADA], {"text": "a" * 20_001}, "20,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_answer_is_refused_with_its_cause(project, questions, fields, cause):
    response = try_to_curate(project, *questions, **fields)
    assert cause in error_of(response, 400, "INVALID_ARGUMENT")
    assert project.list("curated-answers") == []
