"""A visitor who has a key pair, as in the widget, and so can ask privately, upload and share."""

import json
import secrets
import uuid
from base64 import b64encode

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from citewell.embeds import formats
from tests.support.api import ok


def in_json(**values):
    return {name: b64encode(data).decode() for name, data in values.items()}


class SealingVisitor:
    def __init__(self, project):
        self._project, self._client = project, project.visitor()
        key = ec.generate_private_key(ec.SECP256R1()).public_key()
        self._point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self._headers = {"x-visitor-token": secrets.token_hex(16)}
        self.conversation_id = ""

    def ask(self, question, **fields):
        fields |= {"conversation_id": self.conversation_id, "headers": self._headers}
        events = dict(
            self._client.chat(question, **in_json(visitor_public_key=self._point), **fields)
        )
        self.conversation_id = events["conversation"]["conversation_id"]
        list(self._client.events("GET", self._path("embeds/watch"), self._headers))
        return events["conversation"]

    def upload(self, embed_type, file_name, media_type, data):
        embed_id, key = str(uuid.uuid4()), formats.new_key()
        place = formats.Place(self._project.id, formats.hashed(self.conversation_id), embed_id)
        preview = {"file_name": file_name, "media_type": media_type, "size_bytes": len(data)}
        encrypted = in_json(
            encrypted_type=formats.box(key, place.binding("type"), embed_type.encode()),
            encrypted_content=formats.box(key, place.binding("content"), b"title: A file"),
            encrypted_text_preview=formats.box(
                key, place.binding("preview"), json.dumps(preview).encode()
            ),
            encrypted_file=formats.box(key, place.binding("file"), data),
            seal=formats.seal(self._point, place.binding("data-key"), key),
            data_key=key,
        )
        encrypted["content_hash"] = formats.keyed_hash(key, data)
        self._post("embeds", embed_id=embed_id, encrypted=encrypted)
        return embed_id

    def share(self, record_id, **share):
        records = [{"record_id": record_id, "version": 1}]
        manifest = in_json(encrypted_manifest=secrets.token_bytes(100))  # The server cannot tell.
        return self._post("shares", share=share, records=records, **manifest)

    def _path(self, name):
        return f"/v1/visitor/conversations/{self.conversation_id}/{name}"

    def _post(self, name, **body):
        return ok(self._client.request("POST", self._path(name), self._headers, json=body))
