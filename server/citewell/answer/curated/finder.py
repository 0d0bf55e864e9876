"""Finds the curated answers that a message asks for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from citewell.answer.curated.passages import ANSWERING_CHUNKS, follow
from citewell.answer.curated.wordings import WordingIndex, WordingIndexes
from citewell.answer.message.analysis import is_follow_up, read_message
from citewell.answer.message.fixed_replies import small_talk
from citewell.answer.passages import Passage, SearchScores, address_of
from citewell.answer.trace import Trace
from citewell.answer.values import Question
from citewell.store.database import Database
from citewell.store.tables import (
    Chunk,
    CuratedAnswer,
    CuratedKind,
    Document,
    DocumentTag,
    Outcome,
)

_CERTAIN = SearchScores(vector_score=1, steered_vector_score=1, word_coverage=1, fused_score=1)


@dataclass(frozen=True)
class CuratedMatch:
    asked: str  # The message, or one of its questions.
    kind: CuratedKind
    passage: Passage  # Its `content` is the answer. It may have no document.


@dataclass(frozen=True)
class CuratedMatches:
    found: Sequence[CuratedMatch]
    other_questions: str = ""  # Those of the message that no curated answer takes.


@dataclass(frozen=True)
class CuratedFinder:
    database: Database
    indexes: WordingIndexes
    public_url: str
    # Tells whether the content has an answer to a question that it would not give to a wording.
    has_other_answer: Callable[[Question, str], bool]

    def find(self, question: Question, trace: Trace) -> CuratedMatches | None:
        index = self.indexes.of(question.project_id, question.content_version)
        if not index.answer_ids or question.attached_ids:
            return None
        with trace.timing("curated"):
            if whole := self._match(question, question.query, index.exactly(question.query)):
                return CuratedMatches([whole])
            parts = read_message(question.query, question.language).questions
            matches = {
                part: self._match(question, part, self.answer_id(index, question, part))
                for part in parts
            }
        found = {match.passage.curated_answer_id: match for match in matches.values() if match}
        others = " ".join(part for part, match in matches.items() if match is None)
        return CuratedMatches(list(found.values()), others) if found else None

    def answer_id(self, index: WordingIndex, question: Question, asked: str) -> str | None:
        """Returns the answer that one of the message's questions gets, if any."""
        if answer_id := index.exactly(asked):
            return answer_id
        # "How much is it?" may be about anything that the conversation has named.
        if question.history and not question.rewriting and is_follow_up(asked, question.language):
            return None
        fixed = small_talk(asked, can_hand_off=True)
        if (fixed and fixed[0] is Outcome.SMALL_TALK) or not (found := index.by_meaning(asked)):
            return None
        alone = replace(question, text=asked, rewriting="", history=(), materials=())
        if not found.is_sure and self.has_other_answer(alone, found.wording):
            return None
        return found.answer_id

    def published(self, question: Question, passages: Iterable[Passage]) -> dict[str, str | None]:
        """Maps approved answers' documents, which search also finds, to their whole text.

        The text is None if the question is a look-alike of the answer's.
        """
        index = self.indexes.of(question.project_id, question.content_version)
        texts: dict[str, str | None] = {}
        for document_id in index.published.keys() & {one.document_id for one in passages}:
            with self.database.read() as session:
                answer = session.get(CuratedAnswer, index.published[document_id])
            if answer:
                is_look_alike = index.is_look_alike(question.query, question.language, answer.id)
                texts[document_id] = None if is_look_alike else answer.text
        return texts

    def _match(self, question: Question, asked: str, answer_id: str | None) -> CuratedMatch | None:
        if answer_id is None:
            return None
        with self.database.read() as session:
            if (answer := session.get(CuratedAnswer, answer_id)) is None:
                return None
            text, (document, chunk) = answer.text, _source_of(session, answer)
            if answer.kind is CuratedKind.PASSAGE:
                if chunk is None:
                    return None
                text = chunk.content
            if document and not _has_wanted_tag(session, question, answer, document):
                return None
        passage = Passage(
            title=document.title if document else "",
            url=address_of(document.id, document, self.public_url) if document else "",
            content=text,
            search_text=text,
            headings=chunk.headings if chunk else (),
            page=chunk.page if chunk else 0,
            language=question.language,
            scores=_CERTAIN,
            chunk_id=chunk.id if chunk else "",
            document_id=document.id if document else "",
            file_name=document.file_name if document else "",
            curated_answer_id=answer.id,
        )
        return CuratedMatch(asked, answer.kind, passage)


def _source_of(session: Session, answer: CuratedAnswer) -> tuple[Document | None, Chunk | None]:
    if answer.kind is CuratedKind.PASSAGE:
        followed = follow(session, answer)
        return followed.document, followed.chunk
    if answer.document_id is None:
        return None, None
    its_own = ANSWERING_CHUNKS.where(Chunk.document_id == answer.document_id)
    first = session.exec(its_own.order_by(col(Chunk.key)).limit(1)).first()
    return session.get(Document, answer.document_id), first


def _has_wanted_tag(
    session: Session, question: Question, answer: CuratedAnswer, document: Document
) -> bool:
    """Applies a request's tags. The owner's own text is for everyone until it is given one."""
    if not question.tag_ids:
        return True
    its_own = select(DocumentTag.tag_id).where(DocumentTag.document_id == document.id)
    tag_ids = set(session.exec(its_own))
    return not tag_ids.isdisjoint(question.tag_ids) if tag_ids else answer.kind is CuratedKind.TEXT
