"""The job that puts each refused question into the gap that asks the same, or into a new one."""

import asyncio
import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

import numpy as np
from sqlmodel import Session, col, func, select, update

from citewell.accounts.model_preparer import ModelPreparer
from citewell.answer.matching.matcher import QuestionMatcher
from citewell.conversations.unanswered import summarize
from citewell.errors import ModelUnavailableError
from citewell.gaps import catalog
from citewell.jobs.job import Job
from citewell.jobs.pacing import rest_after
from citewell.models.base import Vectors
from citewell.models.library import ModelLibrary, UnpreparedModelError
from citewell.store import outbox
from citewell.store.database import Database
from citewell.store.tables import GapStatus, KnowledgeGap, Project, RefusedQuestion, now

log = logging.getLogger(__name__)

COMPARED_GAPS = 5_000  # The latest ones. An older gap is matched only by the same words.

# Grouping slows the questions beside it, so it waits for a pause between them.
_PAUSE, _LONGEST_WAIT = timedelta(seconds=1), timedelta(seconds=30)
_STEP_SECONDS = 0.1
_LONGEST_REST_SECONDS = 1
# A request for the list of gaps waits this long for the job, if at most this many are ungrouped.
AWAITED_QUESTIONS, AWAITED_SECONDS = 5, 2
_AWAITED_POLL_SECONDS = 0.03


@dataclass(frozen=True)
class GapGrouper:
    database: Database
    library: ModelLibrary
    preparer: ModelPreparer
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
            while self._group_next(project_id) and time.monotonic() < started + _STEP_SECONDS:
                pass
        except UnpreparedModelError:
            self._lacking_model.add(project_id)
            return _LONGEST_REST_SECONDS
        self._lacking_model.discard(project_id)
        return 0 if project_id in self._awaited else min(_LONGEST_REST_SECONDS, rest_after(started))

    def _group_next(self, project_id: str) -> bool:
        waiting = select(RefusedQuestion).where(col(RefusedQuestion.gap_id).is_(None))
        waiting = waiting.where(RefusedQuestion.project_id == project_id)
        with self.database.read() as session:
            question = session.exec(waiting.order_by(col(RefusedQuestion.key)).limit(1)).first()
            if question is None:
                return False
            multilingual = session.get_one(Project, project_id).multilingual
            match = _with_same_words(session, question)
        matcher = QuestionMatcher(self.library, multilingual)
        match = match or self._with_same_meaning(matcher, question)
        with self.database.write(project_id) as session:
            _add_to_gap(session, question, match)
        return True

    def _with_same_meaning(self, matcher: QuestionMatcher, question: RefusedQuestion) -> int | None:
        """Returns the key of a matching anchor: a question that represents its gap."""
        # The question keeps its vector, in case it becomes an anchor itself.
        try:
            (vector,) = matcher.embed([question.text])
            question.vector, question.vector_model = vector.tobytes(), matcher.model
            keys, texts, vectors = self._anchors(question.project_id, matcher, len(vector))
            index = matcher.closest(question.text, vector, texts, vectors)
        except UnpreparedModelError as error:
            if self.preparer.is_expected(error.model):
                raise
            return None
        except ModelUnavailableError as error:
            log.warning("A refused question is grouped by its words alone. %s", error)
            return None
        return None if index is None else keys[index]

    def _anchors(
        self, project_id: str, matcher: QuestionMatcher, dimensions: int
    ) -> tuple[list[int], list[str], Vectors]:
        row = RefusedQuestion
        anchors = select(row.key, row.text, row.vector, row.vector_model)
        anchors = anchors.where(row.project_id == project_id, col(row.is_anchor).is_(True))
        with self.database.read() as session:
            rows = session.exec(anchors.order_by(col(row.key).desc()).limit(COMPARED_GAPS)).all()
        vectors = {key: vector for key, _, vector, _ in rows}
        if outdated := {key: text for key, text, _, model in rows if model != matcher.model}:
            fresh = matcher.embed(list(outdated.values()))
            vectors |= {key: one.tobytes() for key, one in zip(outdated, fresh, strict=True)}
            with self.database.write(project_id) as session:
                for key in outdated:
                    its_row = update(row).where(col(row.key) == key)
                    session.exec(its_row.values(vector=vectors[key], vector_model=matcher.model))
        matrix = np.frombuffer(b"".join(vectors.values()), np.float32).reshape(-1, dimensions)
        return list(vectors), [text for _, text, _, _ in rows], matrix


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


def _add_to_gap(session: Session, judged: RefusedQuestion, match_key: int | None) -> None:
    """Adds the question to its match's gap, or to a new gap if it has no match."""
    # While the models ran, either row may have been deleted, or grouped by another thread.
    question = session.get(RefusedQuestion, judged.key)
    match = session.get(RefusedQuestion, match_key) if match_key else None
    if question is None or question.gap_id or (match_key and match is None):
        return
    if match:
        gap = session.get_one(KnowledgeGap, match.gap_id)
        if gap.status in (GapStatus.ANSWERED, GapStatus.RESOLVED):
            catalog.reopen(gap, question.content_version)
    else:
        question.vector, question.vector_model = judged.vector, judged.vector_model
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
