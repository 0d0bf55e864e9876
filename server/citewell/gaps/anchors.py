"""A project's anchors: the questions that stand for their gaps when a new one is compared."""

import numpy as np
from sqlmodel import col, select, update

from citewell.answer.matching.matcher import SUGGESTING_CHANCE, QuestionMatcher
from citewell.models.base import Vectors
from citewell.store.database import Database
from citewell.store.tables import RefusedQuestion

COMPARED_GAPS = 5_000  # The latest ones. An older gap is matched only by the same words.


class Anchors:
    """Reads the anchors on first use. It lasts one step of the job, so no erased text is kept."""

    def __init__(self, database: Database, project_id: str, matcher: QuestionMatcher) -> None:
        self._database = database
        self._project_id = project_id
        self._matcher = matcher
        self._keys: list[int] = []
        self._texts: list[str] = []
        self._vectors: bytearray | None = None

    def nearest(self, question: RefusedQuestion) -> tuple[int, float] | None:
        """Returns the likeliest anchor's key and its chance, unless it is too low for a suggestion.

        The question is given its vector, in case it becomes an anchor itself.
        """
        (vector,) = self._matcher.embed([question.text])
        question.vector, question.vector_model = vector.tobytes(), self._matcher.model
        if self._vectors is None:
            self._vectors = self._read()
        vectors: Vectors = np.frombuffer(self._vectors, np.float32).reshape(-1, len(vector))
        match = self._matcher.best(question.text, vector, self._texts, vectors, SUGGESTING_CHANCE)
        return (self._keys[match.place], match.chance) if match else None

    def add(self, question: RefusedQuestion) -> None:
        """Takes in a question that has just begun a gap."""
        if self._vectors is not None and question.vector_model == self._matcher.model:
            self._keys.append(question.key)
            self._texts.append(question.text)
            self._vectors += question.vector

    def forget(self) -> None:
        """Has them read again, after someone else has changed them."""
        self._vectors = None

    def _read(self) -> bytearray:
        row, model = RefusedQuestion, self._matcher.model
        anchors = select(row.key, row.text, row.vector, row.vector_model)
        anchors = anchors.where(row.project_id == self._project_id, col(row.is_anchor).is_(True))
        with self._database.read() as session:
            rows = session.exec(anchors.order_by(col(row.key).desc()).limit(COMPARED_GAPS)).all()
        vectors = {key: vector for key, _, vector, _ in rows}
        if outdated := {key: text for key, text, _, its_model in rows if its_model != model}:
            fresh = self._matcher.embed(list(outdated.values()))
            vectors |= {key: one.tobytes() for key, one in zip(outdated, fresh, strict=True)}
            with self._database.write(self._project_id) as session:
                for key in outdated:
                    its_row = update(row).where(col(row.key) == key)
                    session.exec(its_row.values(vector=vectors[key], vector_model=model))
        self._keys, self._texts = list(vectors), [text for _, text, _, _ in rows]
        return bytearray().join(vectors.values())
