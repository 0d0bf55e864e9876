"""What a member sees of the calls that the model made."""

from playwright.sync_api import expect

from citewell.v1.embed_reference_pb2 import EMBED_STATUS_WAITING
from tests.dashboard.driver import Dashboard
from tests.dashboard.faults import faults
from tests.support import shop
from tests.support.example_shop import ExampleShop
from tests.support.keyholder import PRIVATE, Keyholder
from tests.support.vendors import Call

FILES = [{"path": "index.html", "content": "<h1>Steep it</h1>"}]


def test_a_trace_shows_each_call_and_follows_a_write(page, server, project, vendor):
    project.update(chat_provider="openai", chat_model="any")
    project.add_text("Refund policy", shop.REFUNDS)
    application = project.add_skill("application")
    dashboard = Dashboard(page, server, project.id).sign_in(project.member.email)
    page.set_viewport_size({"width": 1280, "height": 2400})  # Cards load as they come into view.

    def card(title):
        return dashboard.main.get_by_role("group", name=f"Skill: {title}", exact=True)

    def ask_and_open_the_trace(visitor, *calls):
        vendor.script(list(calls), ["That is all."])
        answer = visitor.chat().ask("Where is my order?")
        begun = answer["conversation"]
        dashboard.open(f"conversations/{begun.conversation_id}/{begun.message_id}")
        return answer.each("embed")

    with ExampleShop(project) as site:
        site.add_skills()
        visitor = Keyholder.on_the_site(project, site.identity_of("customer-1"))
        embeds = ask_and_open_the_trace(
            visitor,
            Call("list_orders", {}),
            Call("get_order", {"number": 2001}),
            Call("track_parcel", {"number": "soon"}),
            Call("application_create", {"name": "Timer", "files": FILES}),
            Call("cancel_order", {"number": 1002}),
        )
        expect(dashboard.main).to_contain_text("It made 5 skill calls")
        expect(dashboard.row("track_parcel")).to_contain_text("Turned back")
        expect(dashboard.row("get_order")).to_contain_text("Failed")
        expect(card("Your orders").get_by_role("table")).to_contain_text("1001")
        expect(card("Your order")).to_contain_text("You have no order 2001")
        expect(card("Cancel an order")).to_contain_text("/orders/1002/cancel")
        expect(card("Cancel an order")).to_contain_text("Nothing is sent until")
        dashboard.button("Show its files").click()
        expect(dashboard.main.get_by_role("group", name="index.html")).to_contain_text("<h1>Steep")
        (write,) = {one.embed_id for one in embeds if one.status == EMBED_STATUS_WAITING}
        visitor.call("ConfirmEmbed", embed_id=write)
        assert faults(page) == []
        card("Cancel an order").scroll_into_view_if_needed()
        expect(card("Cancel an order")).to_contain_text("confirmed this, and it was sent")

        calls = list(dict.fromkeys(one.embed_id for one in embeds))
        (timer,) = visitor.embeds(calls[2])[0].embed_ids
        visitor.call("StartPreview", embed_id=timer)
        dashboard.open(f"skills/{application.id}")
        viewer = dashboard.row(visitor.embeds(timer)[0].hashed_user_id[:12])
        expect(viewer.get_by_role("cell").nth(1)).to_have_text("1")

        project.update(privacy_mode=PRIVATE)
        ask_and_open_the_trace(visitor, Call("get_order", {"number": 1001}))
        expect(dashboard.row("Only the visitor can see which")).to_contain_text("Finished")
        expect(dashboard.main).not_to_contain_text("get_order")
