"""Tells the review queue's job which items a change to curated answers may affect."""

from sqlalchemy import ColumnElement, or_
from sqlmodel import Session, col, select, update

from citewell.store.tables import (
    CuratedAnswer,
    CuratedWording,
    RefusedQuestion,
    ReviewItem,
    ReviewSignal,
    ReviewStatus,
)


def note_curated_answer(session: Session, answer: CuratedAnswer) -> None:
    note_curated_answers(session, answer.project_id, col(CuratedAnswer.id) == answer.id)


def note_curated_answers(session: Session, project_id: str, which: ColumnElement[bool]) -> None:
    """Marks the items that the matching answers take, or may take as paraphrases."""
    answer_ids = select(CuratedAnswer.id).filter_by(project_id=project_id).where(which)
    digests = select(CuratedWording.digest).where(col(CuratedWording.answer_id).in_(answer_ids))
    signalled = select(ReviewSignal.item_id).filter_by(project_id=project_id)
    refused = select(RefusedQuestion.gap_id).filter_by(project_id=project_id)
    is_paraphrase = col(ReviewItem.curated_answer_id).in_(answer_ids)
    is_taken = or_(
        col(ReviewItem.id).in_(signalled.where(col(ReviewSignal.digest).in_(digests))),
        col(ReviewItem.gap_id).in_(refused.where(col(RefusedQuestion.digest).in_(digests))),
        is_paraphrase,
    )
    its_own = update(ReviewItem).filter_by(project_id=project_id)
    session.exec(its_own.where(is_taken).values(is_stale=True))
    # An open gap is compared with curated answers by the job that closes gaps.
    has_no_open_gap = col(ReviewItem.gap_id).is_(None) | col(ReviewItem.is_gap_closed)
    may_change = (col(ReviewItem.status) == ReviewStatus.OPEN) | is_paraphrase
    compared = its_own.filter_by(is_uncompared=False).where(may_change, has_no_open_gap)
    session.exec(compared.values(is_uncompared=True))
