"""Suggests gaps to merge, merges them, and undoes a merge.

Each question remembers the gap that it was merged from. A suggestion links two questions rather
than two gaps, so it follows them through merges and goes when either is deleted.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import case
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select, update

from citewell.conversations.unanswered import summarize
from citewell.errors import FailedPreconditionError, InvalidArgumentError, NotFoundError
from citewell.gaps import curated_wordings
from citewell.store.paging import ListPage, PageRequest, paginate
from citewell.store.tables import CuratedAnswer, GapStatus, KnowledgeGap, MergedGap, RefusedQuestion

MAX_MERGED = 100

# The fields that hold a gap's approved answer, with their values when it has none.
_NO_ANSWER = {
    "answer": "",
    "answer_document_id": None,
    "curated_answer_id": "",
    "published_question": "",
}


class MergeSuggestion(NamedTuple):
    gap: KnowledgeGap
    other: KnowledgeGap  # The newer one.


class UndoableMerge(NamedTuple):
    merged: MergedGap
    question: str  # Its earliest, or empty if all have been deleted.
    occurrence_count: int


def suggestions(
    session: Session, project_id: str, gap_id: str, request: PageRequest
) -> ListPage[MergeSuggestion]:
    """Returns pairs of open gaps, the likeliest first. A `gap_id` keeps only its own pairs."""
    asked, similar = aliased(RefusedQuestion), aliased(RefusedQuestion)
    one, other = col(asked.gap_id), col(similar.gap_id)
    links = select(func.max(asked.key)).join(similar, col(similar.key) == asked.similar_key)
    links = links.where(asked.project_id == project_id, col(asked.similar_key) > 0, one != other)
    for side in one, other:
        gap = aliased(KnowledgeGap)
        links = links.join(gap, col(gap.id) == side).where(gap.status == GapStatus.OPEN)
    if gap_id:
        links = links.where((one == gap_id) | (other == gap_id))
    # After merges, several questions may link the same two gaps, in either direction.
    links = links.group_by(
        case((one < other, one), else_=other), case((one < other, other), else_=one)
    )
    rows = select(RefusedQuestion).where(col(RefusedQuestion.key).in_(links))
    order = RefusedQuestion.similar_percent, RefusedQuestion.key
    page = paginate(session, rows, request, *order, descending=True)
    return ListPage([_suggestion(session, one) for one in page.items], page.next_page_token)


def _suggestion(session: Session, question: RefusedQuestion) -> MergeSuggestion:
    pair = session.get_one(RefusedQuestion, question.similar_key), question
    return MergeSuggestion(*(session.get_one(KnowledgeGap, one.gap_id) for one in pair))


def decline(session: Session, gap: KnowledgeGap, other_id: str) -> None:
    """Withdraws the suggestion to merge two gaps, for good: only a new gap gets one."""
    other = session.get(KnowledgeGap, other_id)
    if other is None or other.project_id != gap.project_id:
        raise NotFoundError("other_gap_id names a gap that this project does not have.")
    _unlink(session, gap.id, other.id)


def _unlink(session: Session, *gap_ids: str) -> None:
    for one, other in gap_ids, reversed(gap_ids):
        similar = aliased(RefusedQuestion)
        its_keys = select(similar.key).where(similar.gap_id == other)
        linked = col(RefusedQuestion.gap_id) == one, col(RefusedQuestion.similar_key).in_(its_keys)
        session.exec(update(RefusedQuestion).where(*linked).values(similar_key=None))


def merge(session: Session, gap: KnowledgeGap, other_ids: Sequence[str]) -> None:
    if not 1 <= len(other_ids) <= MAX_MERGED or gap.id in other_ids:
        raise InvalidArgumentError(f"other_gap_ids must list from 1 to {MAX_MERGED} other gaps.")
    named = KnowledgeGap.project_id == gap.project_id, col(KnowledgeGap.id).in_(list(other_ids))
    others = session.exec(select(KnowledgeGap).where(*named)).all()
    if len(others) < len(set(other_ids)):
        raise NotFoundError("other_gap_ids names a gap that this project does not have.")
    if sum(map(_has_answer, (gap, *others))) > 1:
        raise FailedPreconditionError(
            "More than one of these gaps has an approved answer. Delete all but one's document."
        )
    _share_answer(session, gap, others)
    for other in others:
        _absorb(session, gap, other)
    summarize(session, gap)


def _share_answer(session: Session, gap: KnowledgeGap, others: Sequence[KnowledgeGap]) -> None:
    """Gives all the gaps' wordings the approved answer, or else the one that closed `gap`."""
    answered = next(filter(_has_answer, others), gap)
    answer = session.get(CuratedAnswer, answered.curated_answer_id)
    if answer and answered.status is GapStatus.ANSWERED:
        rest = [one for one in (gap, *others) if one is not answered]
        curated_wordings.extend(session, answer, curated_wordings.asked_in(session, rest))
        if gap.status is GapStatus.OPEN:
            gap.status = GapStatus.ANSWERED


