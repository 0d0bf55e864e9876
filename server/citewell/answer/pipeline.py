"""Runs a question through the stages: curated answers, cache, search, then a model or a quote."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial

from citewell.accounts import backlog
from citewell.answer.cache import AnswerCache
from citewell.answer.cite import cite
from citewell.answer.compose import Composer
from citewell.answer.curated.finder import CuratedFinder
from citewell.answer.curated.reply import curated_reply
from citewell.answer.generation.skill_calls import SkillCalls
from citewell.answer.message.fixed_replies import small_talk
from citewell.answer.passages import Passage
from citewell.answer.quote.writing import question_label
from citewell.answer.quoter import Quoter
from citewell.answer.refusals import unanswered_text
from citewell.answer.retrieval.sections import SectionLoader
from citewell.answer.rewrite import Rewriter
from citewell.answer.search import Searcher, SearchVerdict
from citewell.answer.trace import Trace
from citewell.answer.values import ComposedReply, Ending, Progress, Question
from citewell.errors import ModelUnavailableError
from citewell.jobs.threads import on_thread_of
from citewell.store.tables import Outcome, RefusalReason
from citewell.text import languages


@dataclass(frozen=True)
class Pipeline:
    curated: CuratedFinder
    cache: AnswerCache
    rewriter: Rewriter
    searcher: Searcher
    sections: SectionLoader
    composer: Composer
    quoter: Quoter

    async def answer(
        self, question: Question, trace: Trace, calls: SkillCalls | None
    ) -> AsyncGenerator[Progress | Ending, None]:
        """Yields the reply in pieces, then how it ended.

        Raises `ModelUnavailableError` if the chat model fails where only a skill could answer.
        """
        curated = await on_thread_of(question.project_id, self.curated.find, question, trace)
        ending = None
        if curated is None or curated.other_questions:
            asked = question
            if curated:
                asked = replace(question, text=curated.other_questions, is_partial=True)
                yield f"{question_label(asked.text)}\n\n"
            async with aclosing(self._from_content(asked, trace, calls)) as pieces:
                async for piece in pieces:
                    if isinstance(piece, Ending):
                        ending = piece
                    else:
                        yield piece
        if curated:
            text, ending = curated_reply(question, curated, trace, ending)
            yield text
        assert ending is not None
        yield ending

    async def search(self, question: Question, trace: Trace) -> SearchVerdict:
        """Searches as `answer` does. A curated answer is the first hit."""
        question = await self.rewriter.rewrite(question, trace)
        verdict = await self._search(question, trace)
        curated = await on_thread_of(question.project_id, self.curated.find, question, trace)
        if curated is None:
            return verdict
        trace.curated_answer_id = curated.found[0].passage.curated_answer_id
        return replace(verdict, curated=curated.found)

    async def _from_content(
        self, question: Question, trace: Trace, calls: SkillCalls | None
    ) -> AsyncGenerator[Progress | Ending, None]:
        project_id = question.project_id
        if fixed := small_talk(question.text, can_hand_off=question.settings.handoff_enabled):
            outcome, text = fixed
            yield text
            yield Ending(outcome)
            return
        ready = await on_thread_of(project_id, self.cache.recall, question, trace)
        if ready is None:
            question = await self.rewriter.rewrite(question, trace)
        if question.rewriting:
            curated = await on_thread_of(project_id, self.curated.find, question, trace)
            if curated and not curated.other_questions:
                ready = curated_reply(question, curated, trace)
        if ready:
            for part in ready:
                yield part
            return

        verdict = await self._search(question, trace)
        passages, written = await self.passages_for_model(question, verdict), None
        if passages or (calls and question.settings.has_chat_model):
            search_again = partial(self._search_again, question, passages[0]) if passages else None
            composing = self.composer.compose(question, passages, trace, calls, search_again)
            async with aclosing(composing) as pieces:
                async for piece in pieces:
                    if isinstance(piece, ComposedReply):
                        written = piece
                    else:
                        yield piece
        rest, ending = await on_thread_of(
            project_id, self._conclude, question, verdict, written, bool(passages), trace
        )
        if rest:
            yield rest
        yield ending

    async def _search(self, question: Question, trace: Trace) -> SearchVerdict:
        verdict = await on_thread_of(question.project_id, self.searcher.search, question, trace)
        backlog.searched()
        return verdict

    async def passages_for_model(self, question: Question, verdict: SearchVerdict) -> list[Passage]:
        """Returns whole sections for the chat model, or none if it should not be asked."""
        settings = question.settings
        is_asked = verdict.may_be_on_subject if settings.chat_when_unsure else bool(verdict.sure)
        # "Sum this up" resembles no passage, and a chat model can decline for itself.
        has_new_attachment = any(passage.is_new_attachment for passage in verdict.hits)
        if not (settings.has_chat_model and (is_asked or has_new_attachment)):
            return []
        return await self._widened(question, verdict)

    async def _search_again(self, question: Question, best: Passage, words: str) -> list[Passage]:
        """Searches for the model's own query, which it writes in the passages' language."""
        language = languages.detect(words, best.language)
        again = replace(question, history=(), rewriting=words, language=language)
        return await self._widened(question, await self._search(again, Trace()))

    async def _widened(self, question: Question, verdict: SearchVerdict) -> list[Passage]:
        limit = question.settings.retrieval_top_k
        return await on_thread_of(
            question.project_id, self.sections.widened, verdict.likeliest_first(), limit
        )

    def _conclude(
        self,
        question: Question,
        verdict: SearchVerdict,
        written: ComposedReply | None,
        had_passages: bool,
        trace: Trace,
    ) -> tuple[str, Ending]:
        """Returns the text that has yet to be sent, and the ending. Caches a reusable answer."""
        with trace.timing("compose"):
            if written and written.outcome is not Outcome.REFUSED:
                citations = cite(written.used, f"{verdict.query}\n{written.text}")
                rest, ending = "", Ending(written.outcome, citations)
            elif written and not written.model_error and had_passages:
                rest, ending = self._unanswered(question, verdict, RefusalReason.NOT_IN_PASSAGES)
            else:
                rest, ending = self._quoted(question, verdict)
        written = written or ComposedReply(ending.outcome, "")
        if ending.refusal and written.provider_failed and question.tools:
            # A skill might have answered, so this says nothing about the content.
            raise ModelUnavailableError(
                "The assistant is unavailable right now. Try again in a moment."
            )
        ending = replace(
            ending,
            confidence=verdict.confidence,
            query=verdict.query,
            unsupported_sentences=written.unsupported_sentences,
            model_error=written.model_error,
        )
        if ending.citations and not (written.model_error or written.used_skills):
            self.cache.keep(question, written.text or rest, ending)
        return "" if written.text else rest, ending

    def _quoted(self, question: Question, verdict: SearchVerdict) -> tuple[str, Ending]:
        if not verdict.judgements:
            return self._unanswered(question, verdict, RefusalReason.NO_CONTENT)
        approved = self.curated.published(question, verdict.hits)
        if not (quoted := self.quoter.answer(verdict, approved)):
            return self._unanswered(question, verdict, RefusalReason.LOW_CONFIDENCE)
        suggestions = self.quoter.suggestions(verdict, quoted.passages)
        return quoted.text, Ending(Outcome.QUOTED, quoted.citations, suggestions=suggestions)

    def _unanswered(
        self, question: Question, verdict: SearchVerdict, reason: RefusalReason
    ) -> tuple[str, Ending]:
        suggestions = self.quoter.suggestions(verdict) if verdict.is_on_subject else []
        outcome = Outcome.NOT_SURE if suggestions else Outcome.REFUSED
        ending = Ending(outcome, refusal=reason, suggestions=suggestions)
        return unanswered_text(question, outcome), ending
