"""Which members are mailed a project's summary. Nobody is until their address is confirmed."""

from sqlmodel import Session, select

from citewell.errors import FailedPreconditionError
from citewell.handoffs import recipients
from citewell.handoffs.recipients import Recipients
from citewell.store.tables import Member, MemberRole, Project, SummarySubscription
from citewell.validation import is_mail_address


def of_member(session: Session, project: Project, member: Member) -> SummarySubscription:
    """Returns the member's row, which is unsaved if they have none."""
    stored = session.get(SummarySubscription, (project.id, member.id))
    return stored or SummarySubscription(project_id=project.id, member_id=member.id)


def is_mailed(session: Session, subscription: SummarySubscription, member: Member) -> bool:
    """Tells whether the member gets the mail. An owner does unless they have said no."""
    is_owner = member.role is MemberRole.OWNER
    wants_it = is_owner if subscription.wanted is None else subscription.wanted
    return wants_it and recipients.has_confirmed(session, member.organization_id, member.email)


def mailed(session: Session, project: Project) -> list[SummarySubscription]:
    members = session.exec(select(Member).where(Member.organization_id == project.organization_id))
    pairs = [(of_member(session, project, member), member) for member in members.all()]
    return [one for one, member in pairs if is_mailed(session, one, member)]


def subscribe(session: Session, asker: Recipients, project: Project, member: Member) -> None:
    """Records the wish, and mails a link to confirm the address unless that is done."""
    if not is_mail_address(member.email):
        raise FailedPreconditionError("No mail can be sent to the address of your account.")
    if not recipients.has_confirmed(session, member.organization_id, member.email):
        asker.ask_again(session, project, [member.email], member.email)
    _choose(session, project, member, wanted=True)


def unsubscribe(session: Session, project: Project, member: Member) -> None:
    _choose(session, project, member, wanted=False)


def _choose(session: Session, project: Project, member: Member, *, wanted: bool) -> None:
    subscription = of_member(session, project, member)
    subscription.wanted = wanted
    session.add(subscription)
    session.flush()
