"""Writes the reply: a chat model's prose if the project has one, else a quotation."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from citewell.accounts.project_models import ProjectModels
from citewell.answer import phrases
from citewell.answer.cite import quote_from
from citewell.answer.declining import SentinelFilter, declines
from citewell.answer.markers import Renumbering
from citewell.answer.prompt import grounded_prompt
from citewell.answer.quote import with_marker
from citewell.answer.trace import Trace
from citewell.answer.values import Composed, Findings, Question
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


@dataclass(frozen=True)
class Composer:
    models: ProjectModels

    async def compose(
        self, question: Question, findings: Findings, trace: Trace
    ) -> AsyncGenerator[str | Composed, None]:
        if question.settings.chat_provider != NO_CHAT_MODEL:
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

        # The leader may lead on trust alone, while another passage is what passed the gate.
        threshold = question.settings.confidence_threshold
        best = next(p for p in findings.passages if (p.ranking.confidence or 0) >= threshold)
        with trace.timing("compose"):
            text = with_marker(await asyncio.to_thread(quote_from, best, question, findings), 1)
        yield text
        yield Composed(Outcome.QUOTED, text, [best])

    async def _generate(
        self, question: Question, findings: Findings, trace: Trace
    ) -> AsyncGenerator[str | Composed, None]:
        trace.chat_model = question.settings.chat_model
        passages = findings.passages[: question.settings.retrieval_top_k]
        sentinel, markers, text = SentinelFilter(), Renumbering(len(passages)), ""
        with trace.timing("generate"):
            model = await asyncio.to_thread(self.models.chat_model, question.settings)
            async with aclosing(model.stream(grounded_prompt(question, passages))) as stream:
                async for piece in stream:
                    if isinstance(piece, Usage):
                        trace.add_usage(piece)
                    elif shown := markers.feed(sentinel.feed(piece)):
                        text += shown
                        yield shown
        if shown := markers.feed(sentinel.finish()) + markers.finish():
            text += shown
            yield shown

        if not markers.used and (sentinel.declined or declines(text)):
            if not text:
                yield refusal_text(question)
            yield Composed(Outcome.REFUSED, text)
        elif text:
            yield Composed(Outcome.GENERATED, text, [passages[place] for place in markers.used])
        else:
            raise ModelUnavailableError("The model's reply was empty.")
