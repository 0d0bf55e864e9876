"""Stores a skill call's output: its results as child embeds, and its edits as new versions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlmodel import Session

from citewell.crypto import padding
from citewell.embeds.children import add_children
from citewell.embeds.editing import ledger
from citewell.embeds.editing.drafts import MAX_FILES, Edit, EmbedDraft
from citewell.embeds.editing.revisions import MAX_VERSIONS
from citewell.embeds.owned import OwnedEmbed, find_embeds, new_embed_id
from citewell.embeds.quota import Quota, charged
from citewell.embeds.results import EmbedType, Result, with_descendants
from citewell.embeds.vault import PlainEmbed, Vault
from citewell.skills.calls import placeholders
from citewell.skills.calls.placeholders import SkillTask
from citewell.skills.protocol import Output, SkillError
from citewell.store.tables import Conversation, EmbedAuthor, EmbedStatus, StorageUse

LEAST_CHILDREN = 3  # Of a call in private mode.

_WITH_PICTURES = EmbedType.IMAGE, EmbedType.PDF, EmbedType.VIDEO, EmbedType.WEBSITE
_NOTHING_BUT_A_FILE = EmbedType.IMAGE, EmbedType.AUDIO, EmbedType.FILE


def identified(output: Output) -> Output:
    """Gives each result an embed id, so that it can be referred to without being read back."""
    edits = [replace(edit, new_children=_identified(edit.new_children)) for edit in output.edits]
    return replace(output, results=_identified(output.results), edits=edits)


def store(
    session: Session, vault: Vault, parent: OwnedEmbed, task: SkillTask, output: Output
) -> None:
    """Stores a call's output and ends the call. After a `SkillError`, the caller must roll back."""
    call, chat = task.call, parent.conversation
    for edit in output.edits:
        _apply(session, vault, edit, task.dedup_key)
    results = _within_quota(session, chat, task, output)
    # A draft needs no padding, because it is always exactly one result or one edit.
    is_padded = chat.private and not call.makes_drafts
    blanks = _blanks_beside(len(results)) if is_padded else []
    children = add_children(session, vault, parent, [*results, *blanks], task.dedup_key)
    cards = [embed_id for embed_id, result in children.items() if result.is_card]
    cards += [owned.embed.id for owned in find_embeds(session, output.shows)]
    pictures = [one for one, it in children.items() if it.file and it.type in _WITH_PICTURES]
    optional = {"external": output.is_external, "blanks": [blank.id for blank in blanks]}
    given = {name: value for name, value in optional.items() if value}
    summary = call.summary(cards=cards, pictures=pictures, **given)
    vault.add_version(session, parent, summary, EmbedAuthor.ASSISTANT, task.dedup_key)
    parent.embed.card_count = max(0 if is_padded else len(cards), int(call.is_chosen))
    listed = list(children) if is_padded else cards
    ledger.add(session, chat.id, task.message_id, listed, attached=False, drafted=call.makes_drafts)
    placeholders.end(session, parent, EmbedStatus.FINISHED)


def drafts_after(drafts: Iterable[EmbedDraft], output: Output) -> list[EmbedDraft]:
    """Returns the drafts with an output's edits applied and its new drafts, which must have ids."""
    edits = {edit.draft.embed_id: edit for edit in output.edits}

    def edited(draft: EmbedDraft) -> EmbedDraft:
        files = list(map(edited, draft.files))
        if (edit := edits.get(draft.embed_id)) is None:
            return replace(draft, files=files)
        files += map(_as_draft, edit.new_children)
        return EmbedDraft(draft.embed_id, draft.version + 1, edit.opened, files)

    return [*map(edited, drafts), *(_as_draft(one) for one in output.results if one.is_card)]


def _blanks_beside(count: int) -> list[Result]:
    """Pads `count` results to 3, 6, 12 and so on, so that private mode hides their number."""
    missing = padding.size_for(count, LEAST_CHILDREN) - count
    return [Result(EmbedType.BLANK, {}, "", id=new_embed_id()) for _ in range(missing)]


def _as_draft(result: Result) -> EmbedDraft:
    return EmbedDraft(result.id, 1, PlainEmbed.of(result), list(map(_as_draft, result.children)))


def _identified(results: Sequence[Result]) -> list[Result]:
    return [
        replace(result, id=result.id or new_embed_id(), children=_identified(result.children))
        for result in results
    ]


def _apply(session: Session, vault: Vault, edit: Edit, dedup_key: bytes) -> None:
    owned = next(iter(find_embeds(session, [edit.draft.embed_id])), None)
    if owned is None or owned.embed.latest_version != edit.draft.version:
        raise SkillError("It was changed or deleted meanwhile, so this change was not made.")
    if owned.embed.latest_version >= MAX_VERSIONS:
        raise SkillError(f"An embed has at most {MAX_VERSIONS} versions.")
    if edit.new_children:
        if len(owned.embed.embed_ids) + len(edit.new_children) > MAX_FILES:
            raise SkillError(f"It may have had up to {MAX_FILES} files, removed ones included.")
        add_children(session, vault, owned, edit.new_children, dedup_key)
    vault.add_version(session, owned, edit.opened, EmbedAuthor.ASSISTANT, dedup_key)
    owned.note_change(session)


def _within_quota(
    session: Session, chat: Conversation, task: SkillTask, output: Output
) -> Sequence[Result]:
    """Charges the output to the storage quota, and returns the results to store.

    If there is no room, their files are dropped. A call that exists to make a file or an edit fails
    instead, unless it is a write, which has already taken effect.
    """
    results = output.results
    added = [child for edit in output.edits for child in edit.new_children]
    size = sum(len(result.file) for result in with_descendants([*results, *added]))
    size += sum(len(edit.opened.content) for edit in output.edits)
    if not size:
        return results
    size = charged(chat, size)
    quota = Quota(task.settings, task.fair_share)
    # Files that an edit adds outlast its call, so their charge must too.
    holders = (edit.draft.embed_id for edit in output.edits if edit.new_children)
    holder_id = next(holders, task.call.embed_id)
    use = StorageUse(project_id=task.project_id, embed_id=holder_id, size_bytes=size)
    if not task.call.is_chosen:
        return results if quota.take_for_copies(session, use) else _without_files(results)
    if size <= quota.room(session, task.project_id):
        quota.take(session, use, overhead=0)
        return results
    kept = _without_files(results)
    is_useless = output.edits or len([*with_descendants(kept)]) < len([*with_descendants(results)])
    if is_useless and not task.call.is_write:
        raise SkillError("There is no room for the result.", "The storage for visitors is full.")
    return kept


def _without_files(results: Sequence[Result]) -> list[Result]:
    return [
        replace(result, file=b"", children=_without_files(result.children))
        for result in results
        if not (result.file and result.type in _NOTHING_BUT_A_FILE)
    ]
