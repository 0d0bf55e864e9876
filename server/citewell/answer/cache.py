"""Caches answers to first questions until the project's content or settings change.

Embeddings alone would take "5 seats" for "50 seats", so an entry is found by the question's
signature, and the embeddings only confirm it.
"""

import hashlib
import json
from dataclasses import dataclass, replace
from datetime import timedelta

from pydantic import TypeAdapter
from sqlmodel import Session, col, delete, func, select

from citewell.accounts.project_models import ProjectModels
from citewell.answer.trace import Trace
from citewell.answer.values import Ending, Question
from citewell.search.catalog import active_index
from citewell.store.database import Database
from citewell.store.tables import CachedAnswer, Project, SearchIndex, now
from citewell.text.signature import signature

# Documents go stale, and providers' models change, without any write that would empty the cache.
LIFETIME = timedelta(days=1)
MAX_ENTRIES = 10_000

_ENDING = TypeAdapter(Ending)


@dataclass(frozen=True)
class AnswerCache:
    database: Database
    models: ProjectModels
    public_url: str  # Citations link to files under it.

    def recall(self, question: Question, trace: Trace) -> tuple[str, Ending] | None:
        if not _is_cacheable(question):
            return None
        with trace.timing("cache"):
            with self.database.read() as session:
                entry = session.get(CachedAnswer, (question.project_id, self._digest(question)))
                index = entry and active_index(session, question.project_id)
            if not entry or not index or entry.created_at < now() - LIFETIME:
                return None
            if not self._means_the_same(question, entry.question, index):
                return None
        ending = _ENDING.validate_python(entry.answer)
        trace.query, trace.language = question.text, question.language
        trace.cache_hit, trace.confidence = True, ending.confidence
        trace.confidence_threshold = question.settings.confidence_threshold
        trace.unsupported_sentences = list(ending.unsupported_sentences)
        return entry.answer["text"], replace(ending, query=question.text, from_cache=True)

    def keep(self, question: Question, text: str, ending: Ending) -> None:
        """Stores the answer for reuse, unless it depends on who asked."""
        if not _is_cacheable(question):
            return
        answer = {"text": text, **_ENDING.dump_python(ending, mode="json")}
        with self.database.write(question.project_id) as session:
            project = session.get(Project, question.project_id)
            if project is None or project.content_version != question.content_version:
                return
            entries = select(func.count()).where(CachedAnswer.project_id == project.id)
            if session.exec(entries).one() < MAX_ENTRIES:
                session.merge(
                    CachedAnswer(
                        project_id=project.id,
                        digest=self._digest(question),
                        question=question.text,
                        answer=answer,
                    )
                )

    def _means_the_same(self, question: Question, earlier: str, index: SearchIndex) -> bool:
        if question.text == earlier:
            return True
        asked, cached = self.models.embedder(index).embed_queries([question.text, earlier])
        return bool(asked @ cached >= question.settings.semantic_cache_threshold)

    def _digest(self, question: Question) -> str:
        key = (
            signature(question.text, question.language),
            question.language,
            question.tag_ids,
            question.settings.fingerprint(),
            question.persona,
            sorted(question.tools),
            self.public_url,
        )
        return hashlib.sha256(json.dumps(key).encode()).hexdigest()


def _is_cacheable(question: Question) -> bool:
    # An entry is deleted by its message's whole text, so a part of one would outlast erasure.
    has_embeds = question.materials or question.drafts or question.pictures
    is_particular = question.history or has_embeds or question.is_partial
    return question.settings.semantic_cache_enabled and not (is_particular or question.is_private)


def prune(session: Session) -> None:
    session.exec(delete(CachedAnswer).where(col(CachedAnswer.created_at) < now() - LIFETIME))
