"""Remembers what an instance accepted, and checks after a fault that none of it was lost."""

import httpx2

from tests.support.api import ok
from tests.support.receiver import register
from tests.support.server import wait_for

SECTIONS = 3


class Ledger:
    def __init__(self, project, receiver):
        self.project = project
        self.accepted = {}
        self.refusals = []
        self._receiver = receiver
        self._secret = register(project, receiver, event_types=["document.indexed"])[1]
        self._unsettled = []
        self._count = 0

    def offer(self, count, padding=""):
        """A refused document is offered again at the check, as a client would."""
        for _ in range(count):
            self._count += 1
            if not self._post(self._count, padding):
                self._unsettled.append((self._count, padding))

    def check(self):
        """Each document is ready, indexed once, found by words and by meaning, and announced."""
        project = self.project
        while self._unsettled:
            wait_for(lambda: self._post(*self._unsettled[-1]), "a refused document")
            self._unsettled.pop()
        wait_for(lambda: self._announced() >= self.accepted.keys(), "an event for each document")
        listed = project.list("documents", page_size=1_000)
        assert sorted(one["id"] for one in listed) == sorted(self.accepted)
        assert {one["status"] for one in listed} == {"DOCUMENT_STATUS_READY"}
        assert len(self._event_ids()) == len(self.accepted)
        project.update(rerank_enabled=False)
        for document in listed:
            word = f"lot{self.accepted[document['id']]}x"
            passages = project.search(word)["trace"]["passages"]
            by_words = [one["document_id"] for one in passages if one.get("word_rank")]
            assert by_words == [document["id"]] * SECTIONS
            assert any(one.get("vector_rank") for one in passages if one["document_id"] in by_words)
            assert len(ok(project.get(f"/v1/documents/{document['id']}"))["chunks"]) >= SECTIONS

    def _post(self, number, padding):
        word = f"lot{number}x"
        sections = [f"## Part {n}\n\nPart {n} of {word} is {word} tea." for n in range(SECTIONS)]
        text = "\n\n".join(sections) + (f"\n\n## Notes\n\n{padding}" if padding else "")
        try:
            response = self.project.request(
                "POST",
                f"{self.project.path}/documents",
                params={"request_id": word},
                json={"title": f"Blend {number}", "text": text},
            )
        except httpx2.TransportError:
            return False
        if response.is_success:
            self.accepted[response.json()["id"]] = number
        else:
            assert response.status_code == 503, response.text
            self.refusals.append(response.json()["detail"]["message"])
        return response.is_success

    def _announced(self):
        return {event["data"]["document_id"] for event in self._receiver.events(self._secret)}

    def _event_ids(self):
        return {request.headers["webhook-id"] for request in self._receiver.requests}
