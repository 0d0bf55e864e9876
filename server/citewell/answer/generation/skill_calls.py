"""Validates and starts the skill calls of one reply, and collects their results for the model."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator
from dataclasses import dataclass

from citewell.answer.generation.prompt import ASK_VISITOR
from citewell.answer.trace import TracedCall
from citewell.answer.values import Exchange
from citewell.embeds.owned import new_embed_id
from citewell.embeds.vault import Vault
from citewell.errors import CapReachedError, InvalidArgumentError
from citewell.jobs.threads import on_thread_of
from citewell.models.base import ToolCall, ToolResult
from citewell.skills.arguments import checked_arguments
from citewell.skills.calling import for_model
from citewell.skills.calls import outputs, placeholders
from citewell.skills.calls.call import SkillCall, chosen, rejected
from citewell.skills.calls.executor import EndedCall, Running, SkillExecutor
from citewell.skills.protocol import Invocation, SkillError, Tool
from citewell.store.database import Database
from citewell.store.tables import Embed, Message

MAX_STEPS = 4
MAX_CALLS = 8
WAIT_SECONDS = 25  # For the calls of one step. Slower ones go on, and the reply does too.
CALLING_SECONDS = 90  # After this, no step begins.

_WAITING = (
    "Nothing has been done yet. The visitor sees the request, and it is sent only if they "
    "confirm it. Tell them so."
)
_RUNNING = "It is still running. The visitor will see its result when it is ready. Tell them so."


@dataclass
class _StartedCall:
    """A call that has been accepted, and so has an embed."""

    tool: Tool
    arguments: object
    traced: TracedCall
    at: float
    running: Running | None  # None for a write, which has yet to be confirmed.
    ended: EndedCall | None = None

    @property
    def has_failed(self) -> bool:
        return self.ended is not None and isinstance(self.ended.outcome, SkillError)

    def is_repeated_by(self, tool: Tool, arguments: object) -> bool:
        # A diff that failed may be retried, since it can apply once another edit has been made.
        is_same = (self.tool.name, self.arguments) == (tool.name, arguments)
        return is_same and not (tool.uses_drafts and self.has_failed)

    def result(self, call: ToolCall) -> ToolResult:
        if self.ended is None:
            return ToolResult(call, _RUNNING if self.running else _WAITING)
        if isinstance(outcome := self.ended.outcome, SkillError):
            return ToolResult(call, str(outcome), is_error=True)
        return ToolResult(call, for_model(outcome))


class SkillCalls:
    def __init__(
        self, database: Database, vault: Vault, executor: SkillExecutor, exchange: Exchange
    ) -> None:
        self._database = database
        self._vault = vault
        self._executor = executor
        self._exchange = exchange
        self._drafts = exchange.question.drafts
        self._deadline = time.monotonic() + CALLING_SECONDS
        self._step = 1
        self._in_step: list[tuple[ToolCall, _StartedCall | SkillError]] = []
        self._started: list[_StartedCall] = []
        self._first_invalid_step: dict[str, int] = {}  # By tool name.
        self._has_used_retry = False
        self.question_for_visitor = ""

    @property
    def titles(self) -> list[str]:
        """The titles of the tools whose calls the visitor is shown."""
        return list(dict.fromkeys(started.tool.title for started in self._started))

    @property
    def is_in_step(self) -> bool:
        return bool(self._in_step or self.question_for_visitor)

    @property
    def has_pending(self) -> bool:
        return any(started.ended is None for started in self._started)

    @property
    def have_all_failed(self) -> bool:
        return all(started.has_failed for started in self._started)

    @property
    def may_go_on(self) -> bool:
        has_room = self._step <= MAX_STEPS and len(self._started) < MAX_CALLS
        return has_room and time.monotonic() < self._deadline and not self._has_used_retry

    async def begin(self, call: ToolCall) -> Embed | None:
        """Starts a call, and returns its placeholder embed if it gets one."""
        traced = TracedCall.of(call, self._step)
        self._exchange.trace.skill_calls.append(traced)
        try:
            if call.name == ASK_VISITOR.name:
                self._ask(call)
                return None
            tool, prepared = await asyncio.to_thread(self._prepare, call)
            arguments = json.loads(prepared.content.get("arguments", "null"))
            same = (started for started in self._started if started.is_repeated_by(tool, arguments))
            if earlier := next(same, None):  # A write must not be offered twice.
                traced.error = "It repeats an earlier call, and has that one's result."
                self._in_step.append((call, earlier))
                return None
            # A placeholder without its work would wait for its lease to run out.
            embed, running = await asyncio.shield(self._start(prepared))
        except SkillError as error:
            traced.fail(error)
            self._in_step.append((call, error))
            return None
        traced.embed_id, traced.status = embed.id, embed.status
        started = _StartedCall(tool, arguments, traced, time.monotonic(), running)
        self._started.append(started)
        self._in_step.append((call, started))
        return embed

    async def endings(self) -> AsyncGenerator[Embed, None]:
        """Waits for this step's calls, and yields each one's embed as it finishes."""
        deadline = time.monotonic() + WAIT_SECONDS
        started = (one for _, one in self._in_step if isinstance(one, _StartedCall))
        short = [one for one in started if not one.tool.is_long]
        while awaited := {one.running for one in short if one.running and one.ended is None}:
            if (left := deadline - time.monotonic()) <= 0:
                return
            await asyncio.wait(awaited, timeout=left, return_when=asyncio.FIRST_COMPLETED)
            for embed in self.ended_meanwhile():
                yield embed

    def ended_meanwhile(self) -> list[Embed]:
        embeds = []
        for started in self._started:
            if started.running and started.ended is None:
                started.traced.milliseconds = round(1_000 * (time.monotonic() - started.at), 2)
                if started.running.done():
                    started.ended = started.running.result()
                    embeds += self._record_end(started, started.ended)
        return embeds

    def end_step(self) -> list[ToolResult]:
        results = [
            one.result(call) if isinstance(one, _StartedCall) else ToolResult(call, str(one), True)
            for call, one in self._in_step
        ]
        self._in_step, self._step = [], self._step + 1
        return results

    def _ask(self, call: ToolCall) -> None:
        try:
            arguments = checked_arguments(ASK_VISITOR.parameters, call.arguments)
        except InvalidArgumentError as error:
            raise self._schema_error(call, error) from None
        self.question_for_visitor = " ".join(arguments["question"].split())

    def _prepare(self, call: ToolCall) -> tuple[Tool, SkillCall]:
        question, embed_id = self._exchange.question, new_embed_id()
        if (offered := question.tools.get(call.name)) is None:
            raise SkillError("There is no such tool.")
        try:
            arguments = checked_arguments(offered.tool.parameters, call.arguments)
        except InvalidArgumentError as error:
            invalid = self._schema_error(call, error)
            if self._first_invalid_step[call.name] == self._step:
                raise invalid from None
            failure = SkillError("The assistant could not fill in this request.", str(error))
            return offered.tool, rejected(offered, embed_id, failure)
        drafts = {draft.reference: draft for draft in self._drafts}
        pictures = {picture.reference: picture for picture in question.pictures}
        subject = self._exchange.conversation.subject
        invocation = Invocation(embed_id, arguments, subject, question.is_private, drafts, pictures)
        return offered.tool, chosen(offered, invocation)

    def _schema_error(self, call: ToolCall, error: InvalidArgumentError) -> SkillError:
        first_step = self._first_invalid_step.setdefault(call.name, self._step)
        self._has_used_retry |= first_step < self._step
        return SkillError(f"The arguments do not fit the schema. {error} You may try once more.")

    async def _start(self, call: SkillCall) -> tuple[Embed, Running | None]:
        if len(self._started) >= MAX_CALLS:
            raise SkillError(f"A reply may make up to {MAX_CALLS} calls.")
        task = self._exchange.task(call)
        embed = await on_thread_of(task.project_id, self._store, task)
        return embed, None if call.is_write else self._executor.start(task)

    def _store(self, task: placeholders.SkillTask) -> Embed:
        with self._database.write(task.project_id) as session:
            if (reply := session.get(Message, task.message_id)) is None:
                raise SkillError("The visitor deleted the question.")
            try:
                self._exchange.question.caps.admit(session, "skill_call")
            except CapReachedError as error:
                raise SkillError("The site has used up its calls for now.", str(error)) from None
            return placeholders.begin(session, self._vault, reply, task)

    def _record_end(self, started: _StartedCall, ended: EndedCall) -> list[Embed]:
        if isinstance(ended.outcome, SkillError):
            started.traced.fail(ended.outcome)
        elif started.tool.uses_drafts:
            self._drafts = outputs.drafts_after(self._drafts, ended.outcome)
        if ended.embed is None:
            return []
        started.traced.status = ended.embed.status
        return [ended.embed]
