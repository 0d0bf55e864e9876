"""Records which visitors a wording was taken from, so that it is erased with the last of them."""

from collections.abc import Collection, Iterable

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from citewell.checks import definitions
from citewell.conversations import lookup
from citewell.conversations.unanswered import digest
from citewell.curated import wordings
from citewell.curated.recent import recent_exchanges
from citewell.store.content_version import clear_answer_cache
from citewell.store.tables import (
    Conversation,
    Message,
    RefusedQuestion,
    ReviewSignal,
    WordingOrigin,
)


def record(
    session: Session, project_id: str, digests: Collection[str], corrected: Message | None = None
) -> None:
    """Looks for the wordings in the gaps, the review queue, and recent and corrected exchanges."""
    if not digests:
        return
    row = RefusedQuestion
    refused = select(row.digest, row.conversation_id).where(row.project_id == project_id)
    asked = set(session.exec(refused.where(col(row.digest).in_(list(digests))).distinct()))
    troubled = select(ReviewSignal.digest, Message.conversation_id).join(Message)
    its_own = ReviewSignal.project_id == project_id, col(ReviewSignal.digest).in_(list(digests))
    asked |= set(session.exec(troubled.where(*its_own)))
    asked |= {
        (digest(one.question), one.conversation_id) for one in recent_exchanges(session, project_id)
    }
    if corrected:
        question, _ = lookup.exchange_of(session, corrected)
        asked.add((digest(question.text), corrected.conversation_id))
    _add(session, project_id, [pair for pair in asked if pair[0] in digests])


def erase(session: Session, which: ColumnElement[bool]) -> None:
    """Deletes the matching origins, and the wordings and checks that no other visitor shares."""
    origins = session.exec(select(WordingOrigin).where(which)).all()
    if not origins:
        return
    project_id, digests = origins[0].project_id, {origin.digest for origin in origins}
    for origin in origins:
        session.delete(origin)
    erase_unshared(session, project_id, digests)


def erase_unshared(session: Session, project_id: str, digests: set[str]) -> None:
    """Deletes these wordings and their checks, unless they are some other visitor's too."""
    digests = digests - {key for key, _, _ in _stored(session, project_id, digests)}
    if not digests:
        return
    for wording in wordings.with_digests(session, project_id, digests):
        session.delete(wording)
    for check in definitions.of_project(session, project_id):
        if check.expected_document and digest(check.question) in digests:
            session.delete(check)
    clear_answer_cache(session, project_id)


def _add(session: Session, project_id: str, asked: Collection[tuple[str, str]]) -> None:
    known = _stored(session, project_id, {key for key, _ in asked})
    for key, conversation_id in asked:
        conversation = session.get_one(Conversation, conversation_id)
        hashed, subject = conversation.visitor_hash, conversation.subject
        if (key, hashed, subject) not in known and not conversation.test:
            known.add((key, hashed, subject))
            session.add(
                WordingOrigin(
                    project_id=project_id, digest=key, visitor_hash=hashed, subject=subject
                )
            )


def _stored(session: Session, project_id: str, digests: Iterable[str]) -> set[tuple[str, str, str]]:
    row = WordingOrigin
    stored = select(row.digest, row.visitor_hash, row.subject).where(row.project_id == project_id)
    return set(session.exec(stored.where(col(row.digest).in_(list(digests)))))
