"""Who changed what, written in the transaction of the change."""

from collections.abc import Sequence

from sqlmodel import Session, col, select, update

from citewell.accounts import keys
from citewell.accounts.callers import Caller, MemberCaller
from citewell.store.paging import Page, PageRequest, paginate
from citewell.store.tables import AuditEntry, Member, Project

COMMAND = "citewell"  # The actor, when the server acted or a command was run on its data folder.

Changes = Sequence[dict[str, str]]  # Each has a `field` and, unless secret, `before` and `after`.


def actor_of(caller: Caller) -> str:
    return caller.member.email if isinstance(caller, MemberCaller) else keys.label(caller.key)


def record(
    session: Session,
    within: Project | Member,
    actor: str,
    action: str,
    target: str,
    changes: Changes = (),
) -> None:
    """`within` gives the organisation and, if it is one, the project."""
    session.add(
        AuditEntry(
            organization_id=within.organization_id,
            project_id=within.id if isinstance(within, Project) else "",
            actor=actor,
            action=action,
            target=target,
            changes=list(changes),
        )
    )


def forget_values(session: Session, project_id: str) -> None:
    """A deleted project's entries go on saying who did what, but hold none of its settings."""
    session.exec(
        update(AuditEntry).where(col(AuditEntry.project_id) == project_id).values(changes=[])
    )


def list_page(
    session: Session, member: Member, project_id: str, request: PageRequest
) -> Page[AuditEntry]:
    entries = select(AuditEntry).where(AuditEntry.organization_id == member.organization_id)
    if project_id:
        entries = entries.where(AuditEntry.project_id == project_id)
    return paginate(session, entries, request, AuditEntry.id, descending=True)
