"""What the fakes of Notion and Google Drive share: HTTP on loopback, and scripted failures."""

import json
import threading
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

LONG_AGO = "2024-03-01T09:00:00.000Z"


@dataclass
class Request:
    method: str
    path: str
    params: dict
    headers: dict  # Names are in lower case.
    body: bytes
    time: float = field(default_factory=time.monotonic)


@dataclass
class Refusal(Exception):
    status: int
    body: dict | bytes
    headers: dict = field(default_factory=dict)


class FakeService:
    """A subclass has `answer`, which returns JSON or bytes, or raises a `Refusal`."""

    def __init__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.service = self
        self._server.handle_error = lambda *_: None  # A killed caller hangs up early.
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.reset()

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def reset(self):
        self.requests = []
        self.faults = {}

    def fail(self, part_of_request, refusal, times=10**6):
        """Matches the path without its dashes, and the values of the query."""
        self.faults[part_of_request.replace("-", "")] = [refusal, times]

    def asked_for(self, part_of_path):
        return [request for request in self.requests if part_of_path in request.path]

    def serve(self, request):
        self.requests.append(request)
        subject = " ".join([request.path, *request.params.values()]).replace("-", "")
        for part, fault in self.faults.items():
            if part in subject and fault[1]:
                fault[1] -= 1
                raise fault[0]
        return self.answer(request)


def this_minute():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:00.000Z")


def leaks(server, secrets, replies):
    """Where a secret stands in plain text: in a reply, the log, a row or a stored file."""
    places = {"replies": json.dumps(replies).encode(), "log": server.output.encode()}
    places |= {"rows": server.stored_rows(), **server.stored_files()}
    return [name for name, data in places.items() if any(one.encode() in data for one in secrets)]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        target = urlsplit(self.path)
        length = int(self.headers.get("content-length", 0))
        if len(sent := self.rfile.read(length)) < length:
            return  # Its sender was killed halfway.
        request = Request(
            self.command,
            target.path,
            dict(parse_qsl(target.query)),
            {name.lower(): value for name, value in self.headers.items()},
            sent,
        )
        try:
            status, body, headers = 200, self.server.service.serve(request), {}
        except Refusal as refusal:
            status, body, headers = refusal.status, refusal.body, refusal.headers
        if isinstance(body, dict):
            body, headers = (
                json.dumps(body).encode(),
                {"content-type": "application/json", **headers},
            )
        self.send_response(status)
        for name, value in {"content-length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, *_):
        pass
