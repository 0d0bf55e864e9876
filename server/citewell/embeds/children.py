"""Stores results as the children of an embed."""

from collections.abc import Sequence

from sqlmodel import Session

from citewell.embeds.owned import OwnedEmbed, new_embed_id, stamp_in
from citewell.embeds.results import Result
from citewell.embeds.vault import PlainEmbed, Vault
from citewell.store.tables import Embed, EmbedAuthor, EmbedStatus

_INHERITED = {"hashed_chat_id", "hashed_message_id", "hashed_task_id", "hashed_user_id"}


def add_children(
    session: Session, vault: Vault, parent: OwnedEmbed, results: Sequence[Result], dedup_key: bytes
) -> dict[str, Result]:
    """Stores the results and their own children. Returns the results by embed id."""
    children = {result.id or new_embed_id(): result for result in results}
    rows = [
        Embed(
            id=embed_id,
            parent_id=parent.embed.id,
            root_id=parent.embed.root_id or parent.embed.id,
            status=EmbedStatus.FINISHED,
            card_count=1,
            created_at=stamp_in(parent.conversation),
            **parent.embed.model_dump(include=_INHERITED),
        )
        for embed_id in children
    ]
    session.add_all(rows)
    session.flush()
    for row, result in zip(rows, children.values(), strict=True):
        owned = OwnedEmbed(row, parent.conversation)
        author = EmbedAuthor.VISITOR if result.is_by_visitor else EmbedAuthor.ASSISTANT
        vault.add_version(session, owned, PlainEmbed.of(result), author, dedup_key, result.file)
        if result.children:
            add_children(session, vault, owned, result.children, dedup_key)
    parent.embed.embed_ids = [*parent.embed.embed_ids, *children]
    return children
