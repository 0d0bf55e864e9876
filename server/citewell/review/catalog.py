"""Lists, dismisses and reopens a project's review items."""

from sqlmodel import Session, col, func, select, update

from citewell.accounts.callers import Caller, find_in_reach
from citewell.errors import FailedPreconditionError
from citewell.gaps import catalog as gaps
from citewell.review import summaries
from citewell.store.paging import ListPage, PageRequest, paginate
from citewell.store.tables import (
    GapStatus,
    KnowledgeGap,
    Project,
    ReviewItem,
    ReviewSignal,
    ReviewStatus,
    now,
)


def find(session: Session, caller: Caller, item_id: str) -> ReviewItem:
    return find_in_reach(session, caller, ReviewItem, item_id, "review item")


def list_page(
    session: Session, project_id: str, status: ReviewStatus, request: PageRequest
) -> ListPage[ReviewItem]:
    wanted = select(ReviewItem).filter_by(project_id=project_id, status=status)
    order = ReviewItem.visitor_count, ReviewItem.id
    return paginate(session, wanted, request, *order, descending=True)


def open_count(session: Session, project_id: str) -> int:
    is_open = col(ReviewItem.project_id) == project_id, col(ReviewItem.status) == ReviewStatus.OPEN
    return session.exec(select(func.count()).where(*is_open)).one()


def dismiss(session: Session, item: ReviewItem) -> None:
    """Takes the item off the queue until a visitor has trouble again. A repeat does nothing."""
    if item.status is ReviewStatus.OPEN:
        item.dismissed_at = now()
        _mark_signals(session, item, is_dismissed=True)


def reopen(session: Session, item: ReviewItem) -> None:
    if item.status is ReviewStatus.FIXED:
        raise FailedPreconditionError(
            "This item is fixed, not dismissed. Disable its curated answer, or reopen its gap."
        )
    item.dismissed_at = None
    _mark_signals(session, item, is_dismissed=False)
    gap = session.get(KnowledgeGap, item.gap_id) if item.gap_id else None
    if gap and gap.status is GapStatus.DISMISSED and item.status is ReviewStatus.DISMISSED:
        gaps.reopen(gap, session.get_one(Project, item.project_id).content_version)
        summaries.recount(session, summaries.follow_gap(session, gap))


def _mark_signals(session: Session, item: ReviewItem, *, is_dismissed: bool) -> None:
    session.exec(update(ReviewSignal).filter_by(item_id=item.id).values(is_dismissed=is_dismissed))
    summaries.recount(session, item)
