"""What a release stored, beside all that it could read of it at the time."""

import json
import shutil
from pathlib import Path

from tests.releases import contents, replies
from tests.support import identities, shop
from tests.support.api import PASSWORD, Client, ok
from tests.support.keyholder import PRIVATE
from tests.support.server import wait_for

FOLDER = Path(__file__).parent
RELEASES = sorted(file.parent.name for file in FOLDER.glob("*/sqlite.zip"))
# Replies hold links, which would otherwise have each run's port.
PUBLIC_URL = "http://localhost:8080"


class Recording:
    def __init__(self, release, store, folder):
        shutil.unpack_archive(FOLDER / release / f"{store}.zip", folder)
        self._recorded = json.loads((folder / "recording.json").read_text())
        self.handles = self._recorded["handles"]
        self.emails, self.replies = self._recorded["emails"], self._recorded["replies"]

    def check(self, server, vendor, receiver):
        owner, _editor = (sign_in(server, email) for email in self.emails)
        self._check_whole(server, owner)
        self._check_secrets(server, owner, vendor, receiver)
        self._check_going_on(server)
        self._check_recipients(owner)
        self._check_review_queue(owner)
        self._check_erasure(server, owner)
        assert "Traceback" not in server.output, server.output

    def _private_ids(self):
        chats = [one for one in self.replies.values() if isinstance(one, dict)]
        private = [one for one in chats if one.get("privacy_mode") == PRIVATE and "messages" in one]
        return {one["id"] for chat in private for one in (chat, *chat["messages"])}

    def _check_whole(self, server, owner):
        private_ids = self._private_ids()
        for path, recorded in self.replies.items():
            if private_ids.intersection(path.split("/")):
                recorded = replies.concealed(recorded)
            now = replies.read(owner, path)
            if "audit-log" in path:  # It has grown by today's sign-ins.
                now["items"] = now["items"][-len(recorded["items"]) :]
            if "/analytics" in path:  # Release 0.1.0 listed ties in no fixed order.
                cited = recorded["most_cited_documents"]
                cited.sort(key=lambda one: (-one["citation_count"], one["document_id"]))
            assert replies.as_recorded(now, recorded) == recorded, path
        for keys, recorded in self._recorded["chats"]:
            if keys["conversation_id"] in private_ids:
                recorded = replies.concealed(recorded)
            now = replies.decrypted(replies.chat_with(server, keys))
            assert replies.as_recorded(now, recorded) == recorded

    def _check_secrets(self, server, owner, vendor, receiver):
        """No reply shows them, so each is put to work."""
        handles = self.handles
        ok(owner.patch(handles["webhook"], url=receiver.url))
        ok(owner.post(f"{handles['webhook']}/test"))
        assert receiver.events(handles["webhook_secret"])

        # Through the API, a new address would clear the skill's secret.
        moved = json.dumps({"url": f"{receiver.url}/orders"})
        change = "UPDATE skill SET settings = :moved WHERE id = :id"
        server.sql(change, moved=moved, id=handles["skill_id"])
        ok(owner.post(f"/v1/skills/{handles['skill_id']}/test", arguments={}))
        assert receiver.requests[-1].headers["authorization"] == contents.SHOP_KEY

        vendor.reply("Hello")
        assert not ok(owner.post("/v1/model-providers/anthropic/test"))["error"]
        assert contents.VENDOR_KEY in str([request.headers for request in vendor.requests])

        signed = {"x-visitor-identity": identities.sign(handles["identity_secret"], "customer-1")}
        visitor = Client(server, handles["publishable_key"])
        assert visitor.ask(contents.WHOLESALE, headers=signed).text == "Yes, from five kilos."
        (curated,) = ok(owner.get(f"/v1/projects/{handles['project_id']}/curated-answers"))["items"]
        assert curated["questions"] == [contents.WHOLESALE]

    def _check_recipients(self, owner):
        """The instance's owner chose them, so their mail goes on."""
        listed = ok(owner.get(f"/v1/projects/{self.handles['project_id']}/handoff-recipients"))
        assert [one["confirmed"] for one in listed["items"]] == [True]

    def _check_review_queue(self, owner):
        """It begins with the open gaps and the replies that were rated down."""
        path = f"/v1/projects/{self.handles['project_id']}"

        def listed():
            page = ok(owner.get(f"{path}/review-items"))
            return not page["ungrouped_count"] and page["items"]

        items = wait_for(listed, "the review queue")
        assert [one["text"] for item in items for one in item["comments"]] == ["Too short"]
        gaps = ok(owner.get(f"{path}/knowledge-gaps"))["items"]
        assert {gap["id"] for gap in gaps} <= {item["gap_id"] for item in items}

    def _check_erasure(self, server, owner):
        """Its conversations are found by their words, and it is known whose words are published."""
        project_id = self.handles["project_id"]
        found = ok(owner.get("/v1/conversations", project_id=project_id, query="kilo restaurants"))
        its_own = {"conversation_id": found["items"][-1]["id"]}
        ok(owner.post(f"/v1/projects/{project_id}/visitors/erase", **its_own))
        listed = ok(owner.get(f"/v1/projects/{project_id}/documents"))["items"]
        assert "Yes, from five kilos." in [document["title"] for document in listed]

    def _check_going_on(self, server):
        for keys, _ in self._recorded["chats"]:
            if keys["project_id"] == self.handles["project_id"]:
                assert "30 days" in replies.chat_with(server, keys).ask(shop.REFUND_QUESTION).text
        project = Client(server, self.handles["secret_key"])
        text = {"title": "Teapots", "text": "A teapot has a warranty of five years."}
        added = ok(project.post(f"/v1/projects/{self.handles['project_id']}/documents", **text))
        path = f"/v1/documents/{added['id']}"
        wait_for(lambda: ok(project.get(path))["status"].endswith("READY"), "indexing")
        assert "five years" in project.ask("How long is a teapot's warranty?").text


def sign_in(server, email):
    session = ok(server.http.post("/auth/login", json={"email": email, "password": PASSWORD}))
    return Client(server, session["access_token"])
