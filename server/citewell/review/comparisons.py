"""The review queue's work that needs the matcher: repeated questions, and each signal's item.

The models run outside any transaction, so each write first checks that it is still wanted.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sqlmodel import Session, col, select

from citewell.accounts.model_preparer import ModelPreparer
from citewell.answer.curated.wordings import WordingIndexes
from citewell.answer.matching.matcher import QuestionMatcher
from citewell.conversations import lookup, signals, unanswered
from citewell.errors import ModelUnavailableError
from citewell.models.base import Vectors
from citewell.models.library import UnpreparedModelError
from citewell.review import summaries, troubles
from citewell.store.database import Database
from citewell.store.tables import (
    Conversation,
    FollowUp,
    KnowledgeGap,
    Message,
    MessageTrace,
    Project,
    RefusedQuestion,
    ReviewItem,
    ReviewReason,
    ReviewSignal,
)

log = logging.getLogger(__name__)

EARLIER_QUESTIONS = 3
COMPARED_ANCHORS = 5_000  # The latest ones. An older item is matched only by the same words.

_Table = type[ReviewSignal | RefusedQuestion]


class _Grouped(NamedTuple):
    """A question that has an item or a gap already."""

    table: _Table
    key: int
    text: str
    vector: bytes


@dataclass(frozen=True)
class Comparisons:
    database: Database
    preparer: ModelPreparer
    wording_indexes: WordingIndexes
    matcher: QuestionMatcher
    project_id: str

    def do_next(self) -> bool:
        """Does one comparison, or returns False if none is waiting."""
        return self._group_signal() or self._check_follow_up() or self._compare_item()

    def _check_follow_up(self) -> bool:
        waiting = select(Message).join(FollowUp).where(FollowUp.project_id == self.project_id)
        with self.database.read() as session:
            if (reply := session.exec(waiting.limit(1)).first()) is None:
                return False
            answers = signals.answers_among_latest(
                session, reply.conversation_id, EARLIER_QUESTIONS, reply.id
            )
            asked, *earlier = [_question_of(session, one) for one in (reply, *answers)]
        place = self._repeated(asked, earlier)
        with self.database.write(self.project_id) as session:
            if follow_up := session.get(FollowUp, reply.id):
                session.delete(follow_up)
                if place is not None and (answer := session.get(Message, answers[place].id)):
                    conversation = session.get_one(Conversation, answer.conversation_id)
                    signals.add(session, conversation, answer, ReviewReason.ASKED_AGAIN)
        return True

    def _repeated(self, asked: str, earlier: Sequence[str]) -> int | None:
        digests = list(map(unanswered.digest, earlier))
        if (digest := unanswered.digest(asked)) in digests:
            return digests.index(digest)
        with self._unless_model_fails():
            if earlier:
                vectors = self.matcher.embed([asked, *earlier])
                return self.matcher.closest(asked, vectors[0], earlier, vectors[1:])
        return None

    def _group_signal(self) -> bool:
        waiting = select(ReviewSignal).filter_by(project_id=self.project_id, item_id=None)
        with self.database.read() as session:
            signal = session.exec(waiting.order_by(col(ReviewSignal.key)).limit(1)).first()
            if signal is None:
                return False
            text = _question_of(session, session.get_one(Message, signal.message_id))
            match = self._with_same_words(session, unanswered.digest(text))
        fields: dict[str, Any] = {"text": text, "digest": unanswered.digest(text)}
        with self._unless_model_fails():
            (vector,) = self.matcher.embed([text])
            fields |= {"vector": vector.tobytes(), "vector_model": self.matcher.model}
            if match is None:
                # A signal whose gap was merged is still an anchor, and would match itself.
                grouped = self._anchors(ReviewSignal, col(ReviewSignal.item_id).is_not(None))
                match = self._closest(text, vector, [*grouped, *self._anchors(RefusedQuestion)])
        with self.database.write(self.project_id) as session:
            current = session.get(ReviewSignal, signal.key)
            # A deletion meanwhile may have reworded it, and its earlier words must not come back.
            if current and current.item_id is None and current.text == signal.text:
                item = self._item_of(session, match)
                current.sqlmodel_update(fields | {"item_id": item.id})
                summaries.recount(session, item)
        return True

    def _with_same_words(self, session: Session, digest: str) -> _Grouped | None:
        groups = (RefusedQuestion, RefusedQuestion.gap_id), (ReviewSignal, ReviewSignal.item_id)
        for table, group in groups:
            same = select(table.key).filter_by(project_id=self.project_id, digest=digest)
            if key := session.exec(same.where(col(group).is_not(None)).limit(1)).first():
                return _Grouped(table, key, "", b"")
        return None

    def _item_of(self, session: Session, match: _Grouped | None) -> ReviewItem:
        """Returns the item that the matching row belongs to by now, or else a new one."""
        current = session.get(match.table, match.key) if match else None
        if isinstance(current, RefusedQuestion) and current.gap_id:
            return summaries.follow_gap(session, session.get_one(KnowledgeGap, current.gap_id))
        if isinstance(current, ReviewSignal) and current.item_id:
            return session.get_one(ReviewItem, current.item_id)
        session.add(item := ReviewItem(project_id=self.project_id, is_uncompared=True))
        session.flush()
        return item

    def _compare_item(self) -> bool:
        waiting = select(ReviewItem).filter_by(project_id=self.project_id, is_uncompared=True)
        with self.database.read() as session:
            if (item := session.exec(waiting.limit(1)).first()) is None:
                return False
            question = "".join(one.text for one in troubles.latest(session, item, 1)[:1])
        if item.gap_id and not item.is_gap_closed:
            self._absorb_same_question(item.id, question)
        else:
            self._find_curated_answer(item.id, question)
        return True

    def _find_curated_answer(self, item_id: str, question: str) -> None:
        with self.database.read() as session:
            version = self._content_version(session)
        found = self.wording_indexes.of(self.project_id, version).by_meaning(question)
        answer_id = found.answer_id if found else ""
        with self.database.write(self.project_id) as session:
            item = session.get(ReviewItem, item_id)
            if item and version == self._content_version(session):
                item.is_uncompared = False
                item.is_stale |= item.curated_answer_id != answer_id
                item.curated_answer_id = answer_id

    def _content_version(self, session: Session) -> int:
        version = select(Project.content_version).filter_by(id=self.project_id)
        return session.exec(version).first() or 0

    def _absorb_same_question(self, item_id: str, question: str) -> None:
        """Lets a new gap's item absorb an item that asks the same and has no gap."""
        gapless = select(ReviewItem.id).filter_by(project_id=self.project_id, gap_id=None)
        match = None
        with self._unless_model_fails():
            anchors = self._anchors(ReviewSignal, col(ReviewSignal.item_id).in_(gapless))
            match = self._closest(question, self.matcher.embed([question])[0], anchors)
        with self.database.write(self.project_id) as session:
            if item := session.get(ReviewItem, item_id):
                item.is_uncompared = False
                signal = session.get(ReviewSignal, match.key) if match else None
                other = (
                    session.get(ReviewItem, signal.item_id) if signal and signal.item_id else None
                )
                if other and other.gap_id is None:
                    summaries.absorb(session, item, other)

    def _anchors(self, table: _Table, *conditions: Any) -> list[_Grouped]:
        anchors = select(table.key, table.text, table.vector).where(*conditions)
        anchors = anchors.filter_by(
            project_id=self.project_id, is_anchor=True, vector_model=self.matcher.model
        )
        with self.database.read() as session:
            rows = session.exec(anchors.order_by(col(table.key).desc()).limit(COMPARED_ANCHORS))
            return [_Grouped(table, *row) for row in rows]

    def _closest(self, text: str, vector: Vectors, anchors: Sequence[_Grouped]) -> _Grouped | None:
        packed = b"".join(one.vector for one in anchors)
        vectors = np.frombuffer(packed, np.float32).reshape(-1, len(vector))
        place = self.matcher.closest(text, vector, [one.text for one in anchors], vectors)
        return None if place is None else anchors[place]

    @contextmanager
    def _unless_model_fails(self) -> Iterator[None]:
        """Skips the block if a model is unavailable, but raises if that model is on its way."""
        try:
            yield
        except UnpreparedModelError as error:
            if self.preparer.is_expected(error.model):
                raise
        except ModelUnavailableError as error:
            log.warning("A question for review is compared by its words alone. %s", error)


def _question_of(session: Session, reply: Message) -> str:
    """Returns what a reply answered: a follow-up's rewriting, or else the question as typed."""
    stored = session.get(MessageTrace, reply.id)
    rewriting: str = stored.trace.get("query", "") if stored else ""
    return rewriting or lookup.exchange_of(session, reply)[0].text
