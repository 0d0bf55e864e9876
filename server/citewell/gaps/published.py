"""Tracks visitors' questions that approved answers publish verbatim, and retracts them."""

import json
import re
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, Text, cast, or_
from sqlmodel import Session, col, delete, select

from citewell.checks import definitions
from citewell.conversations import lookup, search_terms, unanswered
from citewell.conversations.removal import amend_transcript
from citewell.curated import origins
from citewell.ingest.dependents import question_heading
from citewell.ingest.documents import UNTITLED
from citewell.ingest.editing import Editor
from citewell.ingest.submissions import MAX_TITLE_LENGTH, Submission
from citewell.store.tables import (
    Check,
    CheckEvidence,
    ChunkContext,
    Conversation,
    Document,
    Handoff,
    KnowledgeGap,
    Message,
    PublishedWording,
    RefusedQuestion,
    Webhook,
    WebhookDelivery,
)
from citewell.text.markdown.plain import inline_text, plain_text
from citewell.text.markdown.writing import escape_inline

_TITLE_LENGTH = 60

_PROSE = frozenset({"text", "title", "headings", "quote", "citations", "suggestions"})


def as_published(question: str) -> str:
    return " ".join(question.split())[:MAX_TITLE_LENGTH].rstrip()


def track(
    session: Session, editor: Editor, gap: KnowledgeGap, document: Document, shown: Collection[str]
) -> None:
    """Records whose questions an approved document now shows, and retracts any others."""
    its_own = col(PublishedWording.document_id) == document.id
    retract(editor, session, its_own & col(PublishedWording.text).not_in(shown))
    # What the owner has written into the answer is the owner's.
    wordings = {
        unanswered.digest(one): one for one in shown if one.lower() not in gap.answer.lower()
    }
    asked = select(RefusedQuestion.text, Conversation.visitor_hash, Conversation.subject)
    asked = asked.join(Conversation).where(RefusedQuestion.gap_id == gap.id).distinct()
    row = PublishedWording
    known = set(session.exec(select(row.text, row.visitor_hash, row.subject).where(its_own)))
    for question, visitor_hash, subject in session.exec(asked).all():
        text = wordings.get(unanswered.digest(as_published(question)))
        if text and (text, visitor_hash, subject) not in known:
            known.add((text, visitor_hash, subject))
            session.add(
                row(
                    project_id=gap.project_id,
                    document_id=document.id,
                    text=text,
                    visitor_hash=visitor_hash,
                    subject=subject,
                )
            )


def retract(editor: Editor, session: Session, which: ColumnElement[bool]) -> None:
    """Retracts the matching wordings. One stays published while another visitor shares it."""
    for wording in session.exec(select(PublishedWording).where(which)).all():
        session.delete(wording)
        alike = select(PublishedWording).where(
            PublishedWording.document_id == wording.document_id,
            PublishedWording.text == wording.text,
        )
        if session.exec(alike).first() is None:
            _retract_wording(session, editor, wording)


def _retract_wording(session: Session, editor: Editor, wording: PublishedWording) -> None:
    if document := session.get(Document, wording.document_id):
        _remove_from_document(session, editor, document, wording.text)
    showing = select(KnowledgeGap).where(
        KnowledgeGap.project_id == wording.project_id,
        (col(KnowledgeGap.published_question) == wording.text)
        | (col(KnowledgeGap.question) == wording.text),
    )
    for gap in session.exec(showing).all():
        if gap.published_question == wording.text:
            gap.published_question = ""
        unanswered.summarize(session, gap)
    # A question that was cut short to be published has no origin of its own.
    origins.erase_unshared(session, wording.project_id, {unanswered.digest(wording.text)})
    _Redaction(wording, document.title if document else UNTITLED).apply(session)
    editor.catalog.purge(session, wording.project_id)


def _remove_from_document(
    session: Session, editor: Editor, document: Document, question: str
) -> None:
    """Removes the question from the document. If it was the title, the opening words become it."""
    text = "" if document.file_name else editor.documents.file_of(document).decode()
    answer = text.replace(question_heading(question), "", 1)
    if document.title == question:
        title = textwrap.shorten(plain_text(answer), _TITLE_LENGTH, placeholder="…")
        editor.update(session, document, {"title": title or UNTITLED})
    if answer != text:
        editor.rewrite(session, document, Submission.of_text(answer, document.title, url=""))
    editor.withdraw_outdated(session, document)
    session.exec(delete(ChunkContext).where(col(ChunkContext.document_id) == document.id))


