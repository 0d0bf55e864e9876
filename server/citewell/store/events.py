"""The events table, and a signal that saves its readers from polling it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from sqlmodel import Session, col, delete, func, select

from citewell.store.database import after_commit
from citewell.store.tables import Event, EventKind, now

KEPT_FOR = timedelta(hours=1)


class Events:
    def __init__(self) -> None:
        self._listeners: set[Callable[[], object]] = set()

    def record(self, session: Session, project_id: str, kind: EventKind, subject_id: str) -> None:
        session.add(Event(project_id=project_id, kind=kind, subject_id=subject_id))
        after_commit(session, self._signal)

    @contextmanager
    def listening(self, listener: Callable[[], object]) -> Iterator[None]:
        """Calls the listener, on the writer's thread, after each commit that recorded an event."""
        self._listeners.add(listener)
        try:
            yield
        finally:
            self._listeners.discard(listener)

    def _signal(self) -> None:
        for listener in self._listeners.copy():
            listener()


def latest_key(session: Session) -> int:
    return session.exec(select(func.coalesce(func.max(Event.key), 0))).one()


def since(session: Session, project_id: str, key: int) -> Sequence[Event]:
    newer = select(Event).where(Event.project_id == project_id, Event.key > key)
    return session.exec(newer.order_by(col(Event.key))).all()


def prune(session: Session) -> None:
    session.exec(delete(Event).where(col(Event.created_at) < now() - KEPT_FOR))
