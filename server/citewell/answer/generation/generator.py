"""Generates a chat model's reply: one turn, or several with skill calls between them."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from citewell.answer.generation.filters import ReplyFilters
from citewell.answer.generation.prompt import grounded_prompt
from citewell.answer.generation.skill_calls import SkillCalls
from citewell.answer.markers import MarkerRenumberer, without_markers
from citewell.answer.passages import Passage
from citewell.answer.refusals import declines, may_lead_to_refusal, states_nothing
from citewell.answer.relative_links import with_working_links
from citewell.answer.support.checker import source_text, supporting_passages, unsupported_sentences
from citewell.answer.trace import Trace
from citewell.answer.values import ComposedReply, Progress, Question
from citewell.errors import ModelUnavailableError
from citewell.models.base import ChatModel, ToolCall, ToolStep, Usage
from citewell.store.tables import Outcome

BUFFERED_REPLIES = 20


class ReplyBuffer:
    """Buffers a reply's text: numbers citations, and holds back what may become a refusal.

    With `holds_all`, each turn is held until `release`. Methods return what may be shown now.
    """

    def __init__(self, passages: Sequence[Passage], *, holds_all: bool) -> None:
        self._passages = passages
        self._holds_all = holds_all
        self._markers = MarkerRenumberer(len(passages), "\n".join(one.content for one in passages))
        self._used_before_turn = 0
        self.held = ""
        self.turn = ""  # What has been shown of the latest turn.
        self.text = ""

    @property
    def used(self) -> list[Passage]:
        return [self._passages[index] for index in self._markers.used]

    def begin_turn(self) -> None:
        self.turn, self._used_before_turn = "", len(self._markers.used)

    def feed(self, piece: str) -> str:
        self.held += self._markers.feed(piece)
        if self._holds_all or states_nothing(self.turn + self.held):
            return ""
        has_cited = len(self._markers.used) > self._used_before_turn
        is_undecided = not (self.turn or has_cited) and may_lead_to_refusal(self.held)
        return "" if is_undecided else self.release()

    def end_turn(self, piece: str) -> None:
        """Takes the turn's last piece. The caller then releases or discards `held`."""
        self.held += self._markers.feed(piece) + self._markers.finish()
        if states_nothing(self.turn + self.held):
            del self._markers.used[self._used_before_turn :]
            self.held = without_markers(self.held) if any(map(str.isalpha, self.held)) else ""

    def discard(self) -> None:
        self.held = ""

    def add_paragraph(self, text: str) -> str:
        """Adds text that the model did not stream. Call it between turns."""
        self.turn, self.held = "", text
        return self.release()

    def release(self) -> str:
        gap = "\n\n" if self.held and self.text and not self.turn else ""
        shown = gap + self.held
        self.text, self.turn, self.held = self.text + shown, self.turn + self.held, ""
        return shown


@dataclass
class ModelReliability:
    """Counts the replies to buffer after a model wrote what no stream filter could stop."""

    model: tuple[str, str]
    buffered_replies_left: int = 0

    @property
    def is_buffered(self) -> bool:
        """Whether the next reply must be checked in full before any of it is shown."""
        return self.buffered_replies_left > 0

    def record(self, *, misbehaved: bool) -> None:
        left = max(self.buffered_replies_left - 1, 0)
        self.buffered_replies_left = BUFFERED_REPLIES if misbehaved else left


class ReliabilityByProject:
    """Each project's record of its current chat model, kept in this process only."""

    def __init__(self) -> None:
        self._known: dict[str, ModelReliability] = {}

    def of(self, question: Question) -> ModelReliability:
        model = question.settings.chat_provider, question.settings.chat_model
        known = self._known.get(question.project_id)
        if known is None or known.model != model:
            known = self._known[question.project_id] = ModelReliability(model)
        return known


def _source_texts(passages: Sequence[Passage]) -> list[str]:
    return [source_text(one.search_text, with_working_links(one.content, one)) for one in passages]


