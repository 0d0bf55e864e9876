"""Gathers what a question builds on: the history, and the embeds that it may be answered from.

What the server cannot read comes from its working copies, or else is opened with keys that the
client sends. Text never comes from the client, so none of it can be forged.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from sqlmodel import Session

from citewell.answer import history, sealing
from citewell.answer.history import History, Said
from citewell.embeds import uploads
from citewell.embeds.formats import Place
from citewell.embeds.material import Material, material_of
from citewell.embeds.owned import OwnedEmbed, place_in
from citewell.embeds.vault import Vault, open_file, open_version
from citewell.embeds.working_copies import WorkingCopies
from citewell.errors import KeysNeededError
from citewell.store.database import Database
from citewell.store.tables import Conversation, Embed, EmbedFile, EmbedVersion, Message

DataKeys = Mapping[tuple[str, int], bytes]


class MissingKeysError(KeysNeededError):
    def __init__(self, seals: Mapping[Place, bytes]) -> None:
        super().__init__("Ask again with the data keys of the records that keys_needed names.")
        self.seals = seals


@dataclass(frozen=True)
class Stored:
    """The rows, read in one transaction so that files can be parsed outside it."""

    conversation: Conversation | None
    exchanges: Sequence[tuple[Message, Message]]
    embeds: Sequence[tuple[OwnedEmbed, EmbedVersion]]


@dataclass(frozen=True)
class Recall:
    database: Database
    vault: Vault
    copies: WorkingCopies

    def gather(self, stored: Stored, keys: DataKeys) -> tuple[History, list[Material]]:
        missing: dict[Place, bytes] = {}
        said = self._said(stored, keys, missing)
        materials = self._materials(stored, keys, missing)
        if missing:
            raise MissingKeysError(missing)
        if not stored.exchanges:
            return History(), materials
        with self.database.read() as session:
            return history.compressed(session, stored.exchanges, said), materials

    def _said(self, stored: Stored, keys: DataKeys, missing: dict[Place, bytes]) -> dict[str, Said]:
        chat, messages = stored.conversation, [one for pair in stored.exchanges for one in pair]
        if chat is None or not chat.private:
            return {one.id: {"text": one.text, "citations": one.citations} for one in messages}
        places = {place_in(chat, message.id): message for message in messages}
        copies = self.copies.get(list(places))
        for place, message in places.items():
            if key := keys.get((place.record_id, place.version)):
                copies[place] = sealing.open_message(chat, message, key)
                self._keep(place, copies[place], Message)
            elif place not in copies:
                missing[place] = message.seal
        return {place.record_id: copy for place, copy in copies.items()}

    def _materials(
        self, stored: Stored, keys: DataKeys, missing: dict[Place, bytes]
    ) -> list[Material]:
        places = [owned.place(version.version) for owned, version in stored.embeds]
        copies = self.copies.get(places)
        materials = []
        for place, (owned, version) in zip(places, stored.embeds, strict=True):
            key = keys.get((place.record_id, place.version)) or self.vault.data_key(owned, version)
            if place in copies:
                materials.append(Material.restored(copies[place]))
            elif key:
                materials.append(self._read(owned, version, key))
                self._keep(place, asdict(materials[-1]), Embed)
            elif version.seal:  # Without one, nobody can open it any more.
                missing[place] = version.seal
        return materials

    def _keep(self, place: Place, copy: Said, table: type[Message | Embed]) -> None:
        """Checked afterwards, since a deletion clears the copies only once it has committed."""
        self.copies.put(place, copy)
        with self.database.read() as session:
            if session.get(table, place.record_id) is None:
                self.copies.forget_chat(place.project_id, place.hashed_chat_id)

    def _read(self, owned: OwnedEmbed, version: EmbedVersion, key: bytes) -> Material:
        opened = open_version(owned, version, key)
        with self.database.read() as session:
            file = _uploaded_file(session, owned)
        return material_of(owned.embed.id, opened, file and open_file(owned, file, key))


def _uploaded_file(session: Session, owned: OwnedEmbed) -> bytes:
    file = session.get(EmbedFile, owned.embed.id) if uploads.is_upload(owned.embed) else None
    return file.ciphertext if file else b""
