"""Saves and deletes curated answers. Each change applies from the very next question."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session

from citewell.answer.curated.passages import ANSWERING_CHUNKS
from citewell.checks import derived
from citewell.curated import origins, wordings
from citewell.errors import InvalidArgumentError, NotFoundError
from citewell.ingest import dependents, names
from citewell.ingest.editing import Editor
from citewell.ingest.submissions import Submission
from citewell.store.content_version import clear_answer_cache
from citewell.store.stale_reviews import note_curated_answer
from citewell.store.tables import Chunk, CuratedAnswer, CuratedKind, Document, Message, now
from citewell.validation import checked_text

EDITABLE_FIELDS = ("questions", *CuratedKind, "enabled")


@dataclass(frozen=True)
class CuratedEditor:
    editor: Editor

    def create(
        self,
        session: Session,
        project_id: str,
        fields: Mapping[str, Any],
        corrected: Message | None = None,
    ) -> CuratedAnswer:
        answer = CuratedAnswer(project_id=project_id)
        session.add(answer)
        self.apply(session, answer, {"questions": (), "text": "", **fields}, corrected)
        announce(session, answer)
        return answer

    def update(
        self,
        session: Session,
        answer: CuratedAnswer,
        changes: Mapping[str, Any],
        corrected: Message | None = None,
    ) -> None:
        """Applies changed fields. `corrected` is the reply whose question the wordings repeat."""
        note_curated_answer(session, answer)  # For the wordings that it is about to lose.
        self.apply(session, answer, changes, corrected)
        announce(session, answer)

    def apply(
        self,
        session: Session,
        answer: CuratedAnswer,
        changes: Mapping[str, Any],
        corrected: Message | None = None,
    ) -> None:
        """As `update`, but the caller must clear the answer cache and tell the review queue."""
        former_text = answer.text
        if "questions" in changes:
            wanted = wordings.checked(changes["questions"])
            added = wordings.store(session, answer, wanted, takes_over=corrected is not None)
            if corrected:
                origins.record(session, answer.project_id, added, corrected)
        set_reply(session, answer, changes)
        if "enabled" in changes:
            dependents.switch_answer(session, answer, enabled=changes["enabled"] is not False)
        if answer.document_id:
            self._update_document(session, answer, former_text)
        answer.updated_at = now()

    def delete(self, session: Session, answer: CuratedAnswer) -> None:
        self._delete_document(session, answer)
        dependents.answer_deleted(session, answer)
        session.delete(answer)
        clear_answer_cache(session, answer.project_id)

    def _update_document(self, session: Session, answer: CuratedAnswer, former_text: str) -> None:
        """Keeps an approved answer's document and checks in step with it."""
        if answer.kind is not CuratedKind.TEXT:
            self._delete_document(session, answer)
            if answer.enabled:
                dependents.close_again(session, dependents.is_answered_by(answer))
            return
        document, text = session.get_one(Document, answer.document_id), answer.text
        if document.enabled != answer.enabled:
            self.editor.update(session, document, {"enabled": answer.enabled})
        if text != former_text:
            published = self.editor.documents.file_of(document).decode()
            heading = published.removesuffix(former_text) if published.endswith(former_text) else ""
            submission = Submission.of_text(heading + text, document.title, url=document.url)
            self.editor.rewrite(session, document, submission)
            answer.text = text
        derived.from_approval(session, answer, wordings.of_answer(session, answer), former_text)

    def _delete_document(self, session: Session, answer: CuratedAnswer) -> None:
        if answer.document_id:
            derived.delete_approved(session, answer, wordings.of_answer(session, answer))
            document, answer.document_id = session.get_one(Document, answer.document_id), None
            session.flush()
            self.editor.documents.delete(session, document)


def set_reply(session: Session, answer: CuratedAnswer, changes: Mapping[str, Any]) -> None:
    chosen = [kind for kind in CuratedKind if changes.get(kind)]
    if len(chosen) > 1 or (not chosen and answer.kind in changes):
        raise InvalidArgumentError("Give exactly one of text, passage and no_answer.")
    match chosen:
        case [CuratedKind.TEXT]:
            limit = dependents.MAX_ANSWER_LENGTH
            answer.text = checked_text("text", changes["text"], max_length=limit, required=True)
        case [CuratedKind.NO_ANSWER]:
            answer.text = ""
        case [CuratedKind.PASSAGE]:
            _set_passage(session, answer, changes["passage"])
    answer.kind = chosen[0] if chosen else answer.kind


def _set_passage(session: Session, answer: CuratedAnswer, passage: Mapping[str, Any]) -> None:
    chunk_id = passage.get("chunk_id", "")
    if not chunk_id and answer.kind is CuratedKind.PASSAGE:
        return  # An answer whose passage has gone was read, and is sent back.
    document = session.get(Document, passage.get("document_id", ""))
    if document is None or document.project_id != answer.project_id:
        raise NotFoundError("This project has no such document.")
    if not document.may_answer:
        raise InvalidArgumentError(f"“{document.title}” is disabled, so it cannot be quoted.")
    its_own = ANSWERING_CHUNKS.where(Chunk.document_id == document.id, Chunk.id == chunk_id)
    if (chunk := session.exec(its_own).first()) is None:
        raise NotFoundError(f"“{document.title}” no longer has this passage. Choose it again.")
    answer.text, answer.passage_headings = chunk.content, chunk.headings
    answer.passage_document_id = document.id
    answer.passage_document_name = names.lasting_name(document)


def announce(session: Session, answer: CuratedAnswer) -> None:
    """Makes a change to the answer reach the review queue and the next question."""
    note_curated_answer(session, answer)
    clear_answer_cache(session, answer.project_id)
