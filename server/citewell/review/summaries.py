"""Keeps each item's status and counts in step with its signals and its gap. It uses no model."""

from datetime import datetime

from sqlalchemy import ColumnElement, case, union_all
from sqlmodel import Session, col, exists, func, select, update

from citewell.conversations import signals
from citewell.review import troubles
from citewell.store.tables import (
    CuratedAnswer,
    CuratedWording,
    GapStatus,
    KnowledgeGap,
    RefusedQuestion,
    ReviewItem,
    ReviewSignal,
    ReviewStatus,
)

BATCH_SIZE = 20  # Gaps, and items, in one transaction.


def refresh_some(session: Session, project_id: str) -> None:
    """Brings a batch of changed gaps and stale items up to date."""
    changed = select(KnowledgeGap).filter_by(project_id=project_id, is_review_due=True)
    for gap in session.exec(changed.limit(BATCH_SIZE)).all():
        follow_gap(session, gap)
    stale = select(ReviewItem).filter_by(project_id=project_id, is_stale=True)
    for item in session.exec(stale.limit(BATCH_SIZE)).all():
        recount(session, item)


def follow_gap(session: Session, gap: KnowledgeGap) -> ReviewItem:
    """Returns the gap's item, made or updated from the gap as it is now."""
    item = session.exec(select(ReviewItem).filter_by(gap_id=gap.id)).first()
    if item is None:
        item = ReviewItem(project_id=gap.project_id, gap_id=gap.id)
        item.is_uncompared = gap.status is GapStatus.OPEN and _has_gapless(session, gap.project_id)
        session.add(item)
        session.flush()
    _take_same_wordings(session, item)
    if item.is_gap_closed != (is_closed := gap.status is not GapStatus.OPEN):
        item.is_gap_closed = is_closed
        session.exec(update(ReviewSignal).filter_by(item_id=item.id).values(is_closed=is_closed))
    item.is_stale = True
    gap.is_review_due = False
    return item


def _has_gapless(session: Session, project_id: str) -> bool:
    anchors = select(ReviewSignal.key).filter_by(project_id=project_id, is_anchor=True)
    gapless = anchors.join(ReviewItem).where(col(ReviewItem.gap_id).is_(None))
    return session.exec(gapless.limit(1)).first() is not None


def _take_same_wordings(session: Session, item: ReviewItem) -> None:
    """Gives a gap's item the signals that are worded like its refusals, wherever they were."""
    refused = select(RefusedQuestion.digest).filter_by(gap_id=item.gap_id)
    alike = (col(ReviewSignal.project_id) == item.project_id) & col(ReviewSignal.digest).in_(
        refused
    )
    alike &= col(ReviewSignal.item_id) != item.id
    holders = col(ReviewItem.id).in_(select(ReviewSignal.item_id).where(alike))
    for other in session.exec(select(ReviewItem).where(holders)).all():
        if other.gap_id:
            signals.mark_stale(session, alike)
            session.exec(update(ReviewSignal).where(alike).values(item_id=item.id, is_anchor=False))
        else:
            absorb(session, item, other)


def absorb(session: Session, item: ReviewItem, gapless: ReviewItem) -> None:
    session.exec(update(ReviewSignal).filter_by(item_id=gapless.id).values(item_id=item.id))
    session.delete(gapless)
    item.is_stale = True


def recount(session: Session, item: ReviewItem) -> None:
    """Updates the item's status and counts. With nothing left of it, it is deleted."""
    item.is_stale = False
    its_own = select(ReviewSignal).filter_by(item_id=item.id).order_by(col(ReviewSignal.key))
    if first := session.exec(its_own.limit(1)).first():
        first.is_anchor = True
    elif not session.exec(select(exists().where(_refused_in(item)))).one():
        session.delete(item)
        return
    item.curated_at = _curated_at(session, item)
    if (open_count := _count(session, item, with_fixed=False)) is not None:
        item.status = ReviewStatus.OPEN if open_count else ReviewStatus.DISMISSED
        return
    _count(session, item, with_fixed=True)
    gap = session.get(KnowledgeGap, item.gap_id) if item.gap_id else None
    is_dismissed = gap and gap.status is GapStatus.DISMISSED
    item.status = ReviewStatus.DISMISSED if is_dismissed else ReviewStatus.FIXED


def _curated_at(session: Session, item: ReviewItem) -> datetime | None:
    signalled = select(ReviewSignal.digest).filter_by(item_id=item.id)
    digests = union_all(signalled, select(RefusedQuestion.digest).where(_refused_in(item)))
    worded = select(CuratedWording.answer_id).filter_by(project_id=item.project_id)
    is_worded = col(CuratedAnswer.id).in_(worded.where(col(CuratedWording.digest).in_(digests)))
    takes_it = is_worded | (col(CuratedAnswer.id) == item.curated_answer_id)
    saved = select(func.max(CuratedAnswer.updated_at)).where(CuratedAnswer.enabled, takes_it)
    return session.exec(saved).one()


def _refused_in(item: ReviewItem) -> ColumnElement[bool]:
    return col(RefusedQuestion.gap_id) == (item.gap_id or "")


def _count(session: Session, item: ReviewItem, *, with_fixed: bool) -> int | None:
    """Stores the counts. Returns how many troubles are not dismissed, or None if it has none."""
    rows = troubles.table(item, with_fixed=with_fixed).c
    visitors = func.count(rows.visitor.distinct())
    undismissed = func.sum(case((rows.is_dismissed, 0), else_=1))
    totals = select(visitors, func.max(rows.happened_at), undismissed)
    visitor_count, last_trouble_at, open_count = session.exec(totals).one()
    if not visitor_count:
        return None
    item.visitor_count, item.last_trouble_at = visitor_count, last_trouble_at
    item.reason_counts = dict(
        session.exec(select(rows.reason, visitors).group_by(rows.reason)).all()
    )
    return int(open_count)
