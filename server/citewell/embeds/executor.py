"""Runs skill calls apart from the streams that began them, so that a closed tab loses nothing."""

import asyncio
import logging
from collections.abc import Sequence

from citewell.embeds import placeholders
from citewell.embeds.owned import find_embeds
from citewell.embeds.placeholders import Task
from citewell.embeds.results import Result
from citewell.embeds.vault import Vault
from citewell.errors import UnavailableError
from citewell.store.database import Database
from citewell.store.tables import Embed, EmbedStatus
from citewell.telemetry.logs import without_message
from citewell.threads import on_thread_of

log = logging.getLogger(__name__)

# A cancellation may reach another server, so it is read from the database.
_CANCELLATION_POLL_SECONDS = 0.5

Running = asyncio.Task[Embed | None]


class SkillExecutor:
    def __init__(self, database: Database, vault: Vault) -> None:
        self._database = database
        self._vault = vault
        self._running: set[Running] = set()

    def start(self, task: Task) -> Running:
        """Gives the embed as it ended, or None if it was deleted or could not be stored."""
        running = asyncio.create_task(self._run(task))
        self._running.add(running)
        running.add_done_callback(self._running.discard)
        return running

    async def drain(self, seconds: float) -> None:
        """What is still running after that is left to its deadline."""
        if self._running:
            await asyncio.wait(self._running, timeout=seconds)

    async def _run(self, task: Task) -> Embed | None:
        try:
            results = await self._results(task)
            return await on_thread_of(task.project_id, self._store, task, results)
        except UnavailableError as error:
            log.warning("Embed %s is left to its deadline: %s", task.embed_id, error)
            return None

    async def _results(self, task: Task) -> Sequence[Result] | None:
        work = asyncio.create_task(task.call.run())
        try:
            async with asyncio.timeout(placeholders.TIME_LIMIT_SECONDS):
                while True:
                    await asyncio.wait([work], timeout=_CANCELLATION_POLL_SECONDS)
                    if work.done():
                        return work.result()
                    if not await asyncio.to_thread(self._is_wanted, task):
                        return None
        except (TimeoutError, UnavailableError) as error:
            log.warning("Embed %s was given up: %r", task.embed_id, error)
        except Exception as error:  # noqa: BLE001 - A skill's fault ends its embed alone.
            log.error("Embed %s failed. %s", task.embed_id, without_message(error))
        finally:
            work.cancel()
        return None

    def _is_wanted(self, task: Task) -> bool:
        with self._database.read() as session:
            embed = session.get(Embed, task.embed_id)
            return embed is not None and embed.status is EmbedStatus.PROCESSING

    def _store(self, task: Task, results: Sequence[Result] | None) -> Embed | None:
        with self._database.write(task.project_id) as session:
            for parent in find_embeds(session, [task.embed_id]):
                if results is None:
                    placeholders.end(session, parent, EmbedStatus.ERROR)
                elif parent.embed.status is EmbedStatus.PROCESSING:
                    placeholders.finish(session, self._vault, parent, task, results)
                return parent.embed
        return None
