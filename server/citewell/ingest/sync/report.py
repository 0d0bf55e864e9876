"""A sync's report: what became of each address, and how much of the source that was."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from sqlalchemy import insert
from sqlmodel import Session

from citewell.ingest.sources.protocol import Skipped
from citewell.store.tables import SyncEntry, SyncOutcome, SyncRun

INDEXED = (SyncOutcome.ADDED, SyncOutcome.CHANGED, SyncOutcome.UNCHANGED)


def entry(
    url: str, outcome: SyncOutcome, document_id: str | None, why: Skipped | None = None
) -> dict[str, Any]:
    return {
        "url": url,
        "outcome": outcome,
        "document_id": document_id or "",
        "reason": why.reason if why else None,
        "detail": why.detail if why else "",
    }


def add(session: Session, run: SyncRun, entries: Sequence[dict[str, Any]]) -> None:
    if entries:
        session.connection().execute(insert(SyncEntry).values(run_id=run.id), entries)
        run.counts = dict(Counter(run.counts) + Counter(str(one["outcome"]) for one in entries))


def warnings_of(run: SyncRun) -> list[str]:
    """Returns a run's warnings, adding how many pages were read to the one about the page limit."""
    read = sum(run.counts.get(outcome, 0) for outcome in INDEXED)
    share = f"Read {read:,} of about {read + run.over_budget:,} pages. " if run.over_budget else ""
    return [share + one if one.startswith("The page limit") else one for one in run.warnings]
