from playwright.sync_api import expect

from tests.dashboard.faults import PHONE
from tests.support.api import Client, error_of, ok
from tests.support.image_endpoint import FakeImages
from tests.support.pictures import PIXEL
from tests.support.shop import OFF_TOPIC_QUESTION
from tests.support.skills import WITH_MODEL
from tests.widget.axe import violations


def test_the_preview_shows_changes_that_visitors_get_only_once_saved(dashboard, project):
    def saved():
        return ok(project.get(f"{project.path}/widget-config"))

    dashboard.open("widget")
    preview = dashboard.framed_widget()
    preview.converse(OFF_TOPIC_QUESTION, "refused")
    dashboard.fill({"Name": "Tea guide", "Starter questions": "How hot?\nHow long?"})
    expect(preview.panel.get_by_role("heading", level=2)).to_have_text("Tea guide")
    expect(preview.button("How long?")).to_be_visible()
    expect(dashboard.field("Starter questions")).to_be_focused()

    picture = {"name": "face.png", "mimeType": "image/png", "buffer": PIXEL}
    dashboard.main.locator("[type=file]").set_input_files(picture)
    expect(preview.panel.locator(".avatar img")).to_be_visible()
    assert saved()["name"] == ""

    dashboard.save()
    assert saved()["starter_questions"] == ["How hot?", "How long?"]


def test_the_preview_names_the_hosts_of_a_private_projects_skills(dashboard, project):
    project.update(privacy_mode="PRIVACY_MODE_PRIVATE", **WITH_MODEL)
    with FakeImages() as service:
        service.add_to(project)
        dashboard.open("widget")
        expect(dashboard.framed_widget().panel).to_contain_text("what you write to 127.0.0.1")


def test_the_test_bot_leaves_a_test_conversation_and_no_gap(dashboard, page, project):
    dashboard.open("conversations")
    dashboard.open_test_bot().ask(OFF_TOPIC_QUESTION)

    expect(dashboard.row(OFF_TOPIC_QUESTION)).to_contain_text("Test")
    assert project.list("knowledge-gaps") == []

    screen, bot = dashboard.main.bounding_box(), page.locator("#test-bot").bounding_box()
    assert screen["x"] + screen["width"] <= bot["x"]
    assert violations(page) == []
    dashboard.button("Close the test bot").click()
    expect(dashboard.button("Test the assistant")).to_be_focused()

    page.set_viewport_size(PHONE)
    button = dashboard.button("Test the assistant").bounding_box()
    assert button["y"] + button["height"] <= dashboard.main.bounding_box()["y"]
    expect(dashboard.open_test_bot().questions).to_contain_text(OFF_TOPIC_QUESTION)


def test_a_key_keeps_to_its_origins_until_it_is_revoked(dashboard, server):
    dashboard.open("embed")
    dashboard.button("New key").click()
    dashboard.fill({"Name": "Blog", "Allowed origins": "https://blog.test"})
    dashboard.confirm("Create key")
    visitor = Client(server, dashboard.shown_once())

    def call_from(origin):
        return visitor.request("GET", "/v1/widget-config", {"origin": origin})

    expect(dashboard.main).to_contain_text(f'data-key="{visitor.credential}"')
    ok(call_from("https://blog.test"))
    error_of(call_from("https://other.test"), 403, "ORIGIN_NOT_ALLOWED")

    dashboard.choose("Actions for Blog", "Revoke")
    dashboard.confirm("Revoke")
    expect(dashboard.row("Blog")).to_contain_text("Revoked")
    expect(dashboard.main).not_to_contain_text(visitor.credential)
    error_of(call_from("https://blog.test"), 401, "UNAUTHENTICATED")


def test_the_tag_names_its_key_and_keeps_it_when_another_is_made(dashboard, project):
    dashboard.open("embed")
    dashboard.button("Create the tag").dblclick()
    expect(dashboard.main).to_contain_text("This tag holds the key Website")
    tag = dashboard.main.locator("pre").first
    first = tag.inner_text()
    assert [key["name"] for key in project.list("api-keys")].count("Website") == 1

    dashboard.button("New key").click()
    dashboard.field("Name").fill("Blog")
    dashboard.confirm("Create key")
    key = dashboard.shown_once()
    expect(tag).to_have_text(first)
    dashboard.field("Key in the tag").select_option(index=1)
    expect(tag).to_contain_text(key)
