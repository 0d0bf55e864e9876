"""Finds the project or organisation whose write lock the current call must take."""

import asyncio
from contextvars import ContextVar
from typing import Any

from google.protobuf.message import Message as Request
from sqlmodel import select

from citewell.accounts.callers import Caller, KeyCaller
from citewell.store.database import Database
from citewell.store.tables import (
    Check,
    Conversation,
    CuratedAnswer,
    Document,
    Embed,
    Handoff,
    KnowledgeGap,
    Message,
    Project,
    ReviewItem,
    Share,
    Skill,
    Source,
    Tag,
    Webhook,
)

# The tables that lead from a project to what each field names.
_JOINS: dict[str, tuple[Any, ...]] = {
    "project_id": (),
    "check_id": (Check,),
    "conversation_id": (Conversation,),
    "curated_answer_id": (CuratedAnswer,),
    "document_id": (Document,),
    "embed_id": (Conversation, Embed),
    "gap_id": (KnowledgeGap,),
    "handoff_id": (Handoff,),
    "message_id": (Conversation, Message),
    "review_item_id": (ReviewItem,),
    "share_id": (Share,),
    "skill_id": (Skill,),
    "source_id": (Source,),
    "tag_id": (Tag,),
    "webhook_id": (Webhook,),
}

_subject: ContextVar[tuple[str, str]] = ContextVar("subject")


def note_subject(request: Request) -> None:
    """Remembers the request's first resource id. Later parts of an upload are not checked."""
    for field in _JOINS:
        if (named := getattr(request, field, "")) and not _subject.get(None):
            _subject.set((field, named))


async def owner_of_call(database: Database, caller: Caller) -> str:
    """Returns the call's project id, to lock as little as possible, or else the organisation's."""
    if isinstance(caller, KeyCaller):
        return caller.key.project_id

    def project_id(field: str, named: str) -> str | None:
        table: Any = Project
        reachable = select(Project.id).where(caller.reach())
        for table in _JOINS[field]:
            reachable = reachable.join(table)
        with database.read() as session:
            return session.exec(reachable.where(table.id == named)).first()

    subject = _subject.get(None)
    found = await asyncio.to_thread(project_id, *subject) if subject else None
    return found or caller.member.organization_id
