"""An organisation's people and their roles."""

import re
from collections.abc import Sequence

from sqlmodel import Session, col, delete, select

from citewell.errors import FailedPreconditionError, InvalidArgumentError, NotFoundError
from citewell.store.paging import ListPage, PageRequest, paginate
from citewell.store.tables import Invitation, LinkedAccount, LoginSession, Member, MemberRole
from citewell.validation import checked_text

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


def normalized_email(email: str) -> str:
    return checked_text("email", email, max_length=254, required=True).lower()


def checked_email(email: str) -> str:
    if not _EMAIL.fullmatch(email := normalized_email(email)):
        raise InvalidArgumentError("email must be an address such as you@example.com.")
    return email


def checked_role(role: object) -> MemberRole:
    if role not in list(MemberRole):
        raise InvalidArgumentError(
            "role must be MEMBER_ROLE_VIEWER, MEMBER_ROLE_EDITOR or MEMBER_ROLE_OWNER."
        )
    return MemberRole(str(role))


def find(session: Session, colleague: Member, member_id: str) -> Member:
    member = session.get(Member, member_id)
    if member is None or member.organization_id != colleague.organization_id:
        raise NotFoundError("This organisation has no such member.")
    return member


def find_by_email(session: Session, email: str) -> Member | None:
    return session.exec(select(Member).where(Member.email == email)).first()


def list_page(session: Session, colleague: Member, request: PageRequest) -> ListPage[Member]:
    members = select(Member).where(Member.organization_id == colleague.organization_id)
    return paginate(session, members, request, Member.id)


def linked_accounts(session: Session, member: Member) -> Sequence[LinkedAccount]:
    linked = select(LinkedAccount).where(LinkedAccount.member_id == member.id)
    return session.exec(linked.order_by(LinkedAccount.provider_id)).all()


def set_role(session: Session, member: Member, role: MemberRole) -> None:
    if role is not MemberRole.OWNER:
        _check_may_lose_ownership(session, member)
        # A demoted owner could otherwise use their own invitation to rejoin as an owner.
        session.exec(delete(Invitation).where(col(Invitation.inviter_id) == member.id))
    member.role = role


def set_password(session: Session, member: Member, password_hash: str, kept_login: str) -> None:
    """Sets the password and ends all other sessions, which someone else may have begun."""
    member.password_hash = password_hash
    others = col(LoginSession.member_id) == member.id, col(LoginSession.id) != kept_login
    session.exec(delete(LoginSession).where(*others))


def remove(session: Session, member: Member) -> None:
    _check_may_lose_ownership(session, member)
    session.delete(member)


def _check_may_lose_ownership(session: Session, member: Member) -> None:
    if member.instance_owner:
        raise FailedPreconditionError(f"{member.email} owns the instance, and stays an owner.")
    other_owners = select(Member).where(
        Member.organization_id == member.organization_id,
        Member.role == MemberRole.OWNER,
        Member.id != member.id,
    )
    if session.exec(other_owners).first() is None:
        raise FailedPreconditionError(
            f"{member.email} is the only owner. Make someone else an owner first."
        )
