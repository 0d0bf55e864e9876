"""The interface of a connector, which only reports pages. Shared code stores and removes them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from pydantic import BaseModel, ConfigDict

from citewell.errors import CitewellError
from citewell.ingest.preparation import READER_VERSION
from citewell.ingest.submissions import Submission
from citewell.outbound.fetcher import Fetcher
from citewell.parsing.facts import PageFacts
from citewell.settings import Settings
from citewell.store.tables import SkipReason

MAX_PAGES = 50_000

# These reasons do not show that a page is gone, so its document is kept for some weeks.
INCONCLUSIVE = frozenset(
    {
        SkipReason.UNAVAILABLE,
        SkipReason.ADDRESS_NOT_ALLOWED,
        SkipReason.NEEDS_BROWSER,
        SkipReason.TOO_LARGE,
        SkipReason.UNREADABLE,
        SkipReason.OVER_BUDGET,
    }
)
_SKIP_REASONS = {
    "NOT_FOUND": SkipReason.NOT_FOUND,
    "PERMISSION_DENIED": SkipReason.ACCESS_DENIED,
    "ADDRESS_NOT_ALLOWED": SkipReason.ADDRESS_NOT_ALLOWED,
    "EMPTY_DOCUMENT": SkipReason.EMPTY,
    "UNSUPPORTED_FORMAT": SkipReason.UNSUPPORTED_FORMAT,
    "UNREADABLE_FILE": SkipReason.UNREADABLE,
    "TOO_LARGE": SkipReason.TOO_LARGE,
}
# Part of every page's version: pages are stored as Markdown, so a newer reader must refetch them.
READER_MARK = {"reader": str(READER_VERSION)}


class SyncFailedError(Exception):
    """Ends the whole sync, with a message for the owner. One page's failure is a `Skipped`."""


class EmptyListingError(SyncFailedError):
    """The source lists no page, so its documents are held until the owner confirms the removal."""


@dataclass(frozen=True)
class FoundPage:
    """A page's current content. `key` identifies it within its source across syncs."""

    key: str
    content: Submission
    version: Mapping[str, str] = field(default_factory=dict)
    links: Sequence[str] = ()  # Keys of the pages below it, for when it is unchanged.
    warnings: Sequence[str] = ()
    facts: PageFacts = field(default_factory=PageFacts)


@dataclass(frozen=True)
class Unchanged:
    """A known page that was not fetched again, or whose content is the same."""

    key: str
    url: str
    version: Mapping[str, str] | None = None  # If it is no longer the known one.
    is_checked: bool = True  # False if only a listing's date says so, which verifies nothing.


@dataclass(frozen=True)
class Skipped:
    """A page that is not indexed. Its document is removed unless the reason is `INCONCLUSIVE`."""

    key: str
    url: str
    reason: SkipReason
    detail: str

    @property
    def successor(self) -> str:
        """The URL that replaces a redirected or duplicate page, taken from `detail`."""
        gives_way = self.reason in (SkipReason.REDIRECTED, SkipReason.DUPLICATE)
        named = re.search(r"https?://\S+", self.detail) if gives_way else None
        return named[0].rstrip(".,") if named else ""

    @classmethod
    def because(cls, key: str, url: str, error: CitewellError) -> "Skipped":
        return cls(key, url, skip_reason(error.reason), str(error))

    @classmethod
    def over_budget(cls, key: str, url: str, max_pages: int) -> "Skipped":
        detail = f"The page limit of {max_pages:,} was reached. Raise it to read more."
        return cls(key, url, SkipReason.OVER_BUDGET, detail)


@dataclass(frozen=True)
class Incomplete:
    """A warning that the listing may lack pages, so unreported documents are not removed."""

    message: str


PageFinding = FoundPage | Unchanged | Skipped
Finding = PageFinding | Incomplete


@dataclass(frozen=True)
class Known:
    """A page that has a document. `version` is empty if it must be read again."""

    key: str
    url: str
    version: Mapping[str, str]
    links: Sequence[str]
    digest: str


class Sync(Protocol):
    """What a connector may use during one sync."""

    settings: Settings
    http: Fetcher

    def known(self, key: str) -> Known | None: ...

    def unreported(self) -> Iterator[Known]:
        """Yields the known pages for which this sync has no finding yet."""

    def pause(self, seconds: float) -> None:
        """Sleeps. Raises `SyncFailedError` once the sync is cancelled or out of time."""


class Connector(BaseModel, ABC):
    """A kind of source, with the fields of its proto message. A `SecretStr` is stored encrypted."""

    model_config = ConfigDict(frozen=True)

    @property
    @abstractmethod
    def label(self) -> str:
        """The source's default name."""

    @property
    def hosts(self) -> Sequence[str]:
        """The hosts that the owner entered, so that a private one can be refused at once."""
        return ()

    @abstractmethod
    def read(self, sync: Sync) -> Generator[Finding, None, None]:
        """Yields at most one finding per key. Known pages without one are removed at the end."""


def skip_reason(error_reason: str) -> SkipReason:
    return _SKIP_REASONS.get(error_reason, SkipReason.UNAVAILABLE)


def is_of_this_reader(version: Mapping[str, str]) -> bool:
    return READER_MARK.items() <= version.items()
