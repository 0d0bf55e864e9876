"""Writes the reply: a chat model's prose if the project has one, else a quotation."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from citewell.accounts.providers import Providers
from citewell.answer.declining import SentinelFilter, declines
from citewell.answer.markers import Renumbering
from citewell.answer.phrases import REFUSAL
from citewell.answer.prompt import grounded_prompt
from citewell.answer.quote import quotation, with_marker
from citewell.answer.trace import Trace
from citewell.answer.values import Composed, Findings, Passage, Question, Source
from citewell.errors import AnswerInterruptedError, ModelUnavailableError
from citewell.models.base import ChatModel, Prompt, Usage
from citewell.models.library import ModelLibrary
from citewell.provider import Provider
from citewell.search import tokenizer
from citewell.settings import NO_CHAT_MODEL
from citewell.store.database import Database
from citewell.store.tables import Outcome


class Composer:
    def __init__(self, database: Database, providers: Providers, models: ModelLibrary) -> None:
        self._database = database
        self._providers = providers
        self._models = models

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

        source = await asyncio.to_thread(_source, findings.passages[0], findings)
        yield with_marker(source.quote, 1)
        yield Composed(Outcome.QUOTED, [source])

    async def _generate(
        self, question: Question, findings: Findings, trace: Trace
    ) -> AsyncGenerator[str | Composed, None]:
        trace.chat_model = question.settings.chat_model
        model = await asyncio.to_thread(self._chat_model, question)
        passages = findings.passages[: question.settings.retrieval_top_k]
        markers = Renumbering(len(passages))
        sentinel = SentinelFilter()
        reply = ""
        async with aclosing(
            _text_of(model, grounded_prompt(question, passages), sentinel, trace)
        ) as text:
            async for piece in text:
                reply += piece
                if shown := markers.feed(piece):
                    yield shown
        if shown := markers.finish():
            yield shown
        if not markers.used and (sentinel.declined or declines(reply)):
            if not sentinel.spoke:
                yield REFUSAL
            yield Composed(Outcome.REFUSED)
            return
        used = [passages[place] for place in markers.used]
        yield Composed(
            Outcome.GENERATED, await asyncio.to_thread(_sources, reply, used, passages, findings)
        )

    def _chat_model(self, question: Question) -> ChatModel:
        with self._database.read() as session:
            endpoint = self._providers.endpoint(session, Provider(question.settings.chat_provider))
        return self._models.chat_model(endpoint, question.settings.chat_model)


async def _text_of(
    model: ChatModel, prompt: Prompt, sentinel: SentinelFilter, trace: Trace
) -> AsyncGenerator[str, None]:
    """The model's text without its word for declining, which visitors never see."""
    async with aclosing(model.stream(prompt)) as stream:
        async for piece in stream:
            if isinstance(piece, Usage):
                trace.usage = piece
            elif shown := sentinel.feed(piece):
                yield shown
    if shown := sentinel.finish():
        yield shown
    if not sentinel.spoke and not sentinel.declined:
        raise ModelUnavailableError("The model's reply was empty.")


def _sources(
    reply: str, used: Sequence[Passage], offered: Sequence[Passage], findings: Findings
) -> list[Source]:
    """A reply with no markers is credited to the passage that shares most words with it."""
    words = set(tokenizer.terms(reply))
    used = used or [
        max(offered, key=lambda passage: len(words & set(tokenizer.terms(passage.content))))
    ]
    return [_source(passage, findings) for passage in used]


def _source(passage: Passage, findings: Findings) -> Source:
    return Source(passage, quotation(passage.content, findings.term_weights))
