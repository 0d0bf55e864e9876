"""Lists and reopens a project's knowledge gaps."""

from sqlmodel import Session, col, func, select

from citewell.accounts.callers import Caller, find_in_reach
from citewell.store.paging import ListPage, PageRequest, paginate
from citewell.store.tables import GapStatus, KnowledgeGap, Project, RefusedQuestion

_READ_PER_EXAMPLE = 5  # Most repeats have the same words.


def find(session: Session, caller: Caller, gap_id: str) -> KnowledgeGap:
    return find_in_reach(session, caller, KnowledgeGap, gap_id, "gap")


def list_page(
    session: Session, project: Project, status: GapStatus, request: PageRequest
) -> ListPage[KnowledgeGap]:
    wanted = KnowledgeGap.project_id == project.id, KnowledgeGap.status == status
    order = KnowledgeGap.conversation_count, KnowledgeGap.id
    return paginate(session, select(KnowledgeGap).where(*wanted), request, *order, descending=True)


def ungrouped_count(session: Session, project_id: str) -> int:
    # With the project in the WHERE clause, SQLite would read all its grouped questions too.
    its_own = func.count().filter(col(RefusedQuestion.project_id) == project_id)
    return session.exec(select(its_own).where(col(RefusedQuestion.gap_id).is_(None))).one()


def examples(session: Session, gap: KnowledgeGap, most: int) -> list[RefusedQuestion]:
    """Returns the gap's latest distinct wordings, newest first."""
    its_own = select(RefusedQuestion).where(RefusedQuestion.gap_id == gap.id)
    latest = its_own.order_by(col(RefusedQuestion.key).desc()).limit(most * _READ_PER_EXAMPLE)
    by_wording: dict[str, RefusedQuestion] = {}
    for question in session.exec(latest):
        by_wording.setdefault(question.digest, question)
    return list(by_wording.values())[:most]


def reopen(gap: KnowledgeGap, content_version: int) -> None:
    """Reopens the gap until content newer than that version answers it."""
    gap.status, gap.resolving_document_id = GapStatus.OPEN, None
    gap.checked_version = content_version
