"""Loads a question's context: the history, the attachments, the drafts and the pictures.

Encrypted records come from the server's working copies, or are decrypted with keys that the client
sends. Text never comes from the client, so none of it can be forged.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial

from citewell.chat import history
from citewell.chat.history import History, Said
from citewell.conversations import sealing
from citewell.crypto.formats import RecordRef
from citewell.crypto.working_copies import WorkingCopies
from citewell.embeds import uploads
from citewell.embeds.editing.drafts import EDITABLE, EmbedDraft
from citewell.embeds.owned import OwnedEmbed, place_in
from citewell.embeds.parsed import ParsedEmbed, parse_embed
from citewell.embeds.pictures import ConversationPicture, picture_details
from citewell.embeds.results import EmbedType
from citewell.embeds.vault import PlainEmbed, Vault, open_file, open_version
from citewell.errors import KeysNeededError
from citewell.store.database import Database
from citewell.store.tables import Conversation, Embed, EmbedAuthor, EmbedFile, EmbedVersion, Message

MAX_DRAFTS = 4
MAX_DRAFT_CHARACTERS = 100_000

DataKeys = Mapping[tuple[str, int], bytes]
AtVersion = tuple[OwnedEmbed, EmbedVersion]


class MissingKeysError(KeysNeededError):
    def __init__(self, seals: Mapping[RecordRef, bytes]) -> None:
        super().__init__("Ask again with the data keys of the records that keys_needed names.")
        self.seals = seals


@dataclass(frozen=True)
class StoredDraft:
    embed: AtVersion
    children: Sequence[AtVersion]


@dataclass(frozen=True)
class ContextRows:
    """The context's rows, read in one transaction so that files can be parsed outside it."""

    conversation: Conversation | None
    exchanges: Sequence[tuple[Message, Message]]
    embeds: Sequence[AtVersion]
    drafts: Sequence[StoredDraft]
    files: Sequence[AtVersion]  # Those that may be pictures.


@dataclass(frozen=True)
class QuestionContext:
    history: History
    materials: Sequence[ParsedEmbed]
    drafts: Sequence[EmbedDraft]
    pictures: Sequence[ConversationPicture]


