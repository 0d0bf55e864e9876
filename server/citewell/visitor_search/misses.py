"""Records a search that found nothing as a gap, once its visitor has stopped typing.

It is kept in a conversation without messages. No list shows that conversation, and erasure and
retention delete it like any other.
"""

import asyncio
import logging
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial

from limits import RateLimitItemPerDay
from sqlmodel import Session, col, select

from citewell.accounts.counters import Counters
from citewell.accounts.fair_share import network_of
from citewell.accounts.projects import Projects
from citewell.accounts.rate_limits import Rate, take
from citewell.conversations import unanswered
from citewell.conversations.removal import ConversationRemover
from citewell.conversations.visitors import NoPrivacyTerms, Visitor, new_token
from citewell.crypto import formats
from citewell.errors import CitewellError
from citewell.jobs.threads import on_thread_of
from citewell.store.database import Database
from citewell.store.tables import (
    Conversation,
    CuratedAnswer,
    CuratedWording,
    Project,
    RefusedQuestion,
    now,
)

log = logging.getLogger(__name__)

PAUSE_SECONDS = 3
MISSES_PER_ADDRESS = RateLimitItemPerDay(10)
MISSES_PER_PROJECT = RateLimitItemPerDay(200)

_LEAST_BYTES = 3  # Three Latin letters, or one Chinese character.
_KEYSTROKES_KEPT_SECONDS = 3_600
_SAME_SEARCH_WITHIN = timedelta(minutes=1)


@dataclass(frozen=True)
class Keystroke:
    project_id: str
    visitor: Visitor
    address: str
    query: str

    @property
    def counter(self) -> str:
        typist = formats.hashed(self.visitor.token) if self.visitor.token else self.address
        return f"keystrokes/{self.project_id}/{typist}"


@dataclass(frozen=True)
class MissRecorder:
    database: Database
    counters: Counters
    projects: Projects
    remover: ConversationRemover
    _waiting: set[asyncio.Task[None]] = field(default_factory=set)

    async def count(self, keystroke: Keystroke) -> int:
        """Numbers a visitor's keystrokes. The count is shared, as any server may get the next."""
        add = partial(self.counters.add, keystroke.counter, 1, _KEYSTROKES_KEPT_SECONDS)
        return await self.counters.run(add)

    def record_if_last(self, keystroke: Keystroke, number: int) -> None:
        query = keystroke.query.strip()
        if len(query.encode()) >= _LEAST_BYTES and any(map(str.isalpha, query)):
            task = asyncio.create_task(self._after_pause(replace(keystroke, query=query), number))
            self._waiting.add(task)
            task.add_done_callback(self._waiting.discard)

    async def _after_pause(self, keystroke: Keystroke, number: int) -> None:
        await asyncio.sleep(PAUSE_SECONDS)
        if await self.counters.run(partial(self.counters.get, keystroke.counter)) != number:
            return
        try:
            await on_thread_of(keystroke.project_id, self._record, keystroke)
        except CitewellError as error:
            log.debug("A search that found nothing is not recorded. %s", error)

    def _record(self, keystroke: Keystroke) -> None:
        project_id, visitor = keystroke.project_id, keystroke.visitor
        network = f"{project_id}/{network_of(keystroke.address)}"
        take(
            self.counters,
            Rate(MISSES_PER_ADDRESS, "empty searches from this address", network),
            Rate(MISSES_PER_PROJECT, "empty searches", project_id),
        )
        with self.database.write(project_id) as session:
            if (project := session.get(Project, project_id)) is None:
                return
            settings = self.projects.settings_of(project)
            if settings.privacy_mode == "private" or _is_curated(session, keystroke):
                return
            visitor = replace(visitor, token=visitor.token or new_token())
            holder = visitor.begin(session, project, settings, NoPrivacyTerms())
            self._forget_drafts(session, holder, keystroke.query)
            unanswered.record_search(session, project, holder.id, keystroke.query)

    def _forget_drafts(self, session: Session, holder: Conversation, query: str) -> None:
        """Deletes what the visitor had typed of the same search when they paused before."""
        recent = select(Conversation, RefusedQuestion.text).join(RefusedQuestion)
        recent = recent.where(
            Conversation.visitor_hash == holder.visitor_hash,
            Conversation.project_id == holder.project_id,
            Conversation.subject == holder.subject,
            Conversation.question_count == 0,
            col(Conversation.created_at) > now() - _SAME_SEARCH_WITHIN,
        )
        for earlier, text in session.exec(recent).all():
            if query.startswith(text) or text.startswith(query):
                self.remover.conversation(session, earlier)


def _is_curated(session: Session, keystroke: Keystroke) -> bool:
    """Tells whether the owner has answered these words. Their gap must not open again."""
    worded = select(CuratedAnswer.id).join(CuratedWording).where(CuratedAnswer.enabled)
    worded = worded.where(
        CuratedWording.project_id == keystroke.project_id,
        CuratedWording.digest == unanswered.digest(keystroke.query),
    )
    return session.exec(worded.limit(1)).first() is not None