def _absorb(session: Session, gap: KnowledgeGap, other: KnowledgeGap) -> None:
    session.add(
        MergedGap(
            id=other.id,
            gap_id=gap.id,
            merged_into=gap.id,
            status=other.status,
            had_answer=_has_answer(other),
            created_at=other.created_at,
        )
    )
    if _has_answer(other):
        _move_answer(other, gap)
    origin = func.coalesce(RefusedQuestion.merged_from, other.id)
    its_questions = update(RefusedQuestion).where(col(RefusedQuestion.gap_id) == other.id)
    session.exec(its_questions.values(gap_id=gap.id, merged_from=origin))
    session.exec(update(MergedGap).where(col(MergedGap.gap_id) == other.id).values(gap_id=gap.id))
    gap.created_at = min(gap.created_at, other.created_at)
    session.delete(other)


def undoable(session: Session, gap: KnowledgeGap) -> list[UndoableMerge]:
    """Returns the latest merges into the gap that have something left to give back."""
    merged = _merged_in(session, gap)
    origin = col(RefusedQuestion.merged_from)
    tally = select(origin, func.min(RefusedQuestion.key), func.count()).group_by(origin)
    tallies = session.exec(tally.where(RefusedQuestion.gap_id == gap.id)).all() if merged else []
    found = []
    for one in [one for one in merged if one.merged_into == gap.id][:MAX_MERGED]:
        ids = _with_earlier_merges(one, merged)
        its_own = [(key, count) for gap_id, key, count in tallies if gap_id in ids]
        if its_own or (one.had_answer and _has_answer(gap)):
            first = session.get_one(RefusedQuestion, min(its_own)[0]).text if its_own else ""
            found.append(UndoableMerge(one, first, sum(count for _, count in its_own)))
    return found


def undo(session: Session, gap: KnowledgeGap, other_id: str) -> KnowledgeGap:
    """Restores a merged gap, with its questions and those that have matched them since."""
    merged = next((one for one, *_ in undoable(session, gap) if one.id == other_id), None)
    if merged is None:
        raise NotFoundError("other_gap_id is not one of this gap's merged_gaps.")
    ids = _with_earlier_merges(merged, _merged_in(session, gap))
    restored = _restore(gap, merged)
    session.add(restored)
    session.delete(merged)
    session.flush()
    origin = col(RefusedQuestion.merged_from)
    its_own = update(RefusedQuestion).where(col(RefusedQuestion.gap_id) == gap.id, origin.in_(ids))
    session.exec(its_own.values(gap_id=restored.id, merged_from=func.nullif(origin, restored.id)))
    session.exec(update(MergedGap).where(col(MergedGap.id).in_(ids)).values(gap_id=restored.id))
    _unlink(session, gap.id, restored.id)
    if _has_answer(restored):
        curated_wordings.take_back(session, restored, gap)
    elif merged.status is not GapStatus.ANSWERED:
        curated_wordings.take_back(session, gap, restored)
    earliest = select(func.min(RefusedQuestion.created_at)).where(RefusedQuestion.gap_id == gap.id)
    gap.created_at = session.exec(earliest).one() or gap.created_at
    summarize(session, restored)
    summarize(session, gap)
    return restored


def _restore(gap: KnowledgeGap, merged: MergedGap) -> KnowledgeGap:
    # With no version checked, a gap that content or a curated answer had closed soon closes again.
    restored = KnowledgeGap(
        id=merged.id,
        project_id=gap.project_id,
        question="",
        checked_version=0,
        created_at=merged.created_at,
    )
    if merged.had_answer and _has_answer(gap):
        _move_answer(gap, restored)
        if GapStatus.ANSWERED in (merged.status, gap.status):
            restored.status = GapStatus.ANSWERED
        if gap.status is GapStatus.ANSWERED:
            gap.status, gap.checked_version = GapStatus.OPEN, 0
    if merged.status is GapStatus.DISMISSED:
        restored.status = GapStatus.DISMISSED
    return restored


def _merged_in(session: Session, gap: KnowledgeGap) -> Sequence[MergedGap]:
    """Returns every gap that has become part of this one, the latest merge first."""
    its_own = select(MergedGap).where(MergedGap.gap_id == gap.id)
    return session.exec(its_own.order_by(col(MergedGap.merged_at).desc())).all()


def _with_earlier_merges(merged: MergedGap, latest_first: Sequence[MergedGap]) -> set[str]:
    """Returns the ids of a merged gap and of all that had been merged into it."""
    ids, known = {merged.id}, 0
    while len(ids) > known:
        known = len(ids)
        ids.update(one.id for one in latest_first if one.merged_into in ids)
    return ids


def _has_answer(gap: KnowledgeGap) -> bool:
    return bool(gap.answer_document_id)


def _move_answer(source: KnowledgeGap, target: KnowledgeGap) -> None:
    for name, empty in _NO_ANSWER.items():
        setattr(target, name, getattr(source, name))
        setattr(source, name, empty)
