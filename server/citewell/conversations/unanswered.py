"""Records refused questions for `gaps` to group, and deletes them with their conversation."""

import hashlib
import unicodedata

from sqlmodel import Session, col, delete, func, select

from citewell.store.tables import (
    Document,
    KnowledgeGap,
    Message,
    Project,
    RefusalReason,
    RefusedQuestion,
)


def record(
    session: Session, project_id: str, content_version: int, text: str, reply: Message
) -> None:
    session.add(
        RefusedQuestion(
            project_id=project_id,
            conversation_id=reply.conversation_id,
            message_id=reply.id,
            text=text,
            digest=digest(text),
            declined_by_model=reply.refusal_reason is RefusalReason.NOT_IN_PASSAGES,
            content_version=content_version,
        )
    )


def record_search(session: Session, project: Project, conversation_id: str, text: str) -> None:
    """Records a search that found nothing. It has no reply."""
    session.add(
        RefusedQuestion(
            project_id=project.id,
            conversation_id=conversation_id,
            message_id="",
            text=text,
            digest=digest(text),
            declined_by_model=False,
            content_version=project.content_version,
        )
    )


def withdraw(session: Session, conversation_id: str, reply_id: str = "") -> None:
    """Deletes the refused question behind one reply, or all of the conversation's."""
    its_own = col(RefusedQuestion.conversation_id) == conversation_id
    if reply_id:
        its_own &= col(RefusedQuestion.message_id) == reply_id
    gaps = session.exec(select(KnowledgeGap).join(RefusedQuestion).where(its_own).distinct()).all()
    session.exec(delete(RefusedQuestion).where(its_own))
    for gap in gaps:
        summarize(session, gap)


def reword(session: Session, reply: Message, text: str) -> None:
    its_own = select(RefusedQuestion).where(
        RefusedQuestion.conversation_id == reply.conversation_id,
        RefusedQuestion.message_id == reply.id,
    )
    for question in session.exec(its_own.where(RefusedQuestion.text != text)).all():
        question.text, question.digest = text, digest(text)
        question.vector, question.vector_model, question.similar_key = b"", "", None
        if question.gap_id:
            summarize(session, session.get_one(KnowledgeGap, question.gap_id))


def summarize(session: Session, gap: KnowledgeGap) -> None:
    """Updates a gap from its questions. With none left it is deleted, unless it was answered."""
    its_own = col(RefusedQuestion.gap_id) == gap.id
    questions, key = select(RefusedQuestion).where(its_own).limit(1), col(RefusedQuestion.key)
    if (first := session.exec(questions.order_by(key)).first()) is None:
        gap.occurrence_count = gap.conversation_count = 0
        if gap.answer_document_id:  # The owner chose its title, and the visitor's words must go.
            gap.question = session.get_one(Document, gap.answer_document_id).title
        else:
            session.delete(gap)
        return
    if not gap.answer_document_id:  # It may be the words of a visitor who has just been erased.
        gap.published_question = ""
    first.is_anchor = True
    gap.question = first.text
    gap.last_asked_at = session.exec(questions.order_by(key.desc())).one().created_at
    counts = select(func.count(), func.count(col(RefusedQuestion.conversation_id).distinct()))
    gap.occurrence_count, gap.conversation_count = session.exec(counts.where(its_own)).one()


def digest(question: str) -> str:
    """Hashes a question, ignoring case, spacing and punctuation."""
    folded = unicodedata.normalize("NFKC", question).casefold()
    kept = (" " if unicodedata.category(c).startswith("P") and c != "#" else c for c in folded)
    return hashlib.sha256(" ".join("".join(kept).split()).encode()).hexdigest()
