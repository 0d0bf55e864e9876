"""Lists curated answers, and flags those that need the owner's attention."""

from collections.abc import Sequence
from enum import StrEnum

from sqlalchemy import exists
from sqlmodel import Session, col, select

from citewell.accounts.callers import Caller, find_in_reach
from citewell.answer.curated.passages import ANSWERING_CHUNKS, FollowedPassage, follow
from citewell.answer.questions import MAX_QUESTION_LENGTH
from citewell.store.paging import ListPage, PageRequest, paginate
from citewell.store.tables import Chunk, CuratedAnswer, CuratedKind, CuratedWording, Document
from citewell.validation import checked_text

_HAS_WORDING = exists().where(col(CuratedWording.answer_id) == CuratedAnswer.id)


class CuratedAnswerFlag(StrEnum):
    PASSAGE_CHANGED = "passage_changed"
    PASSAGE_GONE = "passage_gone"
    NO_QUESTIONS = "no_questions"


def find(session: Session, caller: Caller, answer_id: str) -> CuratedAnswer:
    return find_in_reach(session, caller, CuratedAnswer, answer_id, "curated answer")


def of_project(session: Session, project_id: str) -> Sequence[CuratedAnswer]:
    its_own = select(CuratedAnswer).where(CuratedAnswer.project_id == project_id)
    return session.exec(its_own.order_by(CuratedAnswer.id)).all()


def list_page(
    session: Session, project_id: str, query: str, among: Sequence[str] | None, request: PageRequest
) -> ListPage[CuratedAnswer]:
    answers = select(CuratedAnswer).where(CuratedAnswer.project_id == project_id)
    if query := checked_text("query", query, max_length=MAX_QUESTION_LENGTH).casefold():
        # SQLite folds the case of ASCII letters only, so the texts are compared here.
        texts = select(CuratedAnswer.id, CuratedAnswer.text)
        texts = texts.where(CuratedAnswer.project_id == project_id)
        asked = select(CuratedWording.answer_id, CuratedWording.text)
        asked = asked.where(CuratedWording.project_id == project_id)
        rows = *session.exec(texts), *session.exec(asked)
        found = {answer_id for answer_id, text in rows if query in text.casefold()}
        answers = answers.where(col(CuratedAnswer.id).in_(found))
    if among is not None:
        answers = answers.where(col(CuratedAnswer.id).in_(among))
    return paginate(session, answers, request, CuratedAnswer.id, descending=True)


def passage_of(session: Session, answer: CuratedAnswer) -> FollowedPassage | None:
    return follow(session, answer) if answer.kind is CuratedKind.PASSAGE else None


def flag_of(
    answer: CuratedAnswer, passage: FollowedPassage | None, *, has_wording: bool
) -> CuratedAnswerFlag | None:
    if not has_wording:
        return CuratedAnswerFlag.NO_QUESTIONS
    if passage is None:
        return None
    if passage.chunk is None:
        return CuratedAnswerFlag.PASSAGE_GONE
    return CuratedAnswerFlag.PASSAGE_CHANGED if passage.chunk.content != answer.text else None


def flagged_ids(session: Session, project_id: str) -> list[str]:
    """SQL passes over the answers whose passage is plainly there, which are nearly all."""
    unchanged = ANSWERING_CHUNKS.where(
        Chunk.document_id == CuratedAnswer.passage_document_id,
        Chunk.content == CuratedAnswer.text,
        Document.id == Chunk.document_id,
        Document.enabled,
        ~col(Document.behind_sign_in),
    )
    is_doubtful = (col(CuratedAnswer.kind) == CuratedKind.PASSAGE) & ~unchanged.exists()
    enabled = select(CuratedAnswer, _HAS_WORDING).where(
        CuratedAnswer.project_id == project_id, CuratedAnswer.enabled
    )
    return [
        answer.id
        for answer, has_wording in session.exec(enabled.where(is_doubtful | ~_HAS_WORDING)).all()
        if flag_of(answer, passage_of(session, answer), has_wording=has_wording)
    ]
