"""A question's whole way through each vendor's format, and to the skills that call a service."""

import pytest

from citewell.v1.embed_reference_pb2 import (
    EMBED_STATUS_ERROR,
    EMBED_STATUS_FINISHED,
    EMBED_STATUS_PROCESSING,
    EMBED_STATUS_WAITING,
)
from tests.support.image_endpoint import FakeImages
from tests.support.keyholder import MODES, PRIVATE
from tests.support.mcp_server import MCP_SECRET, TeaRoom
from tests.support.search_engines import FakeSearch
from tests.support.skills import chat_of
from tests.support.vendors import CUT_SHORT, Call

SEARCH = Call("web_search", {"query": "brewing tea"})


@pytest.fixture(scope="module")
def room():
    with TeaRoom() as room:
        yield room


@pytest.fixture
def web():
    with FakeSearch() as web:
        yield web


def chat_in(project, provider="openai", **settings):
    project.update(chat_provider=provider, chat_model="any", **settings)
    return chat_of(project)


def call_ids(answer):
    return list(dict.fromkeys(embed.embed_id for embed in answer.each("embed")))


@pytest.mark.parametrize("provider", ["anthropic", "openai", "ollama"])
def test_parallel_calls_run_and_a_miss_goes_back_once(project, vendor, room, web, provider):
    room.add_to(project, "stock")
    web.add_to(project)
    miss = Call("room_stock", {"tea": 7})
    vendor.script(
        ["Let me look.", miss, SEARCH, Call("room_stock", {"tea": "Assam"})],
        [miss],
        [miss, "We have four tins."],
    )
    chat = chat_in(project, provider)
    answer = chat.ask("Do you have Assam, and how is it brewed?")

    assert vendor.refusals == []
    assert answer.text.endswith("We have four tins.")
    assert answer["done"].answered
    first, second, last = (one for one in vendor.requests if one.tool_names or one.tool_results)
    assert {"room_stock", "web_search"} <= set(first.tool_names)
    missed, found, stocked = second.tool_results
    assert second.tool_errors == [missed]
    assert 'must be of the type "string"' in missed
    assert "Steep green tea" in found
    assert "tins: 4" in stocked
    assert len(last.tool_errors) == 2
    assert not (last.tool_names and last.conversation.may_call)
    assert MCP_SECRET.split()[1] not in str(vendor.requests)

    statuses = [embed.status for embed in chat.visitor.embeds(*call_ids(answer))]
    assert statuses == [EMBED_STATUS_FINISHED, EMBED_STATUS_FINISHED, EMBED_STATUS_ERROR]


@pytest.mark.parametrize("mode", MODES)
def test_a_search_is_marked_and_has_thumbnails_unless_private(project, vendor, web, mode):
    web.add_to(project, "brave")
    vendor.script([SEARCH, Call("web_search", '{"query": "cut'), CUT_SHORT])
    chat = chat_in(project, privacy_mode=mode)
    [call_id] = call_ids(chat.ask("How is tea brewed?"))
    chat.watch()

    parent, pages = chat.latest(call_id), chat.children(call_id)
    assert (parent.preview["external"], parent.preview["cards"]) == (True, [])
    assert [page.type for page in pages] == ["website"] * 3
    assert web.queries == ["brewing tea"]
    if mode == PRIVATE:
        assert parent.preview["pictures"] == web.asked_for("/thumbnails/") == []
    else:
        assert parent.preview["pictures"] == [page.id for page in pages]
        assert chat.file_of(pages[0])[8:12] == b"WEBP"


def test_a_picture_and_a_confirmed_write_come_after_the_answer(project, vendor, room):
    room.add_to(project, "book")
    room.calls.clear()
    with FakeImages() as images:
        images.add_to(project)
        images.gate.clear()
        calls = [Call("image_generation", {"prompt": "A teapot"}), Call("room_book", {"guests": 2})]
        vendor.script(calls, ["On its way."])
        chat = chat_in(project)
        answer = chat.ask("Draw a teapot, and book a table for two.")
        drawing, booking = chat.visitor.embeds(*call_ids(answer))
        assert answer.text == "On its way."
        assert (drawing.status, booking.status) == (EMBED_STATUS_PROCESSING, EMBED_STATUS_WAITING)
        assert room.calls == []

        images.gate.set()
        chat.visitor.call("ConfirmEmbed", embed_id=booking.embed_id)
        chat.watch()

    [picture], [receipt] = map(chat.children, call_ids(answer))
    assert (picture.fields["alt"], chat.file_of(picture)[8:12]) == ("A teapot", b"WEBP")
    assert receipt.content.startswith("Booked for 2.")
    assert room.calls == [("book", {"guests": 2}, None)]
