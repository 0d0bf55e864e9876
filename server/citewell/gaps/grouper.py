"""The job that puts each refused question into the gap that asks the same, or into a new one."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from sqlmodel import Session, col, func, select

from citewell.answer.matching.matcher import GROUPING_CHANCE, QuestionMatcher
from citewell.conversations.unanswered import summarize
from citewell.errors import ModelUnavailableError
from citewell.gaps import catalog
from citewell.gaps.anchors import Anchors
from citewell.jobs.job import Job
from citewell.jobs.pacing import rest_after
from citewell.models.library import ModelLibrary, UnpreparedModelError
from citewell.models.local.loader import LocalModel
from citewell.store import outbox
from citewell.store.database import Database
from citewell.store.tables import GapStatus, KnowledgeGap, Project, RefusedQuestion, now

log = logging.getLogger(__name__)

# Grouping slows the questions beside it, so it waits for a pause between them.
_PAUSE, _LONGEST_WAIT = timedelta(seconds=1), timedelta(seconds=30)
# A backlog is worked off for two thirds of the time, by models that run at a low priority.
_STEP_SECONDS, _BACKLOG_REST_SECONDS = 1, 0.5
_LONGEST_REST_SECONDS = 1
# A request for the list of gaps waits this long for the job, if at most this many are ungrouped.
AWAITED_QUESTIONS, AWAITED_SECONDS = 5, 2
_AWAITED_POLL_SECONDS = 0.03


@dataclass(frozen=True)
class GapGrouper:
    database: Database
    library: ModelLibrary
    is_expected: Callable[[LocalModel], bool]  # Whether a missing model is worth waiting for.
    _awaited: list[str] = field(default_factory=list)  # A project's id for each waiting list.
    _lacking_model: set[str] = field(default_factory=set)
    _wake: threading.Event = field(default_factory=threading.Event)

    def job(self) -> Job:
        return Job("group gaps", self._due, self._step, wake=self._wake)

    async def wait_briefly(self, project_id: str) -> None:
        """Waits for a few just-refused questions to be grouped, but never for a backlog."""
        deadline = time.monotonic() + AWAITED_SECONDS
        self._awaited.append(project_id)
        try:
            while time.monotonic() < deadline and await asyncio.to_thread(
                self._is_nearly_done, project_id
            ):
                self._wake.set()
                await asyncio.sleep(_AWAITED_POLL_SECONDS)
        finally:
            self._awaited.remove(project_id)

    def _is_nearly_done(self, project_id: str) -> bool:
        with self.database.read() as session:
            left = catalog.ungrouped_count(session, project_id)
        return 0 < left <= AWAITED_QUESTIONS and project_id not in self._lacking_model

    def _due(self, session: Session) -> set[str]:
        return _projects_with_ungrouped_questions(session, list(self._awaited))

    def _step(self, project_id: str) -> float:
        started = time.monotonic()
        try:
            has_more = self.group_some(project_id)
        except UnpreparedModelError:
            self._lacking_model.add(project_id)
            return _LONGEST_REST_SECONDS
        self._lacking_model.discard(project_id)
        if project_id in self._awaited:
            return 0
        return _BACKLOG_REST_SECONDS if has_more else min(_STEP_SECONDS, rest_after(started))

    def group_some(self, project_id: str) -> bool:
        """Groups the oldest waiting questions for one step's time. Tells whether more may wait."""
        deadline = time.monotonic() + _STEP_SECONDS
        with self.database.read() as session:
            if (project := session.get(Project, project_id)) is None:
                return False
        matcher = QuestionMatcher(self.library, project.multilingual, for_grouping=True)
        anchors = Anchors(self.database, project_id, matcher)
        while self._group_next(project_id, anchors):
            if time.monotonic() > deadline:
                return True
        return False

    def _group_next(self, project_id: str, anchors: Anchors) -> bool:
        waiting = select(RefusedQuestion).where(col(RefusedQuestion.gap_id).is_(None))
        waiting = waiting.where(RefusedQuestion.project_id == project_id)
        with self.database.read() as session:
            question = session.exec(waiting.order_by(col(RefusedQuestion.key)).limit(1)).first()
            if question is None:
                return False
            match = _with_same_words(session, question)
        match = match or self._with_same_meaning(anchors, question)
        with self.database.write(project_id) as session:
            is_grouped = _add_to_gap(session, question, match)
        if not is_grouped:
            anchors.forget()
        elif not match:
            anchors.add(question)
        return True

    def _with_same_meaning(self, anchors: Anchors, question: RefusedQuestion) -> int | None:
        """Returns the key of a matching anchor. A near miss is noted on the question instead."""
        try:
            nearest = anchors.nearest(question)
        except UnpreparedModelError as error:
            if self.is_expected(error.model):
                raise
            return None
        except ModelUnavailableError as error:
            log.warning("A refused question is grouped by its words alone. %s", error)
            return None
        if nearest is None:
            return None
        key, chance = nearest
        if chance >= GROUPING_CHANCE:
            return key
        question.similar_key, question.similar_percent = key, round(100 * chance)
        return None


def _projects_with_ungrouped_questions(session: Session, awaited: Sequence[str]) -> set[str]:
    ungrouped = select(RefusedQuestion.project_id).where(col(RefusedQuestion.gap_id).is_(None))
    asked = col(RefusedQuestion.created_at)
    is_due = (func.max(asked) < now() - _PAUSE) | (func.min(asked) < now() - _LONGEST_WAIT)
    is_due |= col(RefusedQuestion.project_id).in_(awaited)
    return set(session.exec(ungrouped.group_by(col(RefusedQuestion.project_id)).having(is_due)))


def _with_same_words(session: Session, question: RefusedQuestion) -> int | None:
    matches = select(RefusedQuestion.key).where(
        RefusedQuestion.project_id == question.project_id,
        RefusedQuestion.digest == question.digest,
        col(RefusedQuestion.gap_id).is_not(None),
    )
    return session.exec(matches.limit(1)).first()


def _add_to_gap(session: Session, judged: RefusedQuestion, match_key: int | None) -> bool:
    """Adds the question to its match's gap, or else to a new gap. Tells whether it could."""
    # While the models ran, either row may have been deleted, or grouped by another thread.
    question = session.get(RefusedQuestion, judged.key)
    match = session.get(RefusedQuestion, match_key) if match_key else None
    if question is None or question.gap_id or (match_key and match is None):
        return False
    if match:
        question.merged_from = match.merged_from
        gap = session.get_one(KnowledgeGap, match.gap_id)
        if gap.status in (GapStatus.ANSWERED, GapStatus.RESOLVED):
            catalog.reopen(gap, question.content_version)
    else:
        question.vector, question.vector_model = judged.vector, judged.vector_model
        question.similar_key, question.similar_percent = judged.similar_key, judged.similar_percent
        gap = KnowledgeGap(
            project_id=question.project_id,
            question=question.text,
            checked_version=question.content_version,
            created_at=question.created_at,
        )
        session.add(gap)
        session.flush()
        outbox.publish(
            session,
            gap.project_id,
            outbox.EventType.GAP_CREATED,
            quoting=question.conversation_id,
            gap_id=gap.id,
            question=gap.question,
        )
    question.gap_id = gap.id
    summarize(session, gap)
    return True
