"""What a project lets its visitors store."""

from typing import Literal

from sqlmodel import Session, func, select

from citewell.accounts.projects import ProjectSettings
from citewell.errors import FailedPreconditionError, PermissionDeniedError
from citewell.store.tables import StorageUse

_MEGABYTE = 1_000_000
# For its rows, so that a great many tiny things reach the limit too.
LEAST_BYTES = 2_000


def check_allowed(settings: ProjectSettings, what: Literal["uploads", "shares", "edits"]) -> None:
    if not getattr(settings, setting := f"visitor_{what}_enabled"):
        raise PermissionDeniedError(f"The project does not allow {what}: {setting} is off.")


def room(session: Session, settings: ProjectSettings, project_id: str) -> int:
    """In bytes."""
    total = select(func.sum(StorageUse.size_bytes)).where(StorageUse.project_id == project_id)
    return settings.visitor_storage_limit_mb * _MEGABYTE - int(session.exec(total).one() or 0)


def take(session: Session, settings: ProjectSettings, use: StorageUse) -> None:
    use.size_bytes += LEAST_BYTES
    if use.size_bytes > room(session, settings, use.project_id):
        raise FailedPreconditionError(
            "The project's room for visitors' files, edits and shares is full: "
            f"{settings.visitor_storage_limit_mb:,} MB."
        )
    session.add(use)
