"""Writes the reply: a chat model's prose if the project has one, else a quotation."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from citewell.accounts.project_models import ProjectModels
from citewell.answer import phrases
from citewell.answer.cite import quote_from
from citewell.answer.declining import SentinelFilter, declines, states_nothing
from citewell.answer.markers import Renumbering, without_markers
from citewell.answer.prompt import grounded_prompt
from citewell.answer.quote import with_marker
from citewell.answer.trace import Trace
from citewell.answer.values import Composed, Findings, Passage, Question
from citewell.errors import AnswerInterruptedError, ModelUnavailableError
from citewell.models.base import Usage
from citewell.settings import NO_CHAT_MODEL
from citewell.store.tables import Outcome


def refusal_text(question: Question) -> str:
    own = question.settings.refusal_messages
    return (
        own.get(question.language)
        or own.get("*")
        or phrases.refusal(question.language, question.text)
    )


def _best_passage(question: Question, findings: Findings) -> Passage:
    """The leader may lead on trust alone, while another passage is what passed the gate."""
    threshold = question.settings.confidence_threshold
    return next(p for p in findings.passages if (p.ranking.confidence or 0) >= threshold)


def _passages_to_read(question: Question, findings: Findings) -> list[Passage]:
    passages = list(findings.passages[: question.settings.retrieval_top_k])
    if (best := _best_passage(question, findings)) not in passages:
        passages[-1] = best
    return passages


@dataclass(frozen=True)
class Composer:
    models: ProjectModels

    async def compose(
        self, question: Question, findings: Findings, trace: Trace
    ) -> AsyncGenerator[str | Composed, None]:
        has_chat_model = question.settings.chat_provider != NO_CHAT_MODEL
        if has_chat_model and question.reached_cap:
            trace.chat_model_error = question.reached_cap
        elif has_chat_model:
            spoken = False
            try:
                async with aclosing(self._generate(question, findings, trace)) as prose:
                    async for piece in prose:
                        spoken = True
                        yield piece
                return
            except ModelUnavailableError as error:
                trace.chat_model_error = str(error)
                if spoken:
                    raise AnswerInterruptedError(
                        "The model stopped before the answer was whole."
                    ) from error

        best = _best_passage(question, findings)
        with trace.timing("compose"):
            text = with_marker(await asyncio.to_thread(quote_from, best, question, findings), 1)
        yield text
        yield Composed(Outcome.QUOTED, text, [best])

    async def _generate(
        self, question: Question, findings: Findings, trace: Trace
    ) -> AsyncGenerator[str | Composed, None]:
        trace.chat_model = question.settings.chat_model
        passages = _passages_to_read(question, findings)
        sentinel, markers = SentinelFilter(), Renumbering(len(passages))
        # What may yet be a refusal is held back, since a refusal shows no markers.
        text = held = ""
        with trace.timing("generate"):
            model = await asyncio.to_thread(self.models.chat_model, question.settings)
            async with aclosing(model.stream(grounded_prompt(question, passages))) as stream:
                async for piece in stream:
                    if isinstance(piece, Usage):
                        trace.add_usage(piece)
                    if not isinstance(piece, str):
                        continue
                    held += markers.feed(sentinel.feed(piece))
                    if held and not states_nothing(text + held):
                        yield held
                        text, held = text + held, ""
        held += markers.feed(sentinel.finish()) + markers.finish()
        used = [passages[place] for place in markers.used]
        if states_nothing(text + held):
            used, held = [], without_markers(held) if declines(text + held) else ""
        if held:
            text += held
            yield held

        if not used and (sentinel.declined or declines(text)):
            if not text:
                yield refusal_text(question)
            yield Composed(Outcome.REFUSED, text)
        elif text:
            yield Composed(Outcome.GENERATED, text, used, passages)
        else:
            raise ModelUnavailableError("The model's reply was empty.")
