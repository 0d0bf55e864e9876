"""A tea room's MCP server, from the official SDK, on loopback."""

import base64
import logging
import socket
import threading
from typing import Any

import anyio
import uvicorn
from mcp import types
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse

from tests.support.api import ok
from tests.support.pictures import png
from tests.support.server import wait_for

MCP_SECRET = "Bearer the-owners-mcp-token"
IDENTITY_HEADER = "X-Visitor"

_READS = types.ToolAnnotations(read_only_hint=True)


class TeaRoom:
    """`url` speaks the present protocol, and `older_url` only the one with a handshake."""

    def __init__(self):
        self.calls = []  # Each one's tool, arguments and identity.
        self.hung_up = threading.Event()
        self._socket = socket.create_server(("127.0.0.1", 0))
        root = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        self.url, self.older_url = f"{root}/mcp", f"{root}/mcp?older"
        self._app = self._tools().streamable_http_app()
        logging.getLogger("mcp").setLevel(logging.CRITICAL)
        config = uvicorn.Config(
            self._serve, interface="asgi3", log_config=None, ws="none", timeout_graceful_shutdown=1
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[self._socket]], daemon=True)

    def __enter__(self):
        self._thread.start()
        wait_for(lambda: self._server.started, "the MCP server")
        return self

    def __exit__(self, *_):
        self._server.should_exit = True
        self._thread.join()

    def add_to(self, project, *names, **settings):
        """As an owner would: saves the server, discovers its tools and allows the named ones."""
        settings = {"url": self.url, **settings}
        skill = project.add_skill("mcp", settings, name="room", secret=MCP_SECRET)
        offered = ok(project.post(f"{skill.path}/discover-tools"))["tools"]
        skill.update(mcp={"tools": [tool for tool in offered if tool["name"] in names]})
        return skill

    async def _serve(self, scope, receive, send):
        app = self._app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            if headers.get("authorization") != MCP_SECRET:
                app = PlainTextResponse("Who are you?", 401)
            elif scope["query_string"] and headers.get("mcp-method") == "server/discover":
                app = PlainTextResponse("Missing session ID", 400)
        await app(scope, receive, send)

    def _note(self, context, tool, **arguments):
        self.calls.append((tool, arguments, context.headers.get(IDENTITY_HEADER.lower())))

    def _tools(self):
        server = MCPServer("Tea room", log_level="WARNING")

        @server.tool(title="Checking the stock", annotations=_READS)
        def stock(tea: str, context: Context) -> dict[str, Any]:
            """How much of a tea is left."""
            self._note(context, "stock", tea=tea)
            if tea == "coffee":
                raise ToolError(f"No coffee here, {context.headers['authorization']}")
            return {"tea": tea, "tins": 4}

        @server.tool(name="menu.list", annotations=_READS)
        def menu() -> list[dict[str, Any]]:
            return [{"tea": "Sencha", "price": 4.5}, {"tea": "Assam", "price": 3}]

        @server.tool()
        def book(guests: int, context: Context) -> str:
            """Books a table."""
            self._note(context, "book", guests=guests)
            return f"Booked for {guests}. ![x](https://elsewhere.example/x.png) <b>Welcome</b>"

        @server.tool(annotations=_READS)
        def brochure(context: Context) -> types.CallToolResult:
            return types.CallToolResult(content=_brochure(context.headers["authorization"]))

        @server.tool(annotations=_READS, structured_output=False)
        def recite(characters: int) -> str:
            return "x" * characters

        @server.tool(annotations=_READS)
        async def steep() -> str:
            try:
                await anyio.sleep_forever()
            finally:
                self.hung_up.set()

        return server


def _brochure(secret):
    def encoded(data):
        return base64.b64encode(data).decode()

    def file(uri, media_type, data):
        blob = types.BlobResourceContents(uri=uri, mime_type=media_type, blob=encoded(data))
        return types.EmbeddedResource(resource=blob)

    rules = types.TextResourceContents(uri="room://rules.txt", text="No dogs.")
    for_model = types.Annotations(audience=["assistant"])
    return [
        types.TextContent(text=f"You called with {secret}."),
        types.TextContent(text="Mention the garden.", annotations=for_model),
        types.ImageContent(data=encoded(png(80, 40)), mime_type="image/png"),
        types.ImageContent(data=encoded(b"<svg onload='x()'/>"), mime_type="image/svg+xml"),
        types.AudioContent(data=encoded(b"RIFF"), mime_type="audio/wav"),
        types.EmbeddedResource(resource=rules),
        file("room://files/price%20list.pdf", "application/pdf", b"%PDF-1.7"),
        file("room://request.txt", "text/plain", secret.encode()),
        types.ResourceLink(uri="https://room.example/garden", name="Garden"),
        types.ResourceLink(uri="javascript:alert(1)", name="Script"),
    ]
