"""Runs checks, in the background and on demand. Runs are not counted in analytics."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from datetime import timedelta

from sqlmodel import Session, col, exists, select

from citewell.accounts.projects import Projects
from citewell.answer.pipeline import Pipeline
from citewell.answer.questions import question_for
from citewell.answer.trace import Trace
from citewell.answer.values import Ending, Question
from citewell.chat import records
from citewell.checks import definitions, evidence
from citewell.checks.basis import CheckBasis, basis_of, for_checks, is_settled
from citewell.checks.judging import problems_of
from citewell.errors import AnswerInterruptedError, ModelUnavailableError, UnavailableError
from citewell.ingest import watch
from citewell.jobs.job import Job
from citewell.jobs.pacing import rest_after
from citewell.jobs.threads import on_thread_of
from citewell.models.base import ChatTurn
from citewell.store.database import Database
from citewell.store.tables import Check, Event, Project, now
from citewell.telemetry.logs import without_message

log = logging.getLogger(__name__)

_FAULT = "Answering failed through a fault in Citewell. Its log has the cause."
# A script that deletes a page and adds it again must not raise an alarm in between.
_DEBOUNCE = timedelta(seconds=2)


class WaitingForIndex:
    """Yielded while a run waits for a sync or for indexing."""


@dataclass(frozen=True)
class _Attempt:
    check: Check
    basis: CheckBasis
    question: Question
    trace: Trace
    text: str = ""
    ending: Ending | None = None
    error: str = ""


@dataclass(frozen=True)
class CheckRunner:
    database: Database
    projects: Projects
    pipeline: Pipeline

    def job(self) -> Job:
        return Job("checks", self._due, self._step, poll_seconds=2)

    def basis_of(self, session: Session, project: Project) -> CheckBasis:
        return basis_of(session, project, self.projects.settings_of(project))

    async def run(
        self, project_id: str, check_ids: Sequence[str]
    ) -> AsyncGenerator[str | WaitingForIndex, None]:
        """Runs the checks, yielding each id once it has a current result or was deleted."""
        for check_id in check_ids:
            while not await self._try(project_id, check_id):
                async with aclosing(
                    watch.watch(self.database, project_id, _ignore_changes)
                ) as updates:
                    async for _ in updates:
                        if await asyncio.to_thread(self._is_settled, project_id):
                            break
                        yield WaitingForIndex()
            yield check_id

    async def quote(self, draft: Check) -> tuple[str, Ending]:
        """Answers an unsaved check's question by quotation, so that it costs no tokens."""
        attempt = await self._answered(await on_thread_of(draft.project_id, self._try_out, draft))
        if attempt.ending is None:
            raise ModelUnavailableError(attempt.error)
        return attempt.text, attempt.ending

    def _due(self, session: Session) -> list[str]:
        has_checks = exists().where(col(Check.project_id) == Project.id)
        is_changing = exists().where(
            col(Event.project_id) == Project.id, col(Event.created_at) > now() - _DEBOUNCE
        )
        return [
            project.id
            for project in session.exec(select(Project).where(has_checks, ~is_changing)).all()
            if self._next_due(session, project) and is_settled(session, project.id)
        ]

    def _step(self, project_id: str) -> float:
        started = time.monotonic()
        with self.database.read() as session:
            project = session.get(Project, project_id)
            check_id = self._next_due(session, project) if project else None
        if check_id:
            asyncio.run(self._try(project_id, check_id))
        return rest_after(started)

    def _next_due(self, session: Session, project: Project) -> str | None:
        """Returns the due check that ran longest ago, so that frequent changes starve none."""
        due = Check.project_id == project.id, self.basis_of(session, project).is_due()
        waiting = select(Check.id).where(*due).order_by(col(Check.ran_at).nulls_first())
        return session.exec(waiting.limit(1)).first()

    def _is_settled(self, project_id: str) -> bool:
        with self.database.read() as session:
            return is_settled(session, project_id)

    async def _try(self, project_id: str, check_id: str) -> bool:
        """Runs one check. Returns False if the project changed, so that it needs a retry."""
        attempt = await on_thread_of(project_id, self._begin, check_id)
        if isinstance(attempt, bool):
            return attempt
        return await on_thread_of(project_id, self._finish, await self._answered(attempt))

    def _begin(self, check_id: str) -> _Attempt | bool:
        with self.database.read() as session:
            if (check := session.get(Check, check_id)) is None:
                return True
            if not is_settled(session, check.project_id):
                return False
            return self._attempt(session, check)

    def _try_out(self, draft: Check) -> _Attempt:
        with self.database.read() as session:
            return self._attempt(session, draft, checks_use_chat_model=False)

    def _attempt(self, session: Session, check: Check, **overrides: bool) -> _Attempt:
        project = session.get_one(Project, check.project_id)
        history = [ChatTurn("user", text) for text in check.earlier_questions]
        question = question_for(session, self.projects, project, check.question, history, [])
        settings = for_checks(question.settings.model_copy(update=overrides))
        question = replace(question, settings=settings)
        return _Attempt(check, self.basis_of(session, project), question, Trace())

    async def _answered(self, attempt: _Attempt) -> _Attempt:
        text, ending, trace = "", None, attempt.trace
        try:
            async with aclosing(self.pipeline.answer(attempt.question, trace, None)) as reply:
                async for piece in reply:
                    if isinstance(piece, Ending):
                        ending = piece
                    elif isinstance(piece, str):
                        text += piece
        except (ModelUnavailableError, AnswerInterruptedError) as error:
            return replace(attempt, error=trace.chat_model_error or str(error))
        except UnavailableError:
            raise  # It says nothing of this check, which stays due.
        except Exception as error:  # noqa: BLE001 - Left due, it would hold up the other checks.
            log.error("The check %s could not run. %s", attempt.check.id, without_message(error))
            return replace(attempt, error=_FAULT)
        # The quotation that stands in for a failed model is not what was to be checked.
        model_error = ending.model_error if ending else ""
        return replace(attempt, text=text, ending=ending, error=model_error)

    def _finish(self, attempt: _Attempt) -> bool:
        question = attempt.question
        with self.database.write(question.project_id) as session:
            records.count_tokens(session, question, attempt.trace)
            if (check := session.get(Check, attempt.check.id)) is None:
                return True
            basis = self.basis_of(session, session.get_one(Project, check.project_id))
            is_same = definitions.definition_of(check) == definitions.definition_of(attempt.check)
            if basis != attempt.basis or not is_same:
                return False
            check.basis, check.ran_at = basis.digest, now()
            if attempt.error or attempt.ending is None:
                evidence.record_error(check, attempt.error)
                return True
            days = question.settings.document_staleness_days
            answer = evidence.CheckAnswer(
                text=attempt.text,
                outcome=attempt.ending.outcome,
                confidence=attempt.ending.confidence,
                passages=list(evidence.cited_passages(session, attempt.ending.citations, days)),
                settings=basis.settings,
                given_at=check.ran_at,
            )
            problems = problems_of(session, check, question, answer, attempt.ending)
            evidence.record(session, check, answer, problems, days)
        return True


def _ignore_changes(session: Session, changes: watch.ChangedIds) -> None:
    pass
