"""Measures a model that Citewell has no figures for, on a project's own content.

Phrases cut from the content stand in for questions that it answers, and everyday questions on
many subjects for those that it does not. Medians make up for the few that are on its subject.
"""

import logging
import random
import threading
import time
from collections.abc import Sequence
from statistics import median

from sqlmodel import col, select

from citewell.accounts.project_models import ProjectModels
from citewell.accounts.projects import Projects, ProjectSettings
from citewell.errors import ModelUnavailableError
from citewell.search.catalog import Catalog
from citewell.search.scales import Calibration, Scale, scales_of
from citewell.search.vector_cache import shortened, unpack_vectors
from citewell.store import events
from citewell.store.content_version import forget_answers
from citewell.store.database import Database
from citewell.store.tables import Chunk, Event, ModelScale, Project, SearchIndex

log = logging.getLogger(__name__)

MIN_CHUNKS = 8
_SAMPLE = 24
_PHRASE_CHARACTERS = 70
_REMEASURE_AT_GROWTH = 4
_RETRY_SECONDS = 60

_FOREIGN_QUESTIONS = (
    "Who won the football championship last year?",
    "How long should I boil an egg?",
    "What is the capital of Mongolia?",
    "Why do cats purr?",
    "When did the Roman Empire fall?",
    "Who painted the ceiling of that chapel?",
    "How far away is the nearest star?",
    "What are the symptoms of measles?",
    "How do I tune a violin?",
    "Which actor played the detective in the film?",
    "When is the best time to prune roses?",
    "How do I reverse a linked list?",
    "What is the tax rate on dividends?",
    "How do I change a flat bicycle tyre?",
    "What causes the tides?",
)


class Calibrator:
    def __init__(
        self, database: Database, catalog: Catalog, projects: Projects, models: ProjectModels
    ) -> None:
        self._database = database
        self._catalog = catalog
        self._projects = projects
        self._models = models
        self._running = threading.Lock()
        self._seen_event: int | None = None
        self._not_before = 0.0

    def step(self) -> None:
        """Looks at the projects that changed since the last call, or at all of them at first."""
        if time.monotonic() < self._not_before or not self._running.acquire(blocking=False):
            return
        try:
            with self._database.read() as session:
                latest = events.latest_key(session)
                indexes = select(SearchIndex, Project).join(Project)
                indexes = indexes.where(SearchIndex.active, SearchIndex.chunk_count >= MIN_CHUNKS)
                if self._seen_event is not None:
                    changed = select(Event.project_id).where(Event.key > self._seen_event)
                    indexes = indexes.where(col(Project.id).in_(changed))
                candidates = session.exec(indexes).all()
            if all([self._calibrate(index, project) for index, project in candidates]):  # noqa: C419
                self._seen_event = latest
            else:
                self._not_before = time.monotonic() + _RETRY_SECONDS
        finally:
            self._running.release()

    def _calibrate(self, index: SearchIndex, project: Project) -> bool:
        """False if a model failed."""
        settings = self._projects.settings_of(project)
        with self._database.read() as session:
            scales = scales_of(session, index, settings)
            stored = session.exec(select(ModelScale).where(ModelScale.index_key == index.key))
            fresh = {
                row.model
                for row in stored
                if index.chunk_count < _REMEASURE_AT_GROWTH * row.chunk_count
            }
        in_use = (index.model, scales.embedder), (settings.rerank_model, scales.reranker)
        due = {
            model
            for model, scale in in_use
            if scale and scale.calibration is not Calibration.BUILT_IN
        } - fresh
        if not due:
            return True
        try:
            measured = self.measure(index, settings, with_reranker=settings.rerank_model in due)
        except ModelUnavailableError as error:
            log.warning("The gate of the project %s is not calibrated yet. %s", project.id, error)
            return False
        with self._database.write() as session:
            for model in due & measured.keys() if session.get(SearchIndex, index.key) else ():
                scale = measured[model]
                if scale.related > scale.unrelated:
                    session.merge(
                        ModelScale(
                            index_key=index.key,
                            model=model,
                            unrelated=scale.unrelated,
                            related=scale.related,
                            chunk_count=index.chunk_count,
                        )
                    )
                    forget_answers(session, project.id)
        return True

    def measure(
        self, index: SearchIndex, settings: ProjectSettings, *, with_reranker: bool
    ) -> dict[str, Scale]:
        queries = [*_FOREIGN_QUESTIONS, *self._phrases(index)]
        vectors = shortened(
            self._models.embedder(index).embed_queries(queries), index.wanted_dimensions
        )
        keys = [self._catalog.open(index).nearest(vector, 1) for vector in vectors]
        with self._database.read() as session:
            nearest = [chunk for key in keys if key and (chunk := session.get(Chunk, key[0]))]
        if len(nearest) < len(queries) or len(queries) == len(_FOREIGN_QUESTIONS):
            return {}  # The content is being deleted.
        cosines = (vectors * unpack_vectors([chunk.vector for chunk in nearest])).sum(axis=1)
        measured = {index.model: _scale(cosines.tolist())}
        if with_reranker:
            score = self._models.reranker(settings.rerank_model).score
            logits = [
                score(query, [chunk.search_text])[0]
                for query, chunk in zip(queries, nearest, strict=True)
            ]
            measured[settings.rerank_model] = _scale(logits)
        return measured

    def _phrases(self, index: SearchIndex) -> list[str]:
        chooser = random.Random(0)
        with self._database.read() as session:
            keys = session.exec(select(Chunk.key).where(Chunk.index_key == index.key)).all()
            sample = col(Chunk.key).in_(chooser.sample(keys, min(_SAMPLE, len(keys))))
            texts = session.exec(select(Chunk.search_text).where(sample)).all()
        bodies = [text.partition("\n")[2] or text for text in texts]
        starts = [chooser.randrange(max(1, len(body) - _PHRASE_CHARACTERS)) for body in bodies]
        return [_whole_words(body, start) for body, start in zip(bodies, starts, strict=True)]


def _whole_words(text: str, start: int) -> str:
    words = text[start : start + _PHRASE_CHARACTERS].split()
    return " ".join(words[1:-1] if len(words) > 4 else words) or text[:_PHRASE_CHARACTERS]


def _scale(scores: Sequence[float]) -> Scale:
    foreign = len(_FOREIGN_QUESTIONS)
    return Scale(median(scores[:foreign]), median(scores[foreign:]), Calibration.FROM_CONTENT)
