"""Keeps gaps, curated answers and their documents in step with one another."""

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from citewell.ingest.submissions import Submission
from citewell.store.stale_reviews import note_curated_answer
from citewell.store.tables import CuratedAnswer, Document, GapStatus, KnowledgeGap, now

MAX_ANSWER_LENGTH = 20_000


def question_heading(question: str) -> str:
    """Returns what stands above an approved answer in its document, unless that is its title."""
    return f"## {question}\n\n"


def rewritten(session: Session, document: Document, submission: Submission) -> None:
    """Gives an approved answer its document's new text."""
    its_gap = select(KnowledgeGap).where(KnowledgeGap.answer_document_id == document.id)
    gap, answer = session.exec(its_gap).first(), answer_in(session, document)
    if gap is None and answer is None:
        return
    text = "" if submission.file_name else submission.data.decode()
    if gap:
        text = gap.answer = text.removeprefix(question_heading(gap.published_question))
    if answer and 0 < len(text) <= MAX_ANSWER_LENGTH:
        if text != answer.text:
            answer.text, answer.updated_at = text, now()
            note_curated_answer(session, answer)
    elif answer:  # It is now too much to show whole, and so answers as any other document does.
        answer.document_id = None
        switch_answer(session, answer, enabled=False)
        if gap and document.enabled:
            close_again(session, col(KnowledgeGap.id) == gap.id)


def switched(session: Session, document: Document) -> None:
    """Follows a document's being enabled or disabled."""
    if answer := answer_in(session, document):
        switch_answer(session, answer, enabled=document.enabled)
    if document.enabled:
        close_again(session, col(KnowledgeGap.answer_document_id) == document.id)
    else:
        _reopen_gaps(session, _is_closed_by(document))


def deleted(session: Session, document: Document) -> None:
    if answer := answer_in(session, document):  # It goes with its document.
        answer_deleted(session, answer)
    for gap in _reopen_gaps(session, _is_closed_by(document)):
        if gap.answer_document_id == document.id and not gap.occurrence_count:
            _forget_answer(session, gap)


def switch_answer(session: Session, answer: CuratedAnswer, *, enabled: bool) -> None:
    if enabled != answer.enabled:
        answer.enabled, answer.updated_at = enabled, now()
        follow = close_again if enabled else _reopen_gaps
        follow(session, is_answered_by(answer))
        note_curated_answer(session, answer)


def answer_deleted(session: Session, answer: CuratedAnswer) -> None:
    for gap in _reopen_gaps(session, is_answered_by(answer)):
        _forget_answer(session, gap)
    note_curated_answer(session, answer)


def _reopen_gaps(session: Session, which: ColumnElement[bool]) -> list[KnowledgeGap]:
    """Reopens the matching gaps, unless they were dismissed, and returns them all."""
    gaps = list(session.exec(select(KnowledgeGap).where(which)))
    for gap in gaps:
        if gap.status is not GapStatus.DISMISSED:
            gap.status = GapStatus.OPEN
        gap.resolving_document_id = None
    return gaps


def close_again(session: Session, which: ColumnElement[bool]) -> None:
    reopened = select(KnowledgeGap).where(which, KnowledgeGap.status == GapStatus.OPEN)
    for gap in session.exec(reopened):
        gap.status = GapStatus.ANSWERED


def _forget_answer(session: Session, gap: KnowledgeGap) -> None:
    """Unties a gap from its deleted answer. A gap with no questions left goes with it."""
    gap.curated_answer_id = ""
    if not gap.occurrence_count:
        session.delete(gap)


def answer_in(session: Session, document: Document) -> CuratedAnswer | None:
    its_own = select(CuratedAnswer).where(CuratedAnswer.document_id == document.id)
    return session.exec(its_own).first()


def is_answered_by(answer: CuratedAnswer) -> ColumnElement[bool]:
    its_project = col(KnowledgeGap.project_id) == answer.project_id
    return its_project & (col(KnowledgeGap.curated_answer_id) == answer.id)


def _is_closed_by(document: Document) -> ColumnElement[bool]:
    was_approved = col(KnowledgeGap.answer_document_id) == document.id
    return was_approved | (col(KnowledgeGap.resolving_document_id) == document.id)
