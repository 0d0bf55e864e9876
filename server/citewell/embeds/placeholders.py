"""An embed that is processing, and the three ways in which it ends."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from sqlmodel import Session, col, select

from citewell.accounts.projects import ProjectSettings
from citewell.embeds import formats, ledger, quota
from citewell.embeds.children import add_children
from citewell.embeds.owned import OwnedEmbed, new_embed_id
from citewell.embeds.results import EmbedType, Result, SkillCall
from citewell.embeds.vault import Opened, Vault
from citewell.ids import new_id
from citewell.jobs.job import Job
from citewell.store.database import Database
from citewell.store.tables import (
    Conversation,
    Embed,
    EmbedAuthor,
    EmbedStatus,
    Message,
    StorageUse,
    now,
)

TIME_LIMIT_SECONDS = 20
# Past this, its server is taken for lost.
_DEADLINE = timedelta(seconds=TIME_LIMIT_SECONDS + 10)
_TITLE_LENGTH = 200
_WITH_PICTURES = EmbedType.IMAGE, EmbedType.PDF, EmbedType.VIDEO


@dataclass(frozen=True)
class Task:
    """A skill call with its placeholder. Its arguments live in memory alone."""

    call: SkillCall
    project_id: str
    message_id: str
    embed_id: str
    dedup_key: bytes
    settings: ProjectSettings


def begin(
    session: Session,
    conversation: Conversation,
    reply: Message,
    call: SkillCall,
    dedup_key: bytes,
    settings: ProjectSettings,
) -> Task:
    embed = Embed(
        id=new_embed_id(),
        hashed_chat_id=conversation.hashed_id,
        hashed_message_id=formats.hashed(reply.id),
        hashed_task_id=formats.hashed(new_id("task")),
        hashed_user_id=conversation.visitor_hash,
        status=EmbedStatus.PROCESSING,
        deadline_at=now() + _DEADLINE,
    )
    OwnedEmbed(embed, conversation).note_change(session)
    session.add(embed)
    reply.embed_ids = [*reply.embed_ids, embed.id]
    return Task(call, conversation.project_id, reply.id, embed.id, dedup_key, settings)


def finish(
    session: Session, vault: Vault, parent: OwnedEmbed, task: Task, results: Sequence[Result]
) -> None:
    results = _within_quota(session, task, results)
    children = add_children(session, vault, parent, results, task.dedup_key)
    cards = [embed_id for embed_id, result in children.items() if result.is_card]
    summary = Opened.of(_summary(task.call, children, cards))
    vault.add_version(session, parent, summary, EmbedAuthor.ASSISTANT, task.dedup_key)
    parent.embed.card_count = len(cards)
    ledger.add(session, parent.conversation.id, task.message_id, cards, attached=False)
    end(session, parent, EmbedStatus.FINISHED)


def end(session: Session, owned: OwnedEmbed, status: EmbedStatus) -> None:
    """The first ending stands."""
    if owned.embed.status is EmbedStatus.PROCESSING:
        owned.embed.status, owned.embed.deadline_at = status, None
        owned.note_change(session)


def changes(session: Session, conversation: Conversation, after: int) -> tuple[list[Embed], bool]:
    """The embeds that have changed since then, and whether any is still processing."""
    its_own = select(Embed).where(Embed.hashed_chat_id == conversation.hashed_id)
    changed = its_own.where(Embed.change_number > max(after, 0)).order_by(col(Embed.change_number))
    waiting = session.exec(its_own.where(col(Embed.deadline_at).is_not(None))).first()
    return list(session.exec(changed)), waiting is not None


def deadline_job(database: Database) -> Job:
    """Ends the placeholders whose server was lost."""
    overdue = select(Embed, Conversation).join(Conversation)

    def due(session: Session) -> set[str]:
        rows = session.exec(overdue.where(col(Embed.deadline_at) < now()))
        return {conversation.project_id for _, conversation in rows}

    def step(project_id: str) -> None:
        with database.write(project_id) as session:
            its_own = col(Embed.deadline_at) < now(), Conversation.project_id == project_id
            for row in session.exec(overdue.where(*its_own)).all():
                end(session, OwnedEmbed(*row), EmbedStatus.ERROR)

    return Job("embed deadlines", due, step, poll_seconds=5)


def _within_quota(session: Session, task: Task, results: Sequence[Result]) -> Sequence[Result]:
    """Without room, the results come without their pictures."""
    if not (size := sum(len(result.file) for result in results)):
        return results
    if size <= quota.room(session, task.settings, task.project_id):
        session.add(StorageUse(project_id=task.project_id, embed_id=task.embed_id, size_bytes=size))
        return results
    return [replace(result, file=b"") for result in results if result.type is not EmbedType.IMAGE]


def _summary(call: SkillCall, children: dict[str, Result], cards: list[str]) -> Result:
    pictures = [one for one, it in children.items() if it.file and it.type in _WITH_PICTURES]
    preview = {"title": call.query[:_TITLE_LENGTH], "skill": call.skill}
    return Result(
        EmbedType.APP_SKILL_USE,
        {**preview, "cards": cards, "pictures": pictures},
        {"skill": call.skill, "query": call.query},
    )
