"""Handoffs, as their project reads them."""

from sqlmodel import Session, select

from citewell.accounts.callers import Caller
from citewell.errors import NotFoundError
from citewell.store.paging import Page, PageRequest, paginate
from citewell.store.tables import Handoff, HandoffStatus, Project


def find(session: Session, caller: Caller, handoff_id: str) -> Handoff:
    reachable = select(Handoff).join(Project).where(caller.reach())
    handoff = session.exec(reachable.where(Handoff.id == handoff_id)).first()
    if handoff is None:
        raise NotFoundError("There is no such handoff, or this credential does not reach it.")
    return handoff


def list_page(
    session: Session, project: Project, status: HandoffStatus | None, request: PageRequest
) -> Page[Handoff]:
    listed = select(Handoff).where(Handoff.project_id == project.id)
    if status:
        listed = listed.where(Handoff.status == status)
    return paginate(session, listed, request, Handoff.id, descending=True)