@dataclass(frozen=True)
class ContextLoader:
    database: Database
    vault: Vault
    copies: WorkingCopies

    def gather(self, stored: ContextRows, keys: DataKeys) -> QuestionContext:
        missing: dict[RecordRef, bytes] = {}
        said = self._messages(stored, keys, missing)
        materials = self._materials(stored, keys, missing)
        drafts = self._drafts(stored, keys, missing)
        pictures = list(filter(None, (self._picture(*one, keys, missing) for one in stored.files)))
        if missing:
            raise MissingKeysError(missing)
        if not stored.exchanges:
            return QuestionContext(History(), materials, drafts, pictures)
        with self.database.read() as session:
            return QuestionContext(
                history.compressed(session, stored.exchanges, said), materials, drafts, pictures
            )

    def _messages(
        self, stored: ContextRows, keys: DataKeys, missing: dict[RecordRef, bytes]
    ) -> dict[str, Said]:
        chat, messages = stored.conversation, [one for pair in stored.exchanges for one in pair]
        if chat is None or not chat.private:
            return {one.id: sealing.readable(one) for one in messages}
        places = {place_in(chat, message.id): message for message in messages}
        copies = self.copies.get(list(places))
        for place, message in places.items():
            if key := keys.get((place.record_id, place.version)):
                copies[place] = sealing.open_message(chat, message, key)
                self._save_copy(place, copies[place], Message)
            elif place not in copies:
                missing[place] = message.seal
        return {place.record_id: copy for place, copy in copies.items()}

    def _materials(
        self, stored: ContextRows, keys: DataKeys, missing: dict[RecordRef, bytes]
    ) -> list[ParsedEmbed]:
        places = [owned.place(version.version) for owned, version in stored.embeds]
        copies = self.copies.get(places)
        materials = []
        for place, (owned, version) in zip(places, stored.embeds, strict=True):
            key = keys.get((place.record_id, place.version)) or self.vault.data_key(owned, version)
            if place in copies:
                materials.append(ParsedEmbed.restored(copies[place]))
            elif key:
                materials.append(self._read(owned, version, key))
                self._save_copy(place, asdict(materials[-1]), Embed)
            elif version.seal:  # Without one, nobody can open it any more.
                missing[place] = version.seal
        return materials

    def _drafts(
        self, stored: ContextRows, keys: DataKeys, missing: dict[RecordRef, bytes]
    ) -> list[EmbedDraft]:
        """Decrypts the drafts that fit the limit. None is truncated, since a diff must match."""
        drafts, room = [], MAX_DRAFT_CHARACTERS
        for one in stored.drafts:
            draft = self._draft(*one.embed, keys, missing)
            if draft and draft.opened.type != EmbedType.APPLICATION:
                files = []
            else:  # While it is encrypted, its children's keys are requested with its own.
                files = [self._draft(*child, keys, missing) for child in one.children]
            if draft and draft.opened.type in (*EDITABLE, EmbedType.APPLICATION):
                draft = replace(draft, files=list(filter(None, files)))
                parts = draft, *draft.listed_files().values()
                if (size := sum(len(part.opened.content) for part in parts)) <= room:
                    drafts.append(draft)
                    room -= size
        return drafts[:MAX_DRAFTS]

    def _draft(
        self,
        owned: OwnedEmbed,
        version: EmbedVersion,
        keys: DataKeys,
        missing: dict[RecordRef, bytes],
    ) -> EmbedDraft | None:
        place = owned.place(version.version)
        # The suffix keeps this apart from the same embed's working copy as an attachment.
        text_place = replace(place, record_id=f"{place.record_id}/text")
        if key := self.vault.data_key(owned, version):
            opened = open_version(owned, version, key)
        elif key := keys.get((place.record_id, place.version), b""):
            opened = open_version(owned, version, key)
            self._save_copy(place, asdict(opened), Embed, text_place)
        elif copy := self.copies.get([text_place]).get(text_place):
            opened = PlainEmbed(**copy)
        else:
            if version.seal:
                missing[place] = version.seal
            return None
        return EmbedDraft(owned.embed.id, version.version, opened)

    def _picture(
        self,
        owned: OwnedEmbed,
        version: EmbedVersion,
        keys: DataKeys,
        missing: dict[RecordRef, bytes],
    ) -> ConversationPicture | None:
        place = owned.place(version.version)
        # A picture is too large to copy, so its working copy is the data key that opens only it.
        key_place = replace(place, record_id=f"{place.record_id}/picture")
        if key := self.vault.data_key(owned, version):
            details = picture_details(open_version(owned, version, key))
        elif key := keys.get((place.record_id, place.version), b""):
            details = picture_details(open_version(owned, version, key))
            kept = {"details": details, "key": key.hex() if details else ""}
            self._save_copy(place, kept, Embed, key_place)
        elif copy := self.copies.get([key_place]).get(key_place):
            details, key = copy["details"], bytes.fromhex(copy["key"])
        else:
            if version.seal:
                missing[place] = version.seal
            return None
        if not details:
            return None
        is_upload, read = version.author is EmbedAuthor.VISITOR, partial(self._file, owned, key)
        return ConversationPicture(owned.embed.id, is_upload=is_upload, read=read, **details)

    def _file(self, owned: OwnedEmbed, key: bytes) -> bytes:
        with self.database.read() as session:
            file = session.get(EmbedFile, owned.embed.id)
        return open_file(owned, file.ciphertext, key) if file else b""

    def _save_copy(
        self,
        place: RecordRef,
        copy: Said,
        table: type[Message | Embed],
        at: RecordRef | None = None,
    ) -> None:
        """Saves a working copy, then drops it if its record has been deleted."""
        # The check comes second, since a deletion clears the copies only after it has committed.
        self.copies.put(at or place, copy)
        with self.database.read() as session:
            if session.get(table, place.record_id) is None:
                self.copies.forget_chat(place.project_id, place.hashed_chat_id)

    def _read(self, owned: OwnedEmbed, version: EmbedVersion, key: bytes) -> ParsedEmbed:
        opened = open_version(owned, version, key)
        file = self._file(owned, key) if uploads.is_upload(owned.embed) else b""
        return parse_embed(owned.embed.id, opened, file)
