"""Stores a check's result with its answer, so that a later failure can say what has changed."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any

from pydantic import BaseModel
from sqlmodel import Session, select

from citewell.answer.values import Citation
from citewell.ingest import names
from citewell.ingest.documents import chunks_of
from citewell.search import trust
from citewell.store import outbox
from citewell.store.tables import Check, CheckEvidence, CheckStatus, Chunk, Document, Outcome
from citewell.text.edits import edited_version


class CitedPassage(BaseModel):
    citation: Citation
    document_name: str
    content: str
    trust_weight: float


class CheckAnswer(BaseModel):
    text: str
    outcome: Outcome
    confidence: float
    passages: list[CitedPassage]
    settings: dict[str, Any]
    given_at: datetime


class ChangeKind(StrEnum):
    EDITED = "edited"
    REMOVED = "removed"
    DISABLED = "disabled"
    DISTRUSTED = "distrusted"
    ADDED = "added"


class Change(BaseModel):
    kind: ChangeKind
    document_id: str = ""
    title: str
    before: str = ""
    after: str = ""


def cited_passages(
    session: Session, citations: Sequence[Citation], staleness_days: int
) -> Iterator[CitedPassage]:
    for citation in citations:
        document = session.get_one(Document, citation.document_id)
        its_own = Chunk.document_id == document.id, Chunk.id == citation.chunk_id
        content = session.exec(select(Chunk.content).where(*its_own)).first() or citation.quote
        yield CitedPassage(
            citation=citation,
            document_name=names.lasting_name(document),
            content=content,
            trust_weight=trust.weight(document, content, staleness_days),
        )


def _content_changes(
    session: Session, project_id: str, before: CheckAnswer, after: CheckAnswer, staleness_days: int
) -> list[Change]:
    """Lists what happened to the passages cited before, and the new ones cited instead."""
    known = names.resolve(session, project_id, [one.document_name for one in before.passages])
    found = []
    for old in before.passages:
        document = session.get(Document, old.citation.document_id) or known.get(old.document_name)
        if change := _change_to(session, old, document, staleness_days):
            found.append(change)
    shown = {one.content for one in before.passages} | {change.after for change in found}
    for new in after.passages:
        document = session.get_one(Document, new.citation.document_id)
        if new.content not in shown and document.written_at > before.given_at:
            added = {"document_id": document.id, "title": document.title, "after": new.content}
            found.append(Change(kind=ChangeKind.ADDED, **added))
    return found


def _change_to(
    session: Session, old: CitedPassage, document: Document | None, staleness_days: int
) -> Change | None:
    if document is None:
        return Change(kind=ChangeKind.REMOVED, title=old.citation.title, before=old.content)
    contents = [chunk.content for chunk in chunks_of(session, document)]
    after = ""
    if not document.may_answer:
        kind = ChangeKind.DISABLED
    elif not contents:
        kind = ChangeKind.REMOVED
    elif old.content not in contents:
        kind = ChangeKind.EDITED
        after = contents[0] if len(contents) == 1 else edited_version(old.content, contents)
    elif trust.weight(document, old.content, staleness_days) < old.trust_weight:
        kind, after = ChangeKind.DISTRUSTED, old.content
    else:
        return None
    title = document.title
    return Change(kind=kind, document_id=document.id, title=title, before=old.content, after=after)


def record(
    session: Session, check: Check, answer: CheckAnswer, problems: list[str], staleness_days: int
) -> None:
    kept = session.get(CheckEvidence, check.id) or CheckEvidence(check_id=check.id)
    was_failing = bool(check.problems)
    if not was_failing:
        kept.passing_answer = kept.answer
    kept.answer, kept.content_changes = answer.model_dump(mode="json"), []
    if not problems:
        kept.passing_answer = {}
    elif kept.passing_answer:
        before = CheckAnswer.model_validate(kept.passing_answer)
        changes = _content_changes(session, check.project_id, before, answer, staleness_days)
        kept.content_changes = [change.model_dump(mode="json") for change in changes]
    session.add(kept)

    check.status = CheckStatus.FAILING if problems else CheckStatus.PASSING
    check.problems, check.error, check.confidence = problems, "", answer.confidence
    if was_failing != bool(problems):
        _publish(session, check, kept)


def record_error(check: Check, error: str) -> None:
    check.status, check.error = CheckStatus.ERROR, error


def _publish(session: Session, check: Check, kept: CheckEvidence) -> None:
    data = {"check_id": check.id, "question": check.question, "answer": kept.answer["text"]}
    event_type = outbox.EventType.CHECK_RECOVERED
    if check.problems:
        event_type = outbox.EventType.CHECK_FAILED
        data |= {
            "problems": check.problems,
            "passing_answer": kept.passing_answer.get("text", ""),
            "content_changes": kept.content_changes,
        }
    outbox.publish(
        session,
        check.project_id,
        event_type,
        quoting=check.conversation_id,
        quoting_check=check.id,
        **data,
    )
