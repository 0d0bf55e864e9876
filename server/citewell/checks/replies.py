"""Proposes and creates checks from the assistant's replies."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlmodel import Session

from citewell.answer.markers import find_markers
from citewell.answer.values import Ending
from citewell.checks import definitions
from citewell.checks.phrases import missing_from
from citewell.checks.proposal import propose_phrases
from citewell.conversations import lookup
from citewell.errors import FailedPreconditionError
from citewell.ingest.names import lasting_name
from citewell.store.tables import (
    Check,
    Conversation,
    Document,
    Message,
    MessageTrace,
    Outcome,
    Rating,
    Role,
)

EXPECTATIONS = "expected_document", "expected_phrases", "expect_refusal"

_NO_ANSWERS = Outcome.SMALL_TALK, Outcome.HANDOFF, Outcome.INTERRUPTED


def make_check(session: Session, reply: Message, given: Mapping[str, Any]) -> Check:
    """Creates a check on the reply's question, or returns the question's existing one.

    `given` has the caller's `EXPECTATIONS`, where None leaves one to the proposal.
    """
    stated = {name: value for name, value in given.items() if value is not None}
    if not any(map(str.strip, stated.get("expected_phrases", ()))):
        stated.pop("expected_phrases", None)
    draft = draft_like(session, reply)
    if existing := definitions.find_duplicate(session, draft):
        if all(getattr(existing, name) == value for name, value in stated.items()):
            return existing
    elif reply.rating is Rating.DOWN and not draft.expect_refusal:
        _require_expectation(stated)
    fields = definitions.definition_of(draft)
    if reply.rating is Rating.DOWN or stated.get("expect_refusal"):
        fields = {name: value for name, value in fields.items() if name not in EXPECTATIONS}
    elif any(stated.values()):
        fields["expect_refusal"] = False
    check = definitions.build(draft.project_id, fields | stated)
    conversation = session.get_one(Conversation, reply.conversation_id)
    check.conversation_id = conversation.id
    check.visitor_hash, check.subject = conversation.visitor_hash, conversation.subject
    return definitions.add(session, check)


def draft_like(session: Session, reply: Message) -> Check:
    """Returns an unsaved check that expects the reply to stay as it is."""
    conversation = session.get_one(Conversation, reply.conversation_id)
    if conversation.private:
        raise FailedPreconditionError("Only its visitor can read a private conversation.")
    stored = session.get(MessageTrace, reply.id)
    trace = stored.trace if stored else {}
    *earlier, question = [
        message.text
        for message in lookup.messages_of(session, conversation)
        if message.role is Role.USER and message.id < reply.id
    ]
    if trace.get("query", "") not in ("", question):  # A chat model made it stand alone.
        earlier, question = [], trace["query"]
    fields = {
        "question": question,
        "earlier_questions": earlier[-definitions.MAX_EARLIER_QUESTIONS :],
        "expect_refusal": reply.refusal_reason is not None,
    }
    if reply.refusal_reason is None:
        ranked = [passage["document_id"] for passage in trace.get("passages", ())]
        fields["expected_document"] = _main_source(session, reply, ranked)
        fields["expected_phrases"] = _phrases_of(question, reply)
    return definitions.build(conversation.project_id, fields)


def expect_quotation(session: Session, draft: Check, text: str, ending: Ending) -> None:
    """Makes the draft expect what its question was just answered."""
    draft.expect_refusal = ending.refusal is not None
    if not (draft.expect_refusal or ending.outcome in _NO_ANSWERS):
        cited = (citation.document_id for citation in ending.citations)
        draft.expected_document = _first_name(session, cited)
        draft.expected_phrases = propose_phrases(draft.question, _first_passage(text))


def _require_expectation(stated: Mapping[str, Any]) -> None:
    if not (stated.get("expected_phrases") or stated.get("expect_refusal")):
        raise FailedPreconditionError(
            "expected_phrases must say what a right answer contains, unless the question should "
            "be refused. A visitor rated this reply down, so its own words may be wrong."
        )


def _phrases_of(question: str, reply: Message) -> list[str]:
    """Proposes phrases. A chat model varies its words, so only those of its sources count."""
    if reply.outcome is not Outcome.GENERATED:
        return propose_phrases(question, _first_passage(reply.text))
    phrases = propose_phrases(question, reply.text)
    quotes = "\n\n".join(one["quote"] for one in reply.citations if one["document_id"])
    its_own = missing_from(quotes, phrases)
    return [one for one in phrases if one not in its_own] or propose_phrases(question, quotes)


def _first_passage(quotation: str) -> str:
    """Drops a second quoted passage, which may come and go while the answer stays right."""
    markers = find_markers(quotation)
    return quotation[: markers[0][1][0]] if len(markers) > 1 else quotation


def _main_source(session: Session, reply: Message, ranked_ids: list[str]) -> str:
    """Names the best-ranked cited document, which is the one that a quotation would cite."""
    cited = [citation["document_id"] for citation in reply.citations]
    name = _first_name(session, (*(one for one in ranked_ids if one in cited), *cited))
    # The owner's own answer cites nothing, and its words are enough to check.
    if not name and (cited or reply.outcome in (*_NO_ANSWERS, Outcome.GENERATED, None)):
        raise FailedPreconditionError(
            "This reply is no refusal, and cites no document that the project still has. Write a "
            "check for its question instead."
        )
    return name


def _first_name(session: Session, document_ids: Iterable[str]) -> str:
    documents = (session.get(Document, document_id) for document_id in document_ids)
    return next(map(lasting_name, filter(None, documents)), "")
