"""Keeps each project's curated wordings in memory, and finds the one that a question repeats."""

import logging
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from cachetools import LRUCache
from sqlmodel import col, select, update

from citewell.answer.matching.matcher import QuestionMatcher
from citewell.answer.matching.wording import conflict, read
from citewell.conversations.unanswered import digest
from citewell.errors import ModelUnavailableError
from citewell.models.base import Vectors
from citewell.models.library import ModelLibrary
from citewell.store.database import Database
from citewell.store.tables import CuratedAnswer, CuratedWording, Project

log = logging.getLogger(__name__)

# A question embeds at most this many new wordings, and leaves the rest to the next one.
EMBEDDED_AT_ONCE = 200
_WORDINGS_IN_MEMORY = 30_000


@dataclass(frozen=True)
class WordingIndex:
    """The wordings of a project's enabled answers."""

    content_version: int
    matcher: QuestionMatcher
    answer_ids: Mapping[str, str]  # By a wording's digest.
    published: Mapping[str, str]  # Approved answers' ids, by their document's.
    texts: Sequence[str]  # Of the wordings that have a vector.
    vectors: Vectors = field(repr=False)
    is_complete: bool = True

    def exactly(self, question: str) -> str | None:
        """Returns the id of the answer with this wording, in any case and punctuation."""
        return self.answer_ids.get(digest(question))

    def by_meaning(self, question: str) -> str | None:
        if not self.texts:
            return None
        try:
            (vector,) = self.matcher.embed([question])
            found = self.matcher.closest(question, vector, self.texts, self.vectors, self.exactly)
        except ModelUnavailableError as error:
            log.debug("Curated answers are matched by their words alone. %s", error)
            return None
        return None if found is None else self.exactly(self.texts[found])

    def is_look_alike(self, question: str, language: str, answer_id: str) -> bool:
        """Tells whether a name, number or negation parts it from the answer's nearest wording."""
        places = [n for n, text in enumerate(self.texts) if self.exactly(text) == answer_id]
        if not places:
            return False
        try:
            (vector,) = self.matcher.embed([question])
        except ModelUnavailableError:
            return False
        nearest = self.texts[places[np.argmax(self.vectors[places] @ vector)]]
        return conflict(read(question, language), read(nearest, language))

    def draft(self, answer_id: str, wordings: Mapping[str, str]) -> Self:
        """Returns an index of one unsaved answer, whose wordings are given by their digests."""
        texts = list(wordings.values())
        answer_ids, vectors = dict.fromkeys(wordings, answer_id), self.matcher.embed(texts)
        return replace(self, answer_ids=answer_ids, texts=texts, vectors=vectors)

    def joined(self, draft: Self) -> Self:
        """Returns the index as it would be once the draft is saved."""
        edited = set(draft.answer_ids.values())
        others = {key: one for key, one in self.answer_ids.items() if one not in edited}
        kept = others.keys() - draft.answer_ids.keys()
        places = [place for place, text in enumerate(self.texts) if digest(text) in kept]
        return replace(
            self,
            answer_ids={**others, **draft.answer_ids},
            texts=[*draft.texts, *(self.texts[place] for place in places)],
            vectors=np.vstack([draft.vectors, *self.vectors[places]]),
        )


class WordingIndexes:
    def __init__(self, database: Database, library: ModelLibrary) -> None:
        self._database = database
        self._matchers = {flag: QuestionMatcher(library, flag) for flag in (False, True)}
        self._lock = threading.Lock()
        self._indexes = LRUCache[str, WordingIndex](
            _WORDINGS_IN_MEMORY, lambda index: min(_WORDINGS_IN_MEMORY, 10 + len(index.answer_ids))
        )

    def of(self, project_id: str, content_version: int) -> WordingIndex:
        """Any change to a curated answer raises the content version, which every server sees."""
        with self._lock:
            index = self._indexes.get(project_id)
        if index is None or index.content_version < content_version or not index.is_complete:
            index = self._loaded(project_id, content_version)
            with self._lock:
                self._indexes[project_id] = index
        return index

    def prepare(self, project_id: str) -> None:
        """Embeds all new wordings now, so that no visitor waits for that."""
        while not self._loaded(project_id, 0).is_complete:
            pass

    def _loaded(self, project_id: str, content_version: int) -> WordingIndex:
        enabled = CuratedAnswer.project_id == project_id, col(CuratedAnswer.enabled)
        published = select(CuratedAnswer.document_id, CuratedAnswer.id)
        with self._database.read() as session:
            project = session.get(Project, project_id)
            rows = session.exec(select(CuratedWording).join(CuratedAnswer).where(*enabled)).all()
            documents = session.exec(published.where(*enabled)).all()
        matcher = self._matchers[bool(project and project.multilingual)]
        vectors = {row.key: row.vector for row in rows if row.vector_model == matcher.model}
        missing = [row for row in rows if row.key not in vectors]
        fresh = self._embedded(project_id, matcher, missing[:EMBEDDED_AT_ONCE])
        vectors |= fresh
        known = [row for row in rows if row.key in vectors]
        return WordingIndex(
            # Without its model, it is loaded again for the next question.
            content_version if fresh or not missing else -1,
            matcher,
            {row.digest: row.answer_id for row in rows},
            {document_id: answer_id for document_id, answer_id in documents if document_id},
            [row.text for row in known],
            np.array([np.frombuffer(vectors[row.key], np.float32) for row in known]),
            is_complete=len(known) == len(rows) or not fresh,
        )

    def _embedded(
        self, project_id: str, matcher: QuestionMatcher, rows: Sequence[CuratedWording]
    ) -> dict[int, bytes]:
        if not rows:
            return {}
        try:
            vectors = matcher.embed([row.text for row in rows])
        except ModelUnavailableError:
            return {}
        with self._database.write(project_id) as session:
            for row, vector in zip(rows, vectors, strict=True):
                same = col(CuratedWording.project_id) == project_id
                same &= col(CuratedWording.digest) == row.digest
                values = {"vector": vector.tobytes(), "vector_model": matcher.model}
                session.exec(update(CuratedWording).where(same).values(values))
        return {row.key: vector.tobytes() for row, vector in zip(rows, vectors, strict=True)}
