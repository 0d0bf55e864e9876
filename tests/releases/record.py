"""Records what this version stores, for the tests of every later one. See `make record-release`."""

import json
import shutil
import subprocess
from datetime import UTC, datetime
from importlib.metadata import version

import pytest

from tests.releases import contents, replies
from tests.releases.recording import FOLDER, PUBLIC_URL
from tests.support.api import ok
from tests.support.components import JWT_SECRET

# A linked account needs an identity provider, and the others are emptied within hours.
MAY_BE_EMPTY = {
    "linked_account",
    "receipt",
    "event",
    "cached_answer",
    "hidden_chunk",
    "model_failure",
    "discarded_file",
    "follow_up",
}

# For each collection of a project, what there is to read of an item.
COLLECTIONS = {
    "api-keys": [],
    "checks": ["checks/{id}"],
    "curated-answers": ["curated-answers/{id}"],
    "documents": ["documents/{id}", "documents/{id}/file"],
    "handoffs": ["handoffs/{id}"],
    "knowledge-gaps": ["knowledge-gaps/{id}"],
    "shares": [],
    "skills": ["skills/{id}"],
    "sources": ["sources/{id}", "sources/{id}/runs", "sources/{id}/runs/latest/entries"],
    "tags": ["tags/{id}"],
    "webhooks": ["webhooks/{id}"],
}


def paths_of(owner):
    def listed(path):
        return ok(owner.get(path))["items"]

    yield from ("/v1/projects", "/v1/members", "/v1/model-providers/anthropic")
    yield "/v1/audit-log?page_size=200"
    today = datetime.now(UTC).date()
    for project in listed("/v1/projects"):
        path = f"/v1/projects/{project['id']}"
        yield from (path, f"{path}/widget-config")
        yield f"{path}/analytics?start_date={today}&end_date={today}"
        if avatar := ok(owner.get(f"{path}/widget-config"))["avatar_url"]:
            yield avatar.removeprefix(PUBLIC_URL)
        if owner.get(f"{path}/identity-secret").is_success:
            yield f"{path}/identity-secret"
        for name, below in COLLECTIONS.items():
            yield f"{path}/{name}"
            for item in listed(f"{path}/{name}"):
                yield from (f"/v1/{one.format(id=item['id'])}" for one in below)
        yield (conversations := f"/v1/conversations?project_id={project['id']}")
        for conversation in listed(conversations):
            yield from _paths_of_conversation(owner, conversation["id"])


def _paths_of_conversation(owner, conversation_id):
    yield (path := f"/v1/conversations/{conversation_id}")
    for message in ok(owner.get(path))["messages"]:
        if owner.get(trace := f"/v1/messages/{message['id']}/trace").is_success:
            yield trace


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_record(
    store, start_server, components, with_fake_vendors, vendor, receiver, site, mail_server
):
    target = FOLDER / version("citewell") / store
    assert not target.with_suffix(".zip").exists(), "What a release has recorded stays as it is."
    settings = {"CITEWELL_PUBLIC_URL": PUBLIC_URL}
    if store == "postgres":
        database = components.postgres.new_database()
        settings |= {"CITEWELL_DATABASE_URL": database, "CITEWELL_JWT_SECRET": JWT_SECRET}
    server = start_server(**with_fake_vendors, **settings)
    filled = contents.fill(server, vendor, receiver, site, mail_server)
    chats = [[replies.keys_of(chat), replies.decrypted(chat)] for chat in filled.chats]
    recording = {
        "emails": [filled.owner.email, filled.editor.email],
        "handles": filled.handles,
        "chats": chats,
        "replies": {path: replies.read(filled.owner, path) for path in paths_of(filled.owner)},
    }
    (folder := server.folder / "recording").mkdir()
    (folder / "recording.json").write_text(json.dumps(recording, indent=1))
    assert server.stop() == 0
    assert "Traceback" not in server.output, server.output
    if store == "sqlite":
        assert {name for name, rows in server.tables().items() if not rows} <= MAY_BE_EMPTY
        assert server.run("backup", folder / "backup.zip").returncode == 0
    else:
        dump = components.postgres.programs / "pg_dump", "--no-owner", "--file", folder / "dump.sql"
        subprocess.run([*dump, database], check=True)
    shutil.copytree(server.data_dir, folder / "data")
    shutil.make_archive(str(target), "zip", folder)
