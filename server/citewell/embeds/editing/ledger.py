"""The list of embeds that a conversation can refer to. It holds only ids, and outlasts history."""

from collections.abc import Iterable

from sqlmodel import Session, col, delete, select

from citewell.store.tables import EmbedFile, LedgerEntry

MAX_ENTRIES = 200


def reference(embed_id: str) -> str:
    """Returns the short name that the model and visitor use, since a UUID would be miscopied."""
    return f"embed-{embed_id[:8]}"


def add(
    session: Session,
    conversation_id: str,
    message_id: str,
    embed_ids: Iterable[str],
    *,
    attached: bool,
    drafted: bool = False,
) -> None:
    """Adds entries. Over the limit, the oldest results are dropped before any attachment."""
    session.add_all(
        LedgerEntry(
            conversation_id=conversation_id,
            message_id=message_id,
            embed_id=one,
            attached=attached,
            drafted=drafted,
        )
        for one in embed_ids
    )
    keys = select(LedgerEntry.key).where(LedgerEntry.conversation_id == conversation_id)
    kept_first = keys.order_by(col(LedgerEntry.attached).desc(), col(LedgerEntry.key).desc())
    if surplus := session.exec(kept_first.offset(MAX_ENTRIES)).all():
        session.exec(delete(LedgerEntry).where(col(LedgerEntry.key).in_(surplus)))


def named_or_attached(session: Session, conversation_id: str, question: str) -> list[str]:
    """Returns the embeds that the question names, then the attached ones, newest first."""
    entries = select(LedgerEntry).where(LedgerEntry.conversation_id == conversation_id)
    newest = session.exec(entries.order_by(col(LedgerEntry.key).desc())).all()
    named = [entry.embed_id for entry in newest if reference(entry.embed_id) in question]
    return [*named, *(entry.embed_id for entry in newest if entry.attached)]


def with_files(session: Session, conversation_id: str, limit: int) -> list[str]:
    """Returns the results that have a file, newest first."""
    entries = select(LedgerEntry.embed_id).where(
        LedgerEntry.conversation_id == conversation_id,
        ~col(LedgerEntry.attached),
        col(LedgerEntry.embed_id) == EmbedFile.embed_id,
    )
    return list(session.exec(entries.order_by(col(LedgerEntry.key).desc()).limit(limit)))


def drafted(session: Session, conversation_id: str) -> list[str]:
    """Returns the embeds that the model has written or changed, newest first."""
    entries = select(LedgerEntry.embed_id).where(
        LedgerEntry.conversation_id == conversation_id, col(LedgerEntry.drafted)
    )
    return list(dict.fromkeys(session.exec(entries.order_by(col(LedgerEntry.key).desc()))))
