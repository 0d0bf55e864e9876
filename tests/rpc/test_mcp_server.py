"""MCP's own client, unchanged, through Envoy."""

import asyncio

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from citewell.rpc.protocols.mcp_tools import FETCHED_CHARACTERS
from tests.support import shop
from tests.support.api import ok
from tests.support.curated import curate
from tests.support.keyholder import PRIVATE


class Agent:
    def __init__(self, project, key=None, mode="auto"):
        self._url, self._mode = f"{project.server.url}/mcp", mode
        self._headers = {"authorization": f"Bearer {key or project.credential}"}

    def tools(self):
        return [tool.name for tool in self._do(lambda client: client.list_tools()).tools]

    def result(self, tool, **arguments):
        return self._do(lambda client: client.call_tool(tool, arguments))

    def call(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content
        return result.structured_content

    def failure(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error
        return result.content[0].text

    def _do(self, action):
        async def session():
            async with (
                httpx2.AsyncClient(headers=self._headers, timeout=120, trust_env=False) as http,
                Client(streamable_http_client(self._url, http_client=http), mode=self._mode) as it,
            ):
                return await action(it)

        return asyncio.run(session())


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_secret_key_asks_searches_and_fetches(project, mode):
    shop.stock(project)
    agent = Agent(project, mode=mode)
    assert agent.tools() == ["ask", "search", "fetch"]

    reply = agent.call("ask", question=shop.REFUND_QUESTION)
    assert reply["answer"] == project.ask(shop.REFUND_QUESTION).text
    (hit,) = agent.call("search", query=shop.REFUND_QUESTION, limit=1)["results"]
    assert hit["id"] == reply["citations"][0]["document_id"]
    assert hit["text"] in agent.call("fetch", id=hit["id"])["text"]
    assert not agent.call("ask", question=shop.OFF_TOPIC_QUESTION)["answered"]
    assert "“limit” must be at least 1" in agent.failure("search", query="tea", limit=0)
    assert "is empty" in agent.failure("ask", question=" ")


def test_a_curated_answer_is_the_answer_and_the_first_result(project):
    curate(project, shop.REFUND_QUESTION, text="A week.")
    agent = Agent(project)
    assert agent.call("ask", question=shop.REFUND_QUESTION)["answer"] == "A week."
    found = agent.call("search", query=shop.REFUND_QUESTION)
    assert (found["answerable"], found["results"][0]["text"]) == (True, "A week.")


def test_fetch_gives_a_long_document_in_parts_and_only_the_projects_own(server, project):
    sections = [f"## Part {n}\n\n{f'Section{n}of{0:0180}. ' * 4}".strip() for n in range(70)]
    text = "\n\n".join(["# Manual", *sections])
    document, agent = project.add_text("Manual", text), Agent(project)

    first = agent.call("fetch", id=document["id"])
    rest = agent.call("fetch", id=document["id"], offset=first["next_offset"])

    assert (first["next_offset"], rest["next_offset"]) == (FETCHED_CHARACTERS, None)
    assert first["text"] + rest["text"] == text
    assert "no such" in Agent(server.owner.create_project()).failure("fetch", id=document["id"])
    ok(project.patch(f"/v1/documents/{document['id']}", enabled=False))
    assert "disabled" in agent.failure("fetch", id=document["id"])


def test_a_publishable_key_only_asks_within_the_limits(project):
    agent = Agent(project, project.create_key("PUBLISHABLE", rate_limit_per_minute=1))
    assert agent.tools() == ["ask"]
    with pytest.RaisesGroup(
        pytest.RaisesExc(MCPError, match="only the tools"), flatten_subgroups=True
    ):
        agent.call("search", query="tea")
    assert not agent.call("ask", question="What is tea?")["answered"]
    assert "with this key" in agent.failure("ask", question="What is tea?")

    project.update(daily_question_limit=1)
    assert "daily_question_limit" in Agent(project).failure("ask", question="What is tea?")
    project.update(privacy_mode=PRIVATE)
    assert "private" in Agent(project).failure("ask", question="What is tea?")


def test_a_secret_keys_rate_counts_tools_and_no_other_message(project):
    agent = Agent(project, project.create_key("SECRET", rate_limit_per_minute=1))
    assert agent.call("search", query="tea") == {"results": [], "answerable": False}
    assert "with this key" in agent.failure("search", query="tea")


def test_the_transport_says_what_it_does_not_take(project):
    def refusal(response):
        return response.status_code, response.json()["error"]["data"]["reason"]

    with pytest.RaisesGroup(pytest.RaisesExc(MCPError, match="key"), flatten_subgroups=True):
        Agent(project, "sk_unknown").tools()
    assert refusal(project.post("/mcp", words="a" * 2**20)) == (413, "ERROR_REASON_TOO_LARGE")
    assert refusal(refused := project.get("/mcp")) == (405, "ERROR_REASON_NOT_SUPPORTED")
    assert refused.headers["allow"] == "POST"
    told = project.post("/mcp", jsonrpc="2.0", method="notifications/initialized")
    assert (told.status_code, told.content) == (202, b"")
    broken = project.request("POST", "/mcp", {"content-type": "application/json"}, content=b"{")
    assert (broken.status_code, broken.json()["error"]["code"]) == (400, -32700)


def test_not_sure_has_its_passages_in_the_text_and_in_the_fields(project):
    shop.stock(project)
    shop.make_unsure(project)

    result = Agent(project).result("ask", question=shop.REFUND_QUESTION)

    assert "30 days" in result.content[0].text
    reply = result.structured_content
    assert (reply["answered"], reply["outcome"]) == (False, "not_sure")
    assert reply["suggestions"] == project.ask(shop.REFUND_QUESTION).suggestions
