"""Validates and stores a question. Every rejection happens here, before the stream begins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from sqlmodel import Session, col, select

from citewell.accounts.callers import find_project, is_manager
from citewell.accounts.caps import Caps
from citewell.accounts.fair_share import FairShare
from citewell.accounts.projects import Projects, ProjectSettings
from citewell.answer.questions import checked_question, count_question, question_for
from citewell.answer.values import Exchange
from citewell.chat import history
from citewell.chat.context import MAX_DRAFTS, AtVersion, ContextLoader, ContextRows, StoredDraft
from citewell.conversations import lookup, sealing
from citewell.conversations.visitors import NoPrivacyTerms, PrivacyTerms, Visitor, check_terms
from citewell.crypto import formats
from citewell.embeds import uploads
from citewell.embeds.editing import drafts, ledger
from citewell.embeds.owned import OwnedEmbed, find_embeds, latest_versions
from citewell.errors import FailedPreconditionError, NotFoundError, TooLargeError
from citewell.models.base import ChatTurn
from citewell.skills.toolbox import OfferedTool, Toolbox
from citewell.store.database import Database
from citewell.store.tables import Conversation, LedgerEntry, Message, Outcome, Project, Role

MAX_ATTACHMENTS = 10
MAX_RESULT_FILES = 10  # How many of the latest results with a file are searched for pictures.
MAX_RECORD_KEYS = 120


class RecordKey(Protocol):
    record_id: str
    version: int
    data_key: bytes


class ChatInput(PrivacyTerms, Protocol):
    project_id: str
    conversation_id: str
    message: str
    include_embeds: bool

    @property
    def tag_ids(self) -> Sequence[str]: ...

    @property
    def embed_ids(self) -> Sequence[str]: ...

    @property
    def record_keys(self) -> Sequence[RecordKey]: ...


@dataclass(frozen=True)
class Admission:
    database: Database
    projects: Projects
    context_loader: ContextLoader
    toolbox: Toolbox

    def admit(self, owner_id: str, visitor: Visitor, request: ChatInput) -> Exchange:
        text = checked_question("message", request.message)
        if len(request.embed_ids) > MAX_ATTACHMENTS:
            raise TooLargeError(f"A question may bring up to {MAX_ATTACHMENTS} embed_ids.")
        if len(request.record_keys) > MAX_RECORD_KEYS:
            raise TooLargeError(f"A question may bring up to {MAX_RECORD_KEYS} record_keys.")
        keys = {(key.record_id, key.version): key.data_key for key in request.record_keys}
        recalled = self.context_loader.gather(self._stored(visitor, request, text), keys)
        for material in recalled.materials:
            if material.embed_id in request.embed_ids:  # A bad older one must not end the chat.
                material.check()

        with self.database.write(owner_id) as session:
            project = find_project(session, visitor.caller, request.project_id)
            question = question_for(
                session,
                self.projects,
                project,
                text,
                recalled.history.turns,
                request.tag_ids,
                visitor.fair_share,
            )
            chat = _continued(session, visitor, project, request) or visitor.begin(
                session, project, question.settings, request
            )
            attached = _attached(session, visitor, project, request, is_private=chat.private)
            if not is_manager(visitor.caller):
                count_question(session, question)
            tools: dict[str, OfferedTool] = {}
            if not question.reached_cap:
                tools = self._tools(session, project, question.settings, visitor.fair_share)
            asked, reply = self._add_messages(session, chat, text, attached)
        question = replace(
            question,
            earlier_questions=recalled.history.earlier_questions,
            materials=recalled.materials,
            attached_ids=asked.embed_ids,
            is_private=chat.private,
            tools=tools,
            drafts=recalled.drafts if tools else (),
            pictures=recalled.pictures if tools else (),
        )
        has_embeds = request.include_embeds or bool(chat.public_key)
        return Exchange(question, chat, asked.id, reply.id, visitor.dedup_key, has_embeds)

    def admit_relayed(
        self, visitor: Visitor, project_id: str, text: str, turns: Sequence[ChatTurn]
    ) -> Exchange:
        """Admits a question from a client that keeps its own history and shows no embeds."""
        # No skills are offered, since such a client could not confirm a write.
        with self.database.write(project_id) as session:
            project = find_project(session, visitor.caller, project_id)
            question = question_for(
                session, self.projects, project, text, turns, (), visitor.fair_share
            )
            if question.settings.privacy_mode == "private":
                raise FailedPreconditionError(
                    "The project is private, and this protocol has no visitor's key to encrypt to."
                )
            count_question(session, question)
            chat = visitor.begin(session, project, question.settings, NoPrivacyTerms())
            asked, reply = self._add_messages(session, chat, text, ())
        return Exchange(question, chat, asked.id, reply.id, visitor.dedup_key, has_embeds=False)

    def _stored(self, visitor: Visitor, request: ChatInput, text: str) -> ContextRows:
        if not request.conversation_id and not request.embed_ids:
            return ContextRows(None, [], [], [], [])
        with self.database.read() as session:
            project = find_project(session, visitor.caller, request.project_id)
            chat = _continued(session, visitor, project, request)
            settings = self.projects.settings_of(project)
            is_private = chat.private if chat else settings.privacy_mode == "private"
            embeds = _attached(session, visitor, project, request, is_private=is_private)
            if chat:
                earlier = ledger.named_or_attached(session, chat.id, text)
                embeds = find_embeds(session, [*request.embed_ids, *earlier])[:MAX_ATTACHMENTS]
            versions = [(owned, it) for owned in embeds if (it := owned.latest(session))]
            tools = self._tools(session, project, settings, visitor.fair_share)
            may_edit = any(offered.tool.uses_drafts for offered in tools.values())
            editable = _editable(session, chat, embeds) if may_edit else []
            uses_pictures = any(offered.tool.uses_pictures for offered in tools.values())
            files = _with_files(session, chat, embeds) if uses_pictures else []
            exchanges = history.answered(session, chat) if chat else []
            return ContextRows(chat, exchanges, versions, editable, files)

    def _tools(
        self, session: Session, project: Project, settings: ProjectSettings, fair_share: FairShare
    ) -> dict[str, OfferedTool]:
        if Caps(project.id, settings, fair_share).reached(session, "skill_call"):
            return {}
        return self.toolbox.tools(session, project.id, settings)

    def _add_messages(
        self, session: Session, chat: Conversation, text: str, attached: Sequence[OwnedEmbed]
    ) -> tuple[Message, Message]:
        if not chat.title and not chat.title_seal:
            sealing.write_title(chat, text)
        chat.question_count += 1
        embed_ids = [owned.embed.id for owned in attached]
        asked = Message(conversation_id=chat.id, role=Role.USER, embed_ids=embed_ids)
        sealing.write_message(session, self.context_loader.copies, chat, asked, {"text": text})
        # The reply starts as interrupted, so that it is correct after a crash.
        reply = Message(conversation_id=chat.id, role=Role.ASSISTANT, outcome=Outcome.INTERRUPTED)
        session.add_all([asked, reply])
        if attached:
            _tie_uploads(session, asked, attached)
            ledger.add(session, chat.id, asked.id, embed_ids, attached=True)
        return asked, reply


def _continued(
    session: Session, visitor: Visitor, project: Project, request: ChatInput
) -> Conversation | None:
    if not request.conversation_id:
        return None
    conversation = visitor.find(session, request.conversation_id, project.id)
    check_terms(conversation, request)
    lookup.check_room(conversation)
    return conversation


def _attached(
    session: Session, visitor: Visitor, project: Project, request: ChatInput, *, is_private: bool
) -> list[OwnedEmbed]:
    found = visitor.embeds(session, request.embed_ids) if request.embed_ids else []
    own = [one for one in found if one.conversation.project_id == project.id]
    if len(own) < len(set(request.embed_ids)):
        raise NotFoundError("embed_ids names an embed that is gone, or is not this visitor's.")
    if not all(one.embed.latest_version for one in own):
        raise FailedPreconditionError("embed_ids names an embed that has no content.")
    if any(one.conversation.private != is_private for one in own):
        raise FailedPreconditionError(
            "An embed cannot pass between a private conversation and one that the owner can read."
        )
    return own


def _editable(
    session: Session, chat: Conversation | None, in_play: Sequence[OwnedEmbed]
) -> list[StoredDraft]:
    """Loads the embeds that may be drafts. Their types are unknown until they are decrypted."""
    written = ledger.drafted(session, chat.id)[:MAX_DRAFTS] if chat else []
    candidates = find_embeds(session, [*(owned.embed.id for owned in in_play), *written])
    stored: list[StoredDraft] = []
    room = drafts.MAX_FILES
    for owned, version in latest_versions(session, candidates):
        if version and not version.file_size_bytes and len(owned.embed.embed_ids) <= room:
            children = latest_versions(session, find_embeds(session, owned.embed.embed_ids))
            stored.append(StoredDraft((owned, version), [(o, v) for o, v in children if v]))
            room -= len(children)
    return stored


def _with_files(
    session: Session, chat: Conversation | None, in_play: Sequence[OwnedEmbed]
) -> list[AtVersion]:
    """Loads the embeds that may be pictures: the attachments and the latest results with a file."""
    results = ledger.with_files(session, chat.id, MAX_RESULT_FILES) if chat else []
    candidates = find_embeds(session, [*(owned.embed.id for owned in in_play), *results])
    latest = latest_versions(session, candidates)
    return [(owned, version) for owned, version in latest if version and version.file_size_bytes]


def _tie_uploads(session: Session, asked: Message, attached: Sequence[OwnedEmbed]) -> None:
    """Links each upload to the question that brought it, or unlinks it on a second use."""
    entries = select(LedgerEntry.embed_id).where(col(LedgerEntry.embed_id).in_(asked.embed_ids))
    used = set(session.exec(entries))
    for owned in attached:
        if uploads.is_upload(owned.embed) and owned.conversation.id == asked.conversation_id:
            is_first = owned.embed.id not in used
            owned.embed.hashed_message_id = formats.hashed(asked.id) if is_first else ""
