"""Keeps each project's curated wordings in memory, and finds the one that a question repeats."""

import logging
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from cachetools import LRUCache
from sqlmodel import col, func, select, update

from citewell.answer.matching.answers import (
    READ_CHARACTERS,
    AnswerProfile,
    Paraphrase,
    asked_for,
    nearest_answers,
)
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
    profiles: Mapping[str, AnswerProfile]  # By id, with the wordings that have a vector.
    is_complete: bool = True

    def exactly(self, question: str) -> str | None:
        """Returns the id of the answer with this wording, in any case and punctuation."""
        return self.answer_ids.get(digest(question))

    def by_meaning(self, question: str) -> Paraphrase | None:
        if not self.profiles:
            return None
        try:
            (vector,) = self.matcher.embed([question])
            return self._matching(question, vector)
        except ModelUnavailableError as error:
            log.debug("Curated answers are matched by their words alone. %s", error)
            return None

    def is_look_alike(self, question: str, language: str, answer_id: str) -> bool:
        """Tells whether a name, number or negation parts it from the answer's nearest wording."""
        if (answer := self.profiles.get(answer_id)) is None:
            return False
        try:
            (vector,) = self.matcher.embed([question])
        except ModelUnavailableError:
            return False
        nearest = answer.wordings[int(np.argmax(answer.vectors @ vector))]
        return conflict(read(question, language), read(nearest, language))

    def draft(self, answer_id: str, wordings: Mapping[str, str], text: str) -> Self:
        """Returns an index of one unsaved answer, whose wordings are given by their digests."""
        texts = list(wordings.values())
        profile = AnswerProfile(answer_id, text[:READ_CHARACTERS], texts, self.matcher.embed(texts))
        answer_ids = dict.fromkeys(wordings, answer_id)
        return replace(self, answer_ids=answer_ids, profiles={answer_id: profile})

    def joined(self, draft: Self) -> Self:
        """Returns the index as it would be once the draft is saved."""
        others = {key: one for key, one in self.answer_ids.items() if one not in draft.profiles}
        answer_ids, profiles = {**others, **draft.answer_ids}, {**self.profiles, **draft.profiles}
        return replace(self, answer_ids=answer_ids, profiles=profiles)

    def _matching(self, question: str, vector: Vectors) -> Paraphrase | None:
        answers = nearest_answers(self.profiles.values(), vector)
        if answers[0].text and not self.matcher.is_multilingual:
            return asked_for(self.matcher, question, vector, [one for one in answers if one.text])
        # Here there are only the wordings to go by.
        owners = {wording: one.id for one in answers for wording in one.wordings}
        texts = [wording for one in answers for wording in one.wordings]
        vectors = np.vstack([one.vectors for one in answers])
        place = self.matcher.closest(question, vector, texts, vectors, owners.get)
        if place is None:
            return None
        return Paraphrase(owners[texts[place]], texts[place], is_sure=False)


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
        opening = func.substr(CuratedAnswer.text, 1, READ_CHARACTERS)
        described = select(CuratedAnswer.id, CuratedAnswer.document_id, opening)
        with self._database.read() as session:
            project = session.get(Project, project_id)
            rows = session.exec(select(CuratedWording).join(CuratedAnswer).where(*enabled)).all()
            answers = session.exec(described.where(*enabled)).all()
        matcher = self._matchers[bool(project and project.multilingual)]
        vectors = {row.key: row.vector for row in rows if row.vector_model == matcher.model}
        missing = [row for row in rows if row.key not in vectors]
        fresh = self._embedded(project_id, matcher, missing[:EMBEDDED_AT_ONCE])
        vectors |= fresh
        known = defaultdict[str, dict[str, Vectors]](dict)
        for row in rows:
            if row.key in vectors:
                known[row.answer_id][row.text] = np.frombuffer(vectors[row.key], np.float32)
        profiles = {
            answer_id: AnswerProfile(answer_id, text, list(own), np.array(list(own.values())))
            for answer_id, _, text in answers
            if (own := known.get(answer_id))
        }
        return WordingIndex(
            # Without its model, it is loaded again for the next question.
            content_version if fresh or not missing else -1,
            matcher,
            {row.digest: row.answer_id for row in rows},
            {document_id: answer_id for answer_id, document_id, _ in answers if document_id},
            profiles,
            is_complete=len(vectors) == len(rows) or not fresh,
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
