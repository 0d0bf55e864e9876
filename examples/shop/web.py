"""The shop's web server: its page, signing in and out, and the way to its API."""

import json
import re
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from jinja2 import Environment, FileSystemLoader
from joserfc import jwt
from joserfc.jwk import OctKey

from examples.shop import api
from examples.shop.orders import CUSTOMERS, Orders, RefusalError

_FOLDER = Path(__file__).parent
_PAGE = Environment(loader=FileSystemLoader(_FOLDER), autoescape=True).get_template("page.html")
_IDENTITY_SECONDS = 3_600
_MAX_BODY_BYTES = 10_000


@dataclass(frozen=True)
class Settings:
    citewell_url: str
    publishable_key: str
    identity_secret: str
    api_key: str


class Shop(ThreadingHTTPServer):
    def __init__(self, settings: Settings, orders: Orders, port: int) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.settings = settings
        self.orders = orders
        self.sessions: dict[str, str] = {}  # Customers, by their cookie.
        self.url = f"http://127.0.0.1:{self.server_port}"

    def identity_of(self, customer: str) -> str:
        """What tells Citewell who the visitor is. The secret never leaves this server."""
        claims = {"sub": customer, "exp": int(time.time()) + _IDENTITY_SECONDS}
        key = OctKey.import_key(self.settings.identity_secret)
        return jwt.encode({"alg": "HS256"}, claims, key)


class Handler(BaseHTTPRequestHandler):
    server: Shop

    def do_GET(self) -> None:
        try:
            self._route(urlsplit(self.path).path, self._body())
        except RefusalError as refusal:
            self._send_json(refusal.status, {"message": str(refusal)})

    do_POST = do_GET

    def _route(self, path: str, body: str) -> None:
        shop = self.server
        match self.command, path:
            case "GET", "/":
                self._send(HTTPStatus.OK, "text/html", self._page())
            case "GET", "/openapi.yaml":
                description = (_FOLDER / "openapi.yaml").read_text(encoding="utf-8")
                self._send(HTTPStatus.OK, "application/yaml", description)
            case "POST", "/session":
                self._change_session(parse_qs(body).get("customer", [""])[0])
            case _ if path.startswith("/api/"):
                key = shop.settings.api_key
                reply = api.answer(shop.orders, key, self.command, path, self.headers)
                self._send_json(HTTPStatus.OK, reply)
            case _:
                raise RefusalError(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _page(self) -> str:
        customer = self.server.sessions.get(self._session())
        return _PAGE.render(
            citewell_url=self.server.settings.citewell_url,
            publishable_key=self.server.settings.publishable_key,
            customers=CUSTOMERS,
            customer=customer,
            orders=self.server.orders.of(customer or ""),
            identity=self.server.identity_of(customer) if customer else None,
        )

    def _change_session(self, customer: str) -> None:
        """A real shop would check a password here. No customer means signing out."""
        self.server.sessions.pop(self._session(), None)
        session = secrets.token_urlsafe()
        if customer in CUSTOMERS:
            self.server.sessions[session] = customer
        cookie = f"shop_session={session}; HttpOnly; SameSite=Lax"
        self._send(HTTPStatus.SEE_OTHER, "text/plain", "", {"Location": "/", "Set-Cookie": cookie})

    def _session(self) -> str:
        found = re.search(r"\bshop_session=([\w-]+)", self.headers.get("Cookie", ""))
        return found[1] if found else ""

    def _body(self) -> str:
        length = self.headers.get("Content-Length", "0")
        if not re.fullmatch("[0-9]{1,9}", length) or int(length) > _MAX_BODY_BYTES:
            raise RefusalError(HTTPStatus.BAD_REQUEST, "A request may have 10 kB.")
        return self.rfile.read(int(length)).decode(errors="replace")

    def _send_json(self, status: HTTPStatus, value: object) -> None:
        self._send(status, "application/json", json.dumps(value))

    def _send(
        self, status: HTTPStatus, media_type: str, text: str, headers: dict[str, str] | None = None
    ) -> None:
        self.send_response(status)
        usual = {"Content-Type": f"{media_type}; charset=utf-8", "Cache-Control": "no-store"}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        with suppress(ConnectionError):  # Citewell hangs up when a visitor cancels a skill.
            self.end_headers()
            self.wfile.write(text.encode())
