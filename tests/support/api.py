"""The JSON API, as an owner's script would call it."""

import json
import re
import time
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from types import SimpleNamespace

import httpx2

from tests.support.server import wait_for

PASSWORD = "correct horse battery"


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def error_of(response, status, reason):
    """Checks the error envelope, and returns its message."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/json"
    (detail,) = response.json().values()
    assert response.json() == {
        "detail": {"code": f"ERROR_REASON_{reason}", "message": detail["message"]}
    }
    return detail["message"]


class Client:
    """Calls with one credential."""

    def __init__(self, server, credential):
        self.server = server
        self.credential = credential

    def request(self, method, path, headers=None, **options):
        return self.server.http.request(method, path, headers=self._headers(headers), **options)

    def get(self, path, **params):
        return self.request("GET", path, params=params or None)

    def post(self, path, **body):
        return self.request("POST", path, json=body)

    def patch(self, path, **body):
        return self.request("PATCH", path, json=body)

    def put(self, path, **body):
        return self.request("PUT", path, json=body)

    def delete(self, path):
        return self.request("DELETE", path)

    @contextmanager
    def at(self, address):
        """The same credential, used from another loopback address."""
        transport = httpx2.HTTPTransport(local_address=address)
        with httpx2.Client(base_url=self.server.url, transport=transport, timeout=120) as http:
            yield Client(SimpleNamespace(http=http), self.credential)

    def events(self, method, path, headers=None, **options):
        """Yields server-sent events as they arrive."""
        with self.server.http.stream(
            method, path, headers=self._headers(headers), **options
        ) as response:
            assert response.status_code == 200, response.read()
            for event in httpx2.EventSource(response):
                yield event.event, json.loads(event.data)

    def chat(self, message, headers=None, **body):
        return self.events("POST", "/v1/chat", headers, json={"message": message, **body})

    def ask(self, message, after=None, **options):
        """`after` is the reply whose conversation to continue."""
        if after:
            options["conversation_id"] = after["conversation"]["conversation_id"]
            options["headers"] = {"x-visitor-token": after.visitor_token}
        reply = Reply(list(self.chat(message, **options)))
        reply.visitor_token = (
            after.visitor_token if after else reply["conversation"]["visitor_token"]
        )
        return reply

    def _headers(self, headers):
        return {"authorization": f"Bearer {self.credential}", **(headers or {})}


@dataclass
class Reply:
    events: list
    visitor_token: str = ""

    def __getitem__(self, name):
        return dict(self.events)[name]

    @property
    def names(self):
        return list(dict.fromkeys(name for name, _ in self.events))

    @property
    def text(self):
        return "".join(data["text"] for name, data in self.events if name == "token")

    @property
    def citations(self):
        return self["citations"]["items"]

    @property
    def suggestions(self):
        return self["suggestions"]["items"] if "suggestions" in self.names else []

    @property
    def answered(self):
        return self["done"]["answered"]


class Member(Client):
    def __init__(self, server, **fields):
        email = f"{uuid.uuid4().hex}@example.com"
        form = {"email": email, "password": PASSWORD, "organization_name": "Acme", **fields}
        self.session = ok(server.http.post("/auth/signup", json=form))
        super().__init__(server, self.session["access_token"])
        self.email = self.session["member"]["email"]

    def colleague(self, role):
        email, role = f"{uuid.uuid4().hex}@example.com", f"MEMBER_ROLE_{role}"
        link = ok(self.post("/v1/invitations", email=email, role=role))["url"]
        return Member(self.server, invitation_token=link.partition("#")[2])

    def create_project(self, **fields):
        return Project(self, ok(self.post("/v1/projects", name="Shop", **fields))["id"])


class LastingMember(Member):
    """Signs in again before its token expires, since a slow run of the tests outlasts one."""

    RENEW_AFTER_SECONDS = 15 * 60

    @property
    def credential(self):
        if time.monotonic() - self._signed_in_at > self.RENEW_AFTER_SECONDS:
            form = {"email": self.email, "password": PASSWORD}
            self.credential = ok(self.server.http.post("/auth/login", json=form))["access_token"]
        return self._token

    @credential.setter
    def credential(self, token):
        self._token, self._signed_in_at = token, time.monotonic()


class Project(Client):
    """A project, called with a secret key of its own."""

    def __init__(self, member, project_id):
        self.member = member
        self.id = project_id
        self.path = f"/v1/projects/{project_id}"
        super().__init__(member.server, self.create_key("SECRET", rate_limit_per_minute=100_000))

    def create_key(self, kind, **fields):
        return ok(self.member.post(f"{self.path}/api-keys", type=f"API_KEY_TYPE_{kind}", **fields))[
            "key"
        ]

    def visitor(self, kind="PUBLISHABLE", **fields):
        return Client(self.server, self.create_key(kind, **fields))

    def update(self, **fields):
        return ok(self.patch(self.path, **fields))

    def rate(self, reply, rating, **fields):
        path = f"/v1/messages/{reply['conversation']['message_id']}/feedback"
        return ok(self.post(path, rating=f"RATING_{rating}", **fields))

    def post_text(self, title, text, url=""):
        return ok(self.post(f"{self.path}/documents", title=title, text=text, url=url))

    def add_text(self, title, text, url=""):
        document = self.settled(self.post_text(title, text, url))
        assert document["status"] == "DOCUMENT_STATUS_READY", document["error"]
        return document

    def upload(self, file_name, data, **params):
        params = {"file_name": file_name, **params}
        return self.request("POST", f"{self.path}/documents/upload", params=params, content=data)

    def settled(self, document):
        def finished():
            current = ok(self.get(f"/v1/documents/{document['id']}"))
            return current["status"].endswith(("READY", "FAILED")) and current

        return wait_for(finished, "indexing")

    def wait_until_idle(self):
        return list(self.events("GET", f"{self.path}/ingestion/watch?until_idle=true"))[-1][1][
            "done"
        ]

    def search(self, query, **fields):
        """Without the timings, so that two searches can be compared."""
        found = ok(self.post(f"{self.path}/search", query=query, include_trace=True, **fields))
        del found["trace"]["timings"]
        return found

    def list(self, collection, **params):
        """Waits for gaps that are still being grouped."""

        def settled():
            page = ok(self.get(f"{self.path}/{collection}", **params))
            return not page.get("ungrouped_count") and page

        return wait_for(settled, collection)["items"]

    def add_skill(self, kind, settings=None, **fields):
        """`settings` are those of its kind, as JSON names them."""
        fields |= {kind: settings} if settings else {}
        return Skill(self, ok(self.post(f"{self.path}/skills", kind=kind, **fields))["id"])

    def add_source(self, **fields):
        """Returns once its first sync has begun."""
        return Source(self, ok(self.post(f"{self.path}/sources", **fields))["id"])

    def crawl(self, url, options=None, kind="crawl", **fields):
        """Returns once its first sync has ended."""
        options = {"url": url, "delay_seconds": 0, **(options or {})}
        return self.add_source(**{kind: options}, **fields).settled()


class Skill:
    def __init__(self, project, skill_id):
        self.project = project
        self.id = skill_id
        self.path = f"/v1/skills/{skill_id}"

    def read(self):
        return ok(self.project.get(self.path))

    def update(self, **fields):
        return ok(self.project.patch(self.path, **fields))

    def test(self, arguments=None, **fields):
        return ok(self.project.post(f"{self.path}/test", arguments=arguments or {}, **fields))


class Source:
    def __init__(self, project, source_id):
        self.project = project
        self.id = source_id
        self.path = f"/v1/sources/{source_id}"

    def read(self):
        return ok(self.project.get(self.path))

    @property
    def run(self):
        return self.read()["last_run"]

    @property
    def counts(self):
        """Of the latest sync, without the zeros."""
        run, outcomes = self.run, ("added", "changed", "unchanged", "removed", "skipped")
        return {outcome: run[outcome] for outcome in outcomes if run[outcome]}

    def settled(self):
        wait_for(lambda: self.read()["status"] != "SOURCE_STATUS_SYNCING", "the sync")
        return self

    def sync(self, **fields):
        ok(self.project.post(f"{self.path}/reindex", **fields))
        return self.settled()

    def confirm_removal(self):
        ok(self.project.post(f"{self.path}/confirm-removal"))
        return self.settled()

    def entries(self, **params):
        path = f"{self.path}/runs/latest/entries"
        return ok(self.project.get(path, page_size=1_000, **params))["items"]

    def report(self, without=""):
        """Each address, less the prefix `without`, with its outcome and any reason."""
        return {
            entry["url"].removeprefix(without): " ".join(
                [entry["outcome"].removeprefix("SYNC_OUTCOME_")]
                + [entry["reason"].removeprefix("SKIP_REASON_")] * bool(entry["detail"])
            ).lower()
            for entry in self.entries()
        }

    def documents(self, without=""):
        """By address, with their chunks."""
        listed = self.project.list("documents", source_id=self.id, page_size=1_000)
        return {
            item["url"].removeprefix(without): ok(self.project.get(f"/v1/documents/{item['id']}"))
            for item in listed
        }


def printed_key(server, prefix):
    """A client with the key of that kind that `citewell demo` printed."""
    return Client(server, re.search(rf"{prefix}_[0-9a-f]{{48}}", server.output)[0])


def messages(project):
    """Of its only conversation."""
    (listed,) = ok(project.get("/v1/conversations"))["items"]
    return ok(project.get(f"/v1/conversations/{listed['id']}"))["messages"]


def choose_suggestion(visitor, reply, words):
    """Opens the reply's suggestion that has these words."""
    (number,) = (one["number"] for one in reply.suggestions if words in one["quote"])
    path = f"/v1/visitor/messages/{reply['conversation']['message_id']}/choose-suggestion"
    headers = {"x-visitor-token": reply.visitor_token}
    ok(visitor.request("POST", path, headers, json={"number": number}))


def text_of(document):
    return "\n\n".join(chunk["content"] for chunk in document["chunks"])
