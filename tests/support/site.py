"""A website on loopback, whose pages a test can change between syncs."""

import hashlib
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Served:
    body: str | bytes = ""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)


def redirect(location, status=302):
    return Served(status=status, headers={"location": location})


def plain(body, content_type="text/plain", **headers):
    return Served(body, content_type=content_type, headers=headers)


def page(title, text, *links, head=""):
    menu = "".join(f'<a href="{link}">Menu entry</a>' for link in links)
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body><nav>{menu}</nav>"
        f"<main><h1>{title}</h1><p>{text}</p></main><footer>Footer notice</footer></body></html>"
    )


@dataclass
class Visit:
    path: str
    headers: dict
    status: int = 0


class Site:
    """`pages` maps a path to HTML, a `Served`, or a function that returns either."""

    def __init__(self, pages=None, host="127.0.0.1"):
        self.pages = pages or {}
        self.visits = []
        self.sends_etags = True
        self._server = ThreadingHTTPServer((host, 0), _Handler)
        self._server.site = self
        self._server.handle_error = lambda *_: None  # A refused download hangs up early.
        self.url = f"http://{host}:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def paths(self):
        return [visit.path for visit in self.visits if visit.path != "/robots.txt"]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        visit = Visit(self.path, {name.lower(): text for name, text in self.headers.items()})
        site.visits.append(visit)
        served = site.pages.get(self.path, Served(page("Not found", "No such page."), 404))
        served = served() if callable(served) else served
        served = served if isinstance(served, Served) else Served(served)
        body = served.body.encode() if isinstance(served.body, str) else served.body
        visit.status, headers = served.status, {"content-type": served.content_type}
        if site.sends_etags and served.status == 200:
            headers["etag"] = f'"{hashlib.sha256(body).hexdigest()}"'
            if visit.headers.get("if-none-match") == headers["etag"]:
                visit.status, body = 304, b""
        self.send_response(visit.status)
        for name, text in {"content-length": len(body), **headers, **served.headers}.items():
            self.send_header(name, text)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
