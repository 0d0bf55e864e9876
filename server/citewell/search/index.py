"""What a search backend does: nominate chunks. Chunks are rows, and scoring is shared."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from sqlmodel import Session

from citewell.models.base import Vectors

Among = Sequence[int] | None  # The keys of the only chunks to consider, or None for all.


class Index(Protocol):
    """The words and vectors of one `SearchIndex` row's chunks, by chunk key."""

    def create(self, session: Session) -> None: ...

    def drop(self, session: Session) -> None: ...

    def add(self, session: Session, terms_by_key: Mapping[int, Sequence[str]]) -> None:
        """The chunks can be found once the session's `write` block has ended."""

    def remove(self, session: Session, keys: Sequence[int]) -> None: ...

    def nearest(self, vector: Vectors, limit: int, among: Among = None) -> list[int]:
        """Closest first. It may name a chunk that has just been deleted."""

    def frequencies(self, session: Session, terms: Collection[str]) -> dict[str, int]:
        """How many chunks hold each term. Terms that none holds are left out."""

    def matching(
        self, session: Session, terms: Collection[str], limit: int, among: Among = None
    ) -> list[int]:
        """Chunks that hold any of the terms, likeliest first."""


class Backend(Protocol):
    def index(self, key: int) -> Index: ...

    def checkpoint(self) -> None:
        """Saves what would be slow to rebuild. Skipping it loses nothing."""
