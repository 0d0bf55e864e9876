"""What a project lets its visitors store."""

from typing import Literal

from sqlmodel import Session, func, select

from citewell.accounts.projects import ProjectSettings
from citewell.errors import FailedPreconditionError, PermissionDeniedError
from citewell.store.tables import StorageUse

_MEGABYTE = 1_000_000
# For its rows, so that a great many tiny things reach the limit too.
_LEAST_BYTES = 2_000


def check_allowed(settings: ProjectSettings, what: Literal["uploads", "shares", "edits"]) -> None:
    if not getattr(settings, setting := f"visitor_{what}_enabled"):
        raise PermissionDeniedError(f"The project does not allow {what}: {setting} is off.")


def take(session: Session, settings: ProjectSettings, use: StorageUse) -> None:
    use.size_bytes += _LEAST_BYTES
    total = select(func.sum(StorageUse.size_bytes)).where(StorageUse.project_id == use.project_id)
    limit = settings.visitor_storage_limit_mb
    if (session.exec(total).one() or 0) + use.size_bytes > limit * _MEGABYTE:
        raise FailedPreconditionError(
            f"The project's room for visitors' files, edits and shares is full: {limit:,} MB."
        )
    session.add(use)