class ReplyGenerator:
    """One reply. Without passages, its text is hidden until a skill call has not failed."""

    def __init__(
        self,
        model: ChatModel,
        reliability: ModelReliability,
        question: Question,
        passages: Sequence[Passage],
        trace: Trace,
        calls: SkillCalls | None,
        *,
        may_search: bool,
    ) -> None:
        self._model = model
        self._reliability = reliability
        self._question = question
        self._passages = passages
        self._trace = trace
        self._calls = calls
        self._prompt = grounded_prompt(question, passages, may_search=may_search)
        self._prose = ReplyBuffer(passages, holds_all=reliability.is_buffered)
        self._guards = self._new_guards()
        self._raw_text = ""  # In the latest turn, as the model wrote it.
        self._may_show_text = bool(passages)
        self._inferred_sources: list[Passage] = []  # These support a reply that cites nothing.
        self._has_declined = False
        self._is_unsupported = False

    @property
    def search_words(self) -> str:
        return self._guards.refusal.search_words

    @property
    def _used_skills(self) -> bool:
        return bool(self._calls and (self._calls.titles or self._calls.question_for_visitor))

    async def pieces(self) -> AsyncGenerator[Progress | ComposedReply, None]:
        calls, prose = self._calls, self._prose
        while True:
            with self._trace.timing("generate"):
                async with aclosing(self._turn()) as turn:
                    async for piece in turn:
                        if piece:
                            yield piece
            if not calls or not calls.is_in_step:
                break
            if calls.question_for_visitor:
                asked = self._new_guards().feed(calls.question_for_visitor, is_last=True)
                yield prose.add_paragraph(without_markers(asked))
                break
            with self._trace.timing("skills"):
                async for embed in calls.endings():
                    yield embed
            self._may_show_text |= not calls.have_all_failed
            steps = [*self._prompt.steps, ToolStep(self._raw_text, calls.end_step())]
            self._prompt = replace(self._prompt, steps=steps, may_call_tools=calls.may_go_on)
            self._guards = self._new_guards()

        lacked_tag = self._guards.reasoning.lacked_opening_tag
        self._reliability.record(misbehaved=lacked_tag or self._is_unsupported)
        outcome, text = self._outcome(), prose.text
        if outcome is Outcome.GENERATED and calls and not text:
            yield (text := ", ".join(calls.titles))
        elif outcome is Outcome.REFUSED and text and not declines(prose.turn):
            # What was shown does not say that there is no answer, so the caller's refusal follows.
            text = ""
            yield "\n\n"
        for embed in calls.ended_meanwhile() if calls else ():
            yield embed
        yield await asyncio.to_thread(self._checked, outcome, text)

    def _checked(self, outcome: Outcome, text: str) -> ComposedReply:
        used, language = self._prose.used or self._inferred_sources, self._question.language
        with self._trace.timing("check"):
            unsupported = unsupported_sentences(
                self._prose.text, _source_texts(used), language, marked_only=self._used_skills
            )
        self._trace.unsupported_sentences = unsupported
        return ComposedReply(outcome, text, used, unsupported, self._used_skills)

    def _new_guards(self) -> ReplyFilters:
        results = [result.text for step in self._prompt.steps for result in step.results]
        given = (with_working_links(passage.content, passage) for passage in self._passages)
        stored = (passage.content for passage in self._passages)
        sources = "\n".join(dict.fromkeys([*given, *stored, *results]))
        return ReplyFilters(self._question, sources, holds_all=self._reliability.is_buffered)

    async def _turn(self) -> AsyncGenerator[Progress, None]:
        self._raw_text, calls, guards, prose = "", self._calls, self._guards, self._prose
        prose.begin_turn()
        try:
            async with aclosing(self._model.stream(self._prompt)) as stream:
                async for piece in stream:
                    if isinstance(piece, Usage):
                        self._trace.add_usage(piece)
                    elif isinstance(piece, ToolCall):
                        if calls and self._prompt.may_call_tools:
                            yield await calls.begin(piece) or ""
                    else:
                        self._raw_text += piece
                        text = guards.feed(piece)
                        yield prose.feed(text) if self._may_show_text else ""
                        if guards.has_read_enough:
                            break
        except ModelUnavailableError:
            # After a filter has stopped, nothing that the model failed to write would be shown.
            if not guards.has_stopped:
                raise
        text = guards.feed("", is_last=True)
        prose.end_turn(text if self._may_show_text else "")
        await self._judge_turn()
        yield prose.release()

    async def _judge_turn(self) -> None:
        """Decides whether a turn without citations declines, or is supported anyway."""
        prose, text = self._prose, self._prose.text + self._prose.held
        if prose.used:
            return
        self._has_declined = self._guards.refusal.has_stopped
        # After a call, "I could not find that order" is an answer, and no gap in the content.
        if not (self._used_skills or (self._calls and self._calls.is_in_step)):
            self._has_declined |= declines(text)
            if text and not self._has_declined:
                sources, language = _source_texts(self._passages), self._question.language
                indexes = await asyncio.to_thread(supporting_passages, text, sources, language)
                self._inferred_sources = [self._passages[index] for index in indexes]
                self._is_unsupported = not indexes
        if (self._has_declined or self._is_unsupported) and not prose.turn:
            prose.discard()

    def _outcome(self) -> Outcome:
        calls = self._calls
        is_waiting = calls and (calls.question_for_visitor or calls.has_pending)
        if is_waiting or self._prose.used or self._inferred_sources:
            return Outcome.GENERATED
        if self._is_unsupported and not self._prose.text:
            raise ModelUnavailableError(
                "The model's reply cited nothing, and no passage bears it out."
            )
        if self._has_declined or self._is_unsupported:
            return Outcome.REFUSED
        if self._used_skills:
            return Outcome.GENERATED
        if self._passages:
            raise ModelUnavailableError(
                "The model's reply was empty, or held only its reasoning or its prompt."
            )
        return Outcome.REFUSED
