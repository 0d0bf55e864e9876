"""An owner adds, tests and removes skills in the dashboard."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.dashboard.driver import Dashboard
from tests.dashboard.faults import faults
from tests.support.example_shop import API_KEY, ExampleShop
from tests.support.fake_service import FakeService
from tests.support.mcp_server import MCP_SECRET, TeaRoom

SECRET = "Bearer sesame-0123456789"
MARKUP = "<img src=x onerror=alert(1)>"


class Orders(FakeService):
    def answer(self, request):
        return {"order": {"state": f"Shipped {MARKUP}", "margin": "secret margin"}}


@pytest.fixture
def orders():
    with Orders() as orders:
        yield orders


@pytest.fixture
def dashboard(page, server, project):
    return Dashboard(page, server, project.id).sign_in(project.member.email)


def part(dashboard, name):
    return dashboard.main.get_by_role("region", name=name)


def test_an_http_tool_is_defined_and_tested_and_a_write_takes_two_clicks(
    dashboard, page, project, orders
):
    dashboard.open("skills")
    dashboard.link("Add HTTP tool").click()
    dashboard.fill({"Title": "Your order", "Name": "Orders!", "Secret": SECRET})
    dashboard.fill({"Address": f"{orders.url}/orders/{{number}}", "Identity’s name": "X-Customer"})
    dashboard.field("Visitor’s identity").select_option(label="In a header")
    dashboard.button("Add “number” from the address").click()
    dashboard.field("Type of parameter 1").select_option(label="Whole number")
    dashboard.button("Add a field").click()
    dashboard.fill({"Path to the items": "order", "Name of field 1": "State"})
    dashboard.fill({"Path of field 1": "state["})

    dashboard.button("Add skill").click()
    mapping = dashboard.main.get_by_role("group", name="Fields")
    expect(mapping).to_have_accessible_description(re.compile("mapping is not valid"))
    expect(mapping).to_be_focused()
    dashboard.field("Path of field 1").fill("state")
    dashboard.button("Add skill").click()
    expect(dashboard.field("Name")).to_have_accessible_description(re.compile("^Name "))
    dashboard.field("Name").fill("orders")
    dashboard.button("Add skill").click()
    expect(dashboard.title).to_have_text("Your order")
    expect(dashboard.field("Secret")).to_have_value("")

    dashboard.field("number").fill("7")
    dashboard.button("Run test").click()
    expect(dashboard.main).to_contain_text("needs a visitor who is signed in")
    dashboard.field("As the visitor").fill("u1")
    dashboard.button("Run test").click()
    expect(part(dashboard, "What the visitor gets")).to_contain_text(f"Shipped {MARKUP}")
    expect(part(dashboard, "What the model reads")).to_contain_text("Shipped")
    expect(dashboard.main).not_to_contain_text("secret margin")
    (sent,) = orders.requests
    assert (sent.path, sent.headers["x-customer"]) == ("/orders/7", "u1")

    dashboard.field("Method").select_option("POST")
    dashboard.button("Edit as JSON Schema").click()
    schema = json.loads(dashboard.field("JSON Schema").input_value())
    schema["properties"]["reason"] = {"type": "string", "enum": ["late", "broken"]}
    dashboard.field("JSON Schema").fill(json.dumps(schema)[:-1])
    dashboard.button("Save changes").click()
    expect(dashboard.main).to_contain_text("Parameters must be JSON")
    dashboard.field("JSON Schema").fill(json.dumps(schema))
    dashboard.save()
    assert project.list("skills")[0]["http"]["parameters"] == schema

    dashboard.button("Show the request").click()
    expect(dashboard.button("Send it for real")).to_be_enabled()
    dashboard.field("reason").fill("late")
    expect(dashboard.button("Send it for real")).to_be_disabled()
    dashboard.button("Show the request").click()
    expect(part(dashboard, "The request")).to_contain_text(re.compile(r"POST .*/orders/7[^$]*late"))
    assert faults(page) == []
    assert len(orders.requests) == 1
    dashboard.button("Send it for real").dblclick()
    expect(dashboard.main).to_contain_text("It works")
    (_, sent) = orders.requests
    assert (json.loads(sent.body), sent.headers["authorization"]) == ({"reason": "late"}, SECRET)


def test_a_skill_is_switched_changed_by_two_read_by_an_editor_and_deleted(
    dashboard, page, server, project, orders
):
    skill = project.add_skill("http", {"url": orders.url}, title="Stock", secret=SECRET)
    dashboard.open("skills")
    expect(dashboard.main).to_contain_text("It needs a chat model")
    assert faults(page) == []
    switch = dashboard.field("Turned on: Stock")
    expect(switch).to_be_checked()
    with page.expect_response("**/UpdateSkill"):
        switch.click(force=True)  # It moves a task after the click, and `uncheck` does not wait.
    expect(switch).not_to_be_checked()
    assert not skill.read()["enabled"]

    dashboard.link("Stock").click()
    dashboard.field("Time limit").fill("5")
    dashboard.field("Remove the stored one").check()
    skill.update(description="Theirs.")
    dashboard.button("Save changes").click()
    dashboard.button("Overwrite with mine").click()
    expect(dashboard.button("Discard")).to_be_hidden()
    saved = skill.read()
    assert (saved["description"], saved["has_secret"]) == ("Theirs.", False)
    assert saved["http"]["time_limit_seconds"] == 5

    with page.context.browser.new_context() as context:
        editor = Dashboard(context.new_page(), server, project.id)
        editor.sign_in(project.member.colleague("EDITOR").email).open(f"skills/{skill.id}")
        expect(editor.main).to_contain_text("Only an owner can make changes")
        expect(editor.field("Address")).to_be_disabled()
        expect(editor.button("Run test").or_(editor.button("Delete"))).to_have_count(0)

    dashboard.button("Delete").click()
    dashboard.confirm("Delete")
    expect(dashboard.title).to_have_text("Skills")
    assert project.list("skills") == []


def test_operations_are_chosen_from_an_openapi_description(dashboard, page, project):
    upload = {"requestBody": {"required": True, "content": {"image/png": {}}}}
    described = {"openapi": "3.1.0", "paths": {"/photos": {"post": upload}}}
    with ExampleShop(project) as shop:
        dashboard.open("skills/import")
        page.get_by_role("radio", name="File").click()
        dashboard.field("The API’s address").fill(shop.url)
        file = {"name": "api.json", "mimeType": "", "buffer": json.dumps(described).encode()}
        page.locator("input[type=file]").set_input_files(file)
        dashboard.button("List its operations").click()
        expect(dashboard.field("POST /photos")).to_be_disabled()
        expect(dashboard.main).to_contain_text("Its body is not JSON.")

        page.get_by_role("radio", name="Address").click()
        address = f"{shop.url}/openapi.yaml"
        dashboard.fill({"The description’s address": address, "The API’s address": ""})
        dashboard.button("List its operations").click()
        dashboard.field("GET /orders").check()
        dashboard.field("POST /orders/{number}/cancel").check()
        dashboard.field("Secret").fill(API_KEY)
        expect(dashboard.field("The description’s address")).to_have_value(address)
        assert faults(page) == []
        dashboard.button("Add 2 skills").click()

        dashboard.link("Your orders").click()
        dashboard.field("As the visitor").fill("customer-2")
        dashboard.button("Run test").click()
        expect(part(dashboard, "What the visitor gets").get_by_role("table")).to_contain_text(
            "2001"
        )
    added = {skill["name"]: skill["enabled"] for skill in project.list("skills")}
    assert added == {"list_orders": False, "cancel_order": False}


def test_an_mcp_servers_tools_are_allowed_one_by_one(dashboard, page, project):
    with TeaRoom() as room:
        earlier = [{"name": "stock", "description": "As it was."}, {"name": "takeaway"}]
        project.add_skill("mcp", {"url": room.url, "tools": earlier}, name="room")
        dashboard.open(f"skills/{project.list('skills')[0]['id']}")
        dashboard.button("Discover tools").click()
        expect(dashboard.main).to_contain_text("The tools could not be listed")
        dashboard.field("Secret").fill(MCP_SECRET)
        expect(dashboard.button("Discover tools")).to_be_disabled()
        dashboard.save()

        dashboard.button("Discover tools").click()
        expect(dashboard.main).to_contain_text("The server no longer offers it.")
        dashboard.field("book").check()
        dashboard.field("recite").check()
        assert faults(page) == []
        dashboard.field("takeaway").uncheck()
        dashboard.button("Take its version").click()
        dashboard.field("Only reads, so do not ask the visitor first: stock").check()
        dashboard.save()
        allowed = project.list("skills")[0]["mcp"]["tools"]
        reads = {tool["name"]: tool["read_only"] for tool in allowed}
        assert reads == {"stock": True, "book": False, "recite": False}

        dashboard.field("Tool").select_option("room_stock")
        dashboard.field("tea").fill("Assam")
        dashboard.button("Run test").click()
        expect(part(dashboard, "What the model reads")).to_contain_text("Assam")
        assert room.calls == [("stock", {"tea": "Assam"}, None)]


def test_the_forms_of_the_other_kinds_keep_their_settings(dashboard, project, orders):
    typed = {
        "Web search": {"Address": orders.url, "Results": "3"},
        "Image generation": {"Address": orders.url, "Model": "painter", "API key": "key"},
        "Code runs": {"Memory limit": "128"},
        "Application": {"Previews a day": "4"},
    }
    dashboard.open("skills")
    for kind, values in typed.items():
        dashboard.link(f"Add {kind}").click()
        dashboard.fill(values)
        dashboard.button("Add skill").click()
        expect(dashboard.title).to_have_text(kind)
        dashboard.go_to("Skills")
        expect(dashboard.link(f"Add {kind}")).to_have_count(0)
    search, images, runs, application = project.list("skills")
    assert search["web_search"]["result_count"] == 3
    assert (images["image_generation"]["model"], images["has_secret"]) == ("painter", True)
    assert runs["code_run"]["memory_limit_mb"] == 128
    assert application["application"]["daily_previews_per_viewer"] == 4
