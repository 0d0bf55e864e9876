"""Who is mailed a project's weekly summary."""

from datetime import date

from sqlmodel import Field

from citewell.store.tables.handoffs import MailState


class SummarySubscription(MailState, table=True):
    """A member's choice, and their latest summary mail. The mail's text is never stored."""

    __tablename__ = "summary_subscription"

    project_id: str = Field(foreign_key="project.id", ondelete="CASCADE", primary_key=True)
    member_id: str = Field(
        foreign_key="member.id", ondelete="CASCADE", primary_key=True, index=True
    )
    wanted: bool | None = None  # None until the member chooses.
    week: date | None = None  # The Monday that begins the week of that mail.
