"""Reads an item's troubles: its own signals, and the refused questions of its gap."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, String, Subquery, case, cast, false, select, union_all
from sqlmodel import Session, col, func

from citewell.store.tables import (
    Conversation,
    Message,
    Outcome,
    RefusedQuestion,
    ReviewItem,
    ReviewReason,
    ReviewSignal,
)


class Trouble(NamedTuple):
    reason: str  # The name of a `ReviewReason`.
    text: str
    digest: str
    is_dismissed: bool
    happened_at: datetime
    message_id: str
    conversation_id: str
    visitor: str
    is_refusal: bool


def table(item: ReviewItem, *, with_fixed: bool) -> Subquery:
    """Returns the troubles as a subquery with the columns of `Trouble`."""
    return union_all(*(rows for rows, _ in _sources(item, with_fixed=with_fixed))).subquery()


def latest(session: Session, item: ReviewItem, most: int) -> list[Trouble]:
    """Returns up to `most` signals and then as many refusals, each newest first.

    Those from before a fix are returned only if there are no others.
    """

    def read(*, with_fixed: bool) -> list[Trouble]:
        return [
            Trouble._make(row)
            for rows, key in _sources(item, with_fixed=with_fixed)
            for row in session.connection().execute(rows.order_by(key.desc()).limit(most))
        ]

    return read(with_fixed=False) or read(with_fixed=True)


def _sources(item: ReviewItem, *, with_fixed: bool) -> list[tuple[Select[Any], Any]]:
    """Returns a query for each table that holds troubles, with the key that orders it."""
    signals, refusals = _signals(item), _refusals(item)
    if not with_fixed:
        signals = signals.where(~col(ReviewSignal.is_closed))
        if item.curated_at:
            # A late rating of a reply from before the fix says nothing of the fix.
            signals = signals.where(col(Message.created_at) > item.curated_at)
            asked_at = func.coalesce(Message.created_at, RefusedQuestion.created_at)
            refusals = refusals.where(asked_at > item.curated_at)
    sources = [(signals, col(ReviewSignal.key))]
    if item.gap_id and (with_fixed or not item.is_gap_closed):
        sources.append((refusals, col(RefusedQuestion.key)))
    return sources


def _signals(item: ReviewItem) -> Select[Any]:
    row = ReviewSignal
    rows = _columns(row, cast(col(row.reason), String), col(row.is_dismissed))
    rows = rows.join(Message, col(Message.id) == row.message_id)
    rows = rows.join(Conversation, col(Conversation.id) == Message.conversation_id)
    return rows.where(col(row.item_id) == item.id)


def _refusals(item: ReviewItem) -> Select[Any]:
    row = RefusedQuestion
    is_unsure = col(Message.outcome) == Outcome.NOT_SURE
    reason = case(
        (is_unsure, ReviewReason.NOT_SURE.name),
        (col(row.message_id) == "", ReviewReason.NO_RESULTS.name),
        else_=ReviewReason.REFUSED.name,
    )
    is_dismissed = col(row.created_at) <= item.dismissed_at if item.dismissed_at else false()
    # A search that found nothing has no reply.
    rows = _columns(row, reason, is_dismissed).outerjoin(Message, col(Message.id) == row.message_id)
    rows = rows.join(Conversation, col(Conversation.id) == row.conversation_id)
    return rows.where(col(row.gap_id) == item.gap_id)


def _columns(
    row: type[ReviewSignal | RefusedQuestion], reason: ColumnElement[str], is_dismissed: Any
) -> Select[Any]:
    subject = col(Conversation.subject)
    columns = (
        *(reason, col(row.text), col(row.digest), is_dismissed, col(row.created_at)),
        *(col(row.message_id), col(Conversation.id)),
        case((subject != "", subject), else_=col(Conversation.visitor_hash)),
        col(Message.refusal_reason).is_not(None),
    )
    rows = select(*(one.label(name) for one, name in zip(columns, Trouble._fields, strict=True)))
    return rows.select_from(row)
