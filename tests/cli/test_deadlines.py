"""Deadlines and the limit on connections, both lowered, and the word on a misconfigured proxy."""

import http.client
import json
import socket
import sys
import threading
from contextlib import ExitStack, closing, suppress

import grpc
import httpx2
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from tests.support import shop
from tests.support.api import Member, Reply, error_of, ok
from tests.support.callers import Unfinished, new_address
from tests.support.nginx import nginx_before
from tests.support.server import Server, wait_for

IMPATIENT = """
import runpy, citewell.cli.envoy
citewell.cli.envoy._FEWEST_CONNECTIONS = citewell.cli.envoy._SPARE_CONNECTIONS = 0
citewell.cli.envoy_routes.STALL_SECONDS = 3
runpy.run_module("citewell", run_name="__main__")
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory, with_fake_vendors):
    server = Server(
        tmp_path_factory.mktemp("deadlines"),
        program=(sys.executable, "-c", IMPATIENT),
        CITEWELL_PUBLIC_URL="https://help.shop.example",
        CITEWELL_MAX_OPEN_CALLS="50",
        **with_fake_vendors,
    )
    yield server
    server.stop()


def test_a_stalled_request_ends_while_a_slow_one_and_a_paused_answer_go_on(server, vendor):
    project = Member(server).create_project(chat_provider="openai")
    shop.stock(project)
    vendor.reply("You have", resumed := threading.Event(), " 30 days [1].")
    answer = project.chat(shop.REFUND_QUESTION)
    events = [next(answer)]
    wait_for(lambda: vendor.requests, "the model to be asked")
    text = json.dumps({"title": "Slow", "text": "It came slowly."}).encode().rjust(10_000)

    def unfinished(path):
        return Unfinished(server, "127.0.0.1", path, len(text), project.credential)

    with unfinished(f"{project.path}/documents") as slow:
        sent = 0
        for path in "/v1/chat", f"{project.path}/documents/upload":
            with unfinished(path) as stalled:
                while not stalled.has_response(0.2):
                    slow.send(text[sent : (sent := sent + 1)])
                assert "stopped arriving" in error_of(stalled.response(), 408, "REQUEST_TIMEOUT")
        slow.send(text[sent:])
        assert ok(slow.response())["title"] == "Slow"

    resumed.set()
    assert Reply([*events, *answer]).answered


def test_a_management_call_may_take_longer_to_answer_than_to_arrive(server, vendor):
    project = Member(server).create_project(chat_provider="openai")
    shop.stock(project)
    vendor.reply("You have", resumed := threading.Event(), " 30 days [1].")
    messages = [{"role": "user", "content": shop.REFUND_QUESTION}]
    body = json.dumps({"model": project.id, "messages": messages}).encode()
    path = "/v1/chat/completions"
    with Unfinished(server, "127.0.0.1", path, len(body), project.credential) as call:
        call.send(body)
        wait_for(lambda: vendor.requests, "the model to be asked")
        with Unfinished(server, "127.0.0.1", path, len(body), project.credential) as stalled:
            assert stalled.response().status_code == 408
        resumed.set()
        assert "30 days" in ok(call.response())["choices"][0]["message"]["content"]


def test_connections_in_use_give_up_their_places_near_the_limit(server):
    def is_closed_after_a_call(connection):
        connection.request("GET", "/healthz")
        with connection.getresponse() as reply:
            return json.load(reply) and reply.will_close

    with ExitStack() as stack:
        connections = [
            stack.enter_context(closing(http.client.HTTPConnection("127.0.0.1", server.port)))
            for _ in range(48)
        ]
        assert not is_closed_after_a_call(connections[0])
        wait_for(lambda: any(map(is_closed_after_a_call, connections)), "a connection to close")


def test_a_busy_address_may_hold_half_the_open_calls_and_shuts_nobody_out(server):
    busy, other = new_address(), new_address()

    def is_kept_after_a_call(address):
        connection = http.client.HTTPConnection("127.0.0.1", server.port, 30, (address, 0))
        with closing(connection):
            connection.request("GET", "/mcp")
            with connection.getresponse() as reply:
                return json.load(reply) and not reply.will_close

    wait_for(lambda: is_kept_after_a_call("127.0.0.1"), "earlier tests' connections to close")
    for address in "127.0.0.1", busy:
        assert all(is_kept_after_a_call(address) for _ in range(100))
    assert is_kept_after_a_call("127.0.0.1")
    wait_for(lambda: not is_kept_after_a_call(busy), "the address to be busy")
    with Unfinished(server, busy, "/v1/chat", 1_000_000) as large:
        assert "128 kB" in error_of(large.response(), 413, "TOO_LARGE")

    with ExitStack() as stack:
        for _ in range(25):
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 30, (busy, 0)))
        with pytest.raises(ConnectionError):
            is_kept_after_a_call(busy)
        assert all(is_kept_after_a_call(other) for _ in range(101))


def test_only_so_many_callers_may_watch_its_health(server):
    def watch():
        """The call, and its first status if it has one."""
        call = HealthStub(channel).Watch(HealthCheckRequest())
        with suppress(grpc.RpcError):
            return call, next(call).status
        return call, None

    with server.channel() as channel:
        calls, statuses = zip(*(watch() for _ in range(101)), strict=True)
        assert statuses == (*[HealthCheckResponse.SERVING] * 100, None)
        assert calls[-1].code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        calls[0].cancel()
        wait_for(lambda: watch()[1], "a free place")


def test_the_log_tells_of_a_proxy_that_names_no_caller(server, tmp_path):
    with nginx_before(server, tmp_path) as url:
        httpx2.get(f"{url}/healthz", headers={"origin": "https://shop.example"}, trust_env=False)
    wait_for(lambda: "X-Forwarded-For" in server.output, "the warning")
