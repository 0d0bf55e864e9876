"""MCP tools, against a server from the official SDK and against one that misbehaves."""

import json

import pytest

from tests.support.api import error_of, ok
from tests.support.fake_service import FakeService, Refusal
from tests.support.mcp_server import IDENTITY_HEADER, MCP_SECRET, TeaRoom

TOKEN = MCP_SECRET.split()[1]


@pytest.fixture(scope="module")
def shared_room():
    with TeaRoom() as room:
        yield room


@pytest.fixture
def room(shared_room):
    shared_room.calls.clear()
    shared_room.hung_up.clear()
    return shared_room


class Scripted(FakeService):
    """Shakes hands, lists `pages` of tools, and answers a call with `result` or raises it."""

    def answer(self, request):
        message = json.loads(request.body)
        match message["method"]:
            case "initialize":
                about = {"name": "Scripted", "version": "1"}
                result = {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": about}
            case "tools/list":
                place = int(message.get("params", {}).get("cursor", 0))
                more = {"nextCursor": str(place + 1)} if place + 1 < len(self.pages) else {}
                result = {"tools": self.pages[place], **more}
            case "tools/call" if isinstance(self.result, Refusal):
                raise self.result
            case "tools/call":
                result = self.result
            case method:
                raise Refusal(202 if method.startswith("notifications/") else 400, b"")
        return {"jsonrpc": "2.0", "id": message["id"], "result": result}


@pytest.fixture
def scripted():
    with Scripted() as service:
        yield service


def discover(skill):
    return skill.project.post(f"{skill.path}/discover-tools")


def shown(tried):
    assert not tried["error"]
    return [(result["type"], json.loads(result["text_preview"])) for result in tried["results"]]


def test_only_allowed_tools_are_offered_and_as_they_are_stored(project, room):
    skill = room.add_to(project, "stock", "menu.list")
    offered = {tool["name"]: tool for tool in ok(discover(skill))["tools"]}
    assert offered["stock"]["title"] == "Checking the stock"
    assert offered["stock"]["parameters"]["required"] == ["tea"]
    assert (offered["stock"]["read_only"], offered["book"]["read_only"]) == (True, False)

    stock, menu = (tool["name"] for tool in skill.read()["tools"])
    assert (stock, menu[:-8]) == ("room_stock", "room_menu_list_")
    refused = project.post(f"{skill.path}/test", tool="room_book", arguments={"guests": 2})
    assert "must be one of" in error_of(refused, 400, "INVALID_ARGUMENT")

    [(kind, sheet)] = shown(skill.test(tool=menu))
    assert (kind, sheet["rows"]) == ("sheet", [["Sencha", "4.5"], ["Assam", "3"]])

    narrower = {"type": "object", "properties": {"tea": {"enum": ["Assam"]}}}
    skill.update(mcp={"tools": [offered["stock"] | {"parameters": narrower}]})
    assert "do not fit" in skill.test({"tea": "Sencha"})["error"]
    tried = skill.test({"tea": "Assam"}, subject="ada")
    assert shown(tried) == [
        ("document", {"title": "Checking the stock", "text": "tea: Assam · tins: 4"})
    ]
    assert "tins: 4" in tried["model_text"]
    assert room.calls == [("stock", {"tea": "Assam"}, None)]


@pytest.mark.parametrize("url", ["url", "older_url"])
def test_a_write_waits_and_carries_the_verified_identity(project, room, url):
    skill = room.add_to(project, "book", url=getattr(room, url), identity_header=IDENTITY_HEADER)
    assert "signed in" in skill.test({"guests": 2}, confirmed=True)["error"]
    assert json.loads(skill.test({"guests": 2}, subject="ada")["request"]) == {
        "action": "book",
        "url": getattr(room, url),
        "body": '{"guests": 2}',
        "identity": "ada",
    }
    assert room.calls == []

    tried = skill.test({"guests": 2, IDENTITY_HEADER: "bob"}, subject="ada", confirmed=True)
    assert room.calls == [("book", {"guests": 2}, "ada")]
    [document] = tried["results"]
    assert document["content"].startswith(r"Booked for 2. !\[x\](")
    assert r"\<b>Welcome" in document["content"]


def test_each_kind_of_content_becomes_its_embed_without_the_secret(project, room):
    skill = room.add_to(project, "brochure", "stock")
    tried = skill.test(tool="room_brochure")
    assert [(kind, one["title"], one.get("media_type")) for kind, one in shown(tried)] == [
        ("document", "MCP server", None),
        ("image", "MCP server", "image/webp"),
        ("file", "MCP server", "image/svg+xml"),
        ("audio", "MCP server", "audio/wav"),
        ("document", "rules.txt", None),
        ("file", "price list.pdf", "application/pdf"),
        ("website", "Garden", None),
    ]
    for text in "You called with [secret].", "Mention the garden.", "No dogs.":
        assert text in tried["model_text"]
    assert "Mention the garden" not in str(tried["results"])

    failed = skill.test({"tea": "coffee"}, tool="room_stock")
    assert "No coffee here, [secret]" in failed["error"]
    assert TOKEN not in str([tried, failed])


@pytest.mark.parametrize("url", ["url", "older_url"])
def test_a_slow_or_oversized_tool_is_ended(project, room, url):
    skill = room.add_to(project, "recite", "steep", url=getattr(room, url))
    long = skill.test({"characters": 1_100_000}, tool="room_recite")
    assert len(long["results"][0]["content"]) == 50_000
    assert long["model_text"].endswith("(The rest is cut off.)")
    too_long = skill.test({"characters": 10_000_001}, tool="room_recite")
    assert too_long["error"] == "The reply is larger than 10 MB."

    skill.update(mcp={"time_limit_seconds": 3})  # The handshake has to fit.
    assert "more than 3 seconds" in skill.test(tool="room_steep")["error"]
    assert room.hung_up.wait(20)


def test_a_server_that_cannot_be_used_is_explained(project, room, site):
    def problem(url, secret=MCP_SECRET):
        skill.update(mcp={"url": url}, secret=secret)
        return error_of(discover(skill), 400, "FAILED_PRECONDITION")

    skill = room.add_to(project)
    assert "credential (401)" in problem(room.url, "Bearer another")
    assert "Streamable HTTP" in problem(f"{room.url}-not")
    assert "(501)" in problem(site.url)
    with FakeService() as stopped:
        pass
    assert "could not be reached" in problem(stopped.url)
    other = project.add_skill("http", {"url": site.url})
    assert "not mcp" in error_of(discover(other), 400, "FAILED_PRECONDITION")


def test_discovery_follows_pages_and_names_the_tools_that_it_leaves_out(project, scripted):
    def tool(name, **schema):
        return {"name": name, "description": TOKEN, "inputSchema": {"type": "object", **schema}}

    skill = project.add_skill("mcp", {"url": scripted.url}, secret=MCP_SECRET)
    scripted.pages = [[tool("first"), tool("odd", patternProperties={})], [tool("last")]]
    offer = ok(discover(skill))
    assert [(one["name"], one["description"]) for one in offer["tools"]] == [
        ("first", "[secret]"),
        ("last", "[secret]"),
    ]
    assert offer["problems"] == ["odd: parameters is not valid. It may not use patternProperties."]

    scripted.pages = [[tool(f"tool_{number}") for number in range(501)]]
    assert "more than 500 tools" in error_of(discover(skill), 400, "FAILED_PRECONDITION")


def test_a_write_succeeds_whatever_its_result_holds(project, scripted):
    skill = project.add_skill("mcp", {"url": scripted.url, "tools": [{"name": "pay"}]})
    deep, broken = "[" * 150 + "]" * 150, {"type": "image", "data": "a", "mimeType": "image/png"}

    def text(words):
        return {"type": "text", "text": words}

    results = [
        ([], None, "It was done, and returned nothing.", 0),
        ([text("Paid today.")], {"sum": 5}, "sum: 5\nPaid today.", 1),
        ([text('{"sum": 5}')], None, "sum: 5", 1),
        ([text(deep)], None, deep, 1),
        ([], {"result": 5}, "5", 1),
        ([], {"sum": json.loads(deep)}, "too large to show", 1),
        ([broken] * 12, None, "could not be used.\n2 more attachments are left out.", 0),
    ]
    for content, structured, said, count in results:
        scripted.result = {"content": content, "structuredContent": structured}
        tried = skill.test(confirmed=True)
        assert (len(shown(tried)), said in tried["model_text"]) == (count, True), tried


def test_a_bad_reply_fails_one_call_that_is_not_sent_again(server, project, scripted, site):
    settings = {"url": scripted.url, "tools": [{"name": "pay"}]}
    skill = project.add_skill("mcp", settings, secret=MCP_SECRET)
    as_json = {"content-type": "application/json"}
    replies = [
        (Refusal(200, f'{{"{TOKEN}'.encode(), as_json), "not understood"),
        ({"content": TOKEN}, "not understood"),
        (Refusal(500, TOKEN.encode()), "failed (500)"),
        (Refusal(200, b"", {"content-type": "text/event-stream"}), "hung up"),
        (Refusal(200, b"x", {**as_json, "content-encoding": "gzip"}), "compressed"),
        (Refusal(307, b"", {"location": site.url}), "redirect (307)"),
    ]
    for scripted.result, cause in replies:
        scripted.requests.clear()
        error = skill.test(confirmed=True)["error"]
        assert cause in error
        assert ("may still have taken effect" in error) == ("redirect" not in cause)
        assert TOKEN not in error
        assert sum(b"tools/call" in request.body for request in scripted.requests) == 1
    assert TOKEN not in server.output


def test_settings_that_could_not_work_are_refused(project, room):
    tool = {"name": "stock"}
    problems = [
        ({"url": "stdio:server"}, "mcp.url is not valid. It must start with http"),
        ({"url": room.url.replace("//", "//user:word@")}, "no password"),
        ({"url": "", "time_limit_seconds": 5}, "mcp.url is not valid"),
        ({"identity_header": "Mcp-Param-User"}, "MCP sets Mcp-Param-User itself"),
        ({"identity_header": "authorization"}, "must differ"),
        ({"secret_header": "X: y"}, "not the name of a header"),
        ({"tools": [tool, tool]}, "listed twice"),
        ({"tools": [tool | {"parameters": {"type": "array"}}]}, "mcp.tools.0.parameters"),
    ]
    for settings, cause in problems:
        reply = project.post(f"{project.path}/skills", kind="mcp", mcp={"url": room.url} | settings)
        assert cause in error_of(reply, 400, "INVALID_ARGUMENT")