@dataclass(frozen=True)
class _Redaction:
    """Removes a wording from the replies, handoffs and checks that cited its document."""

    wording: PublishedWording
    replacement: str

    def apply(self, session: Session) -> None:
        self._redact_handoffs(session, {reply.id for reply in self._redact_replies(session)})
        self._reset_checks(session)
        self._delete_deliveries(session)

    def _redact_replies(self, session: Session) -> Sequence[Message]:
        citing = self._naming_document(Message.document_ids)
        in_project = select(Message).join(Conversation)
        in_project = in_project.where(Conversation.project_id == self.wording.project_id)
        # Ids sort by time, and nothing older than the document can cite it.
        newer = col(Message.id) > f"msg_{self.wording.document_id.partition('_')[2]}"
        replies = session.exec(in_project.where(newer, citing)).all()
        for reply in replies:
            for name in "text", "citations", "suggestions", "unsupported_sentences":
                setattr(reply, name, self._redacted(getattr(reply, name)))
        for conversation_id in {reply.conversation_id for reply in replies}:
            conversation = session.get_one(Conversation, conversation_id)
            search_terms.renew(session, conversation, lookup.messages_of(session, conversation))
        return replies

    def _redact_handoffs(self, session: Session, reply_ids: set[str]) -> None:
        its_own = select(Handoff).where(Handoff.project_id == self.wording.project_id)
        for handoff in session.exec(its_own.where(self._quoting(Handoff.transcript))).all():
            transcript = [
                self._redacted(said) if said["id"] in reply_ids or self._is_cited(said) else said
                for said in handoff.transcript
            ]
            amend_transcript(session, handoff, transcript)

    def _is_cited(self, said: dict[str, Any]) -> bool:
        """Detects a citation by title, since a private reply is readable only in its handoff."""
        links = [*said["citations"], *said.get("suggestions", [])]
        return any(link["title"] == self.wording.text for link in links)

    def _reset_checks(self, session: Session) -> None:
        kept = CheckEvidence.answer, CheckEvidence.passing_answer, CheckEvidence.content_changes
        is_named = col(Check.expected_document) == self.wording.text
        touched = select(Check).outerjoin(CheckEvidence)
        touched = touched.where(Check.project_id == self.wording.project_id)
        touched = touched.where(
            self._naming_document(*kept) | is_named | self._quoting(Check.problems)
        )
        for check in session.exec(touched).all():
            if check.expected_document == self.wording.text:
                check.expected_document = self.wording.document_id
            definitions.forget_run(session, check)
            definitions.delete_copies(session, check)

    def _delete_deliveries(self, session: Session) -> None:
        row = WebhookDelivery
        its_own = select(Webhook.id).where(Webhook.project_id == self.wording.project_id)
        about = self._naming_document(row.payload) | col(row.event_type).startswith("check.")
        quoting = col(row.webhook_id).in_(its_own) & about & self._quoting(row.payload)
        session.exec(delete(row).where(quoting))

    def _redacted(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {k: self._redacted(one) if k in _PROSE else one for k, one in value.items()}
        if isinstance(value, list):
            return list(map(self._redacted, value))
        return self._pattern.sub(lambda _: self.replacement, value)

    def _naming_document(self, *columns: Any) -> ColumnElement[bool]:
        return or_(*(_contains(column, self.wording.document_id) for column in columns))

    def _quoting(self, column: Any) -> ColumnElement[bool]:
        return or_(*(_contains(column, form) for form in self._forms))

    @cached_property
    def _forms(self) -> list[str]:
        """The wording as typed and as plain text, each also escaped. Longest first."""
        plain = {self.wording.text, inline_text(self.wording.text) or self.wording.text}
        return sorted({*plain, *map(escape_inline, plain)}, key=len, reverse=True)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, self._forms))})(?!\w)")


def _contains(json_column: Any, text: str) -> ColumnElement[bool]:
    return cast(json_column, Text).contains(json.dumps(text)[1:-1], autoescape=True)
