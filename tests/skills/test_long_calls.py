"""Calls that are cancelled alone, or outlive their stream or their server."""

import signal

from tests.support.api import Member
from tests.support.example_shop import ExampleShop
from tests.support.image_endpoint import FakeImages
from tests.support.keyholder import MODES
from tests.support.server import wait_for
from tests.support.skills import WITH_MODEL, calls_in, chat_of, status_of, statuses
from tests.support.vendors import Call

PAINT = Call("image_generation", {"prompt": "A teapot"})


def test_one_of_two_calls_is_cancelled_and_the_answer_goes_on(project, vendor, example_shop):
    visitor = project.visitor()
    headers = {
        "x-visitor-token": "t" * 20,
        "x-visitor-identity": example_shop.identity_of("customer-1"),
    }
    both = [Call(tool, {"number": 1001}) for tool in ("track_parcel", "get_order")]
    vendor.script(both, ["It has shipped."])

    embeds = []
    for name, event in visitor.chat("Where is my order?", headers):
        embeds += [event] if name == "embed" else []
        if name == "embed" and event["status"] == "EMBED_STATUS_FINISHED":
            visitor.request("POST", f"/v1/embeds/{embeds[0]['embed_id']}/cancel", headers, json={})

    assert (name, embeds[-1]["status"]) == ("done", "EMBED_STATUS_CANCELLED")
    assert vendor.requests[-1].tool_errors == ["The visitor cancelled it."]


def test_a_restart_resumes_a_read_in_standard_mode_alone(start_server, vendor, with_fake_vendors):
    server = start_server(**with_fake_vendors)
    member = Member(server)
    with FakeImages() as images, ExampleShop(member.create_project(**WITH_MODEL)) as shop:
        images.gate.clear()
        chats = []
        for mode in MODES:
            images.add_to(project := member.create_project(privacy_mode=mode, **WITH_MODEL))
            vendor.script([PAINT], ["It is on its way."])
            answer = (chat := chat_of(project)).ask("Paint a teapot")
            assert (statuses(answer), answer["done"].answered) == ([["processing"]], True)
            chats.append(chat)

        shop.add_skills("track_parcel")["track_parcel"].update(http={"writes": True})
        vendor.script([Call("track_parcel", {"number": 1001})], ["Please confirm."])
        chats.append(chat := chat_of(shop.project, shop))
        chat.visitor.call("ConfirmEmbed", embed_id=calls_in(chat, chat.ask("Track it"))[0].id)
        wait_for(shop.orders.carrier_asked.is_set)

        server.stop(signal.SIGKILL)
        shop.orders.carrier_asked.clear()
        images.gate.set()
        server.sql("UPDATE embed SET deadline_at = created_at")  # As it is half a minute later.
        server.restart()

        endings = [status_of(one.watch()[-1].embed) for one in chats]
        assert endings == ["finished", "error", "error"]
        (picture,) = chats[0].children(chats[0].read().messages[-1].embeds[0].embed_id)
        assert chats[0].file_of(picture).startswith(b"RIFF")
        assert not shop.orders.carrier_asked.is_set()
