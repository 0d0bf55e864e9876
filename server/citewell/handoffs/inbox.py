"""Finds and lists a project's handoffs."""

from sqlmodel import Session, func, select

from citewell.accounts.callers import Caller, find_in_reach
from citewell.store.paging import ListPage, PageRequest, paginate
from citewell.store.tables import Handoff, HandoffStatus, Project


def find(session: Session, caller: Caller, handoff_id: str) -> Handoff:
    return find_in_reach(session, caller, Handoff, handoff_id, "handoff")


def list_page(
    session: Session, project: Project, status: HandoffStatus | None, request: PageRequest
) -> ListPage[Handoff]:
    listed = select(Handoff).where(Handoff.project_id == project.id)
    if status:
        listed = listed.where(Handoff.status == status)
    return paginate(session, listed, request, Handoff.id, descending=True)


def count_open(session: Session, project_id: str) -> int:
    is_open = Handoff.project_id == project_id, Handoff.status == HandoffStatus.OPEN
    return session.exec(select(func.count()).where(*is_open)).one()
