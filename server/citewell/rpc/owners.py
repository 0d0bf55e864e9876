"""Whose rows the call in hand may write, and so whose lock it takes."""

import asyncio
from contextvars import ContextVar

from google.protobuf.message import Message
from sqlmodel import select

from citewell.accounts.callers import Caller, KeyCaller
from citewell.store.database import Database
from citewell.store.tables import (
    Conversation,
    Document,
    KnowledgeGap,
    Project,
    Source,
    Tag,
    Webhook,
)

_TABLES: dict[str, type[Project | Conversation | Document | KnowledgeGap | Source | Tag | Webhook]]
_TABLES = {
    "project_id": Project,
    "conversation_id": Conversation,
    "document_id": Document,
    "gap_id": KnowledgeGap,
    "source_id": Source,
    "tag_id": Tag,
    "webhook_id": Webhook,
}

_subject: ContextVar[tuple[str, str]] = ContextVar("subject")


def note_subject(request: Message) -> None:
    """The first id counts, since the later parts of an upload are not checked."""
    for field in _TABLES:
        if (named := getattr(request, field, "")) and not _subject.get(None):
            _subject.set((field, named))


async def owner_of_call(database: Database, caller: Caller) -> str:
    """A project where there is one, so that a member's long write holds up no other."""
    if isinstance(caller, KeyCaller):
        return caller.key.project_id

    def project_id(field: str, named: str) -> str | None:
        table, reachable = _TABLES[field], select(Project.id).where(caller.reach())
        with database.read() as session:
            joined = reachable if table is Project else reachable.join(table)
            return session.exec(joined.where(table.id == named)).first()

    subject = _subject.get(None)
    found = await asyncio.to_thread(project_id, *subject) if subject else None
    return found or caller.member.organization_id
