"""The indexing job. A step is one batch, so projects take turns however much each has waiting."""

from collections import defaultdict
from dataclasses import dataclass

from sqlmodel import Session, col, func, select

from citewell.ingest import rebuild
from citewell.ingest.rebuild import RebuildJob
from citewell.ingest.waiting import WaitingJob, is_due
from citewell.jobs.job import Job
from citewell.store.tables import Document, DocumentStatus

# One reads and writes while the other keeps the embedder busy, and a long file blocks only one.
SLOTS = 2
# The most batches that one project has in progress, however many workers there are.
LANES = 4

_REBUILD = "rebuild"


@dataclass(frozen=True)
class Indexer:
    waiting: WaitingJob
    rebuild: RebuildJob

    def job(self) -> Job:
        return Job("index", _due, self._step, SLOTS, follows_events=True)

    def _step(self, subject: str) -> float | None:
        project_id, lane = subject.split("/")
        if lane == _REBUILD:
            return self.rebuild.step(project_id)
        self.waiting.step(project_id, int(lane))
        return None


def _due(session: Session) -> list[str]:
    """A lane with documents in progress is due, in case the step that took them has died."""
    lanes: dict[str, list[int]] = defaultdict(list)
    taken = select(Document.project_id, Document.lane).distinct()
    for project_id, lane in session.exec(taken.where(Document.status == DocumentStatus.PROCESSING)):
        lanes[project_id].append(lane)
    rebuilding = rebuild.due_projects(session)
    waiting = select(Document.project_id, func.count()).group_by(col(Document.project_id))
    for project_id, count in session.exec(waiting.where(is_due())).all():
        if project_id not in rebuilding or not rebuild.goes_first(session, project_id):
            lanes[project_id] += [one for one in range(LANES) if one not in lanes[project_id]][
                :count
            ]
    return [f"{project_id}/{_REBUILD}" for project_id in rebuilding] + [
        f"{project_id}/{lane}" for project_id, numbers in lanes.items() for lane in numbers
    ]
