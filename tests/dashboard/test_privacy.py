"""Private conversations, a transcript's embeds, and shares."""

import uuid

import pytest
from playwright.sync_api import expect

from tests.dashboard.faults import faults
from tests.support import tea_site
from tests.support.api import error_of, ok
from tests.support.keyholder import Keyholder
from tests.support.shop import OFF_TOPIC_QUESTION, REFUND_QUESTION, stock

SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><text>Rooibos</text></svg>'


def choose_private(page):
    page.get_by_role("radio", name="Private").click()


def upload_drawing(chat):
    embed_id, preview = str(uuid.uuid4()), {"file_name": "plan.svg", "media_type": "image/svg+xml"}
    version = chat.encrypted(embed_id, 1, "image", "title: Plan", preview, SVG)
    return chat.call("StoreEmbed", embed_id=embed_id, encrypted=version).embed_id


def test_the_settings_are_saved(dashboard, page, project):
    dashboard.open("settings/privacy")
    expect(dashboard.main).to_contain_text("no outside audit")
    choose_private(page)
    for name in "Add files", "Share results":
        page.get_by_role("switch", name=name).check(force=True)
    dashboard.field("Storage for visitors, in MB").fill("0")
    dashboard.button("Save changes").click()
    expect(dashboard.field("Storage for visitors, in MB")).to_have_attribute("aria-invalid", "true")
    dashboard.field("Storage for visitors, in MB").fill("25")
    dashboard.save()

    saved = ok(project.get(project.path))
    assert saved["privacy_mode"] == "PRIVACY_MODE_PRIVATE"
    allowed = [saved[f"visitor_{it}_enabled"] for it in ("uploads", "shares", "edits")]
    assert (allowed, saved["visitor_storage_limit_mb"]) == ([True, True, False], 25)


def test_a_new_project_can_be_private(dashboard, page, owner):
    dashboard.open("/new")
    dashboard.field("Name").fill("Clinic")
    choose_private(page)
    dashboard.button("Create project").click()
    expect(dashboard.title).to_have_text("Get started")

    modes = {it["name"]: it["privacy_mode"] for it in ok(owner.get("/v1/projects"))["items"]}
    assert modes["Clinic"] == "PRIVACY_MODE_PRIVATE"


def test_a_private_conversation_shows_how_it_went_and_why_there_is_no_text(
    dashboard, page, project
):
    stock(project)
    project.update(privacy_mode="PRIVACY_MODE_PRIVATE")
    chat = Keyholder.on_the_site(project).chat()
    reply_id = chat.ask(REFUND_QUESTION)["conversation"].message_id
    chat.ask(OFF_TOPIC_QUESTION)
    ok(project.post(f"/v1/messages/{reply_id}/feedback", rating="RATING_UP"))

    dashboard.open("gaps")
    expect(dashboard.main).to_contain_text("only if the visitor sends it")
    dashboard.link("Conversations").click()
    expect(dashboard.main).to_contain_text("a search for words does not find it")
    dashboard.link("Private conversation").click()
    for text in "no stored key", "Quoted from the content", "Rated helpful", "Refused: no passage":
        expect(dashboard.main).to_contain_text(text)
    expect(dashboard.button("Correct this answer")).to_have_count(0)
    assert faults(page) == []
    dashboard.link("Why did it say that?").last.click()
    for text in "This conversation is private", "was searched", "The question was refused":
        expect(dashboard.main).to_contain_text(text)
    expect(dashboard.main).not_to_contain_text("Where the time went")


@pytest.mark.parametrize("screen", ["widget", "conversations"], ids=["preview", "test bot"])
def test_the_widget_answers_in_a_private_projects_dashboard(dashboard, page, project, screen):
    stock(project)
    project.update(privacy_mode="PRIVACY_MODE_PRIVATE")
    dashboard.open(screen)
    widget = dashboard.framed_widget() if screen == "widget" else dashboard.open_test_bot()
    widget.ask(REFUND_QUESTION)
    expect(widget.reply).to_contain_text("30 days")
    (conversation,) = ok(project.get("/v1/conversations", project_id=project.id))["items"]
    assert (conversation["privacy_mode"], conversation["test"]) == ("PRIVACY_MODE_PRIVATE", True)


def test_a_transcript_shows_cards_and_files(dashboard, page, project, site, console_errors):
    site.pages = tea_site.pages()
    project.crawl(site.url)
    project.update(visitor_uploads_enabled=True)
    chat = Keyholder.on_the_site(project).chat()
    chat.ask("How much is the Connoisseur plan?")
    chat.results(chat.ask("What does the kyusu teapot look like?"))
    files = [upload_drawing(chat), chat.upload("note.txt", b"My locker's code is 4711.").embed_id]
    chat.ask("What is my locker's code?", embed_ids=files)
    page.set_viewport_size({"width": 1280, "height": 3_000})
    dashboard.open(f"conversations/{chat.id}")

    def card(name):
        return dashboard.main.get_by_role("group", name=name)

    expect(card("Table: Prices").get_by_role("row")).to_have_count(3)
    expect(card("Picture: A red kyusu").locator("img")).to_have_js_property("naturalWidth", 1_000)
    expect(card("Web page")).to_have_count(0)
    dashboard.main.get_by_role("button", name="Show all results").first.click()
    expect(card("Web page: Subscriptions")).to_be_visible()

    expect(dashboard.main).to_contain_text("note.txt › The visitor’s own file")
    with page.expect_download() as download:
        card("plan.svg").get_by_role("button", name="Download").click()
    assert (download.value.suggested_filename, download.value.path().read_bytes()) == (
        "plan.svg",
        SVG,
    )
    expect(card("plan.svg").locator("img")).to_have_count(0)
    assert (faults(page), console_errors) == ([], [])


def test_a_share_is_listed_and_revoked(dashboard, page, project):
    project.update(visitor_shares_enabled=True)
    chat = Keyholder.on_the_site(project).chat()
    reply_id = chat.ask("Hello")["conversation"].message_id
    public = chat.share(reply_id, has_password=True)
    chat.share(reply_id, share_mode="SHARE_MODE_SHARED_WITH_USER", recipient_subject="ana")
    content = f"/v1/shares/{public.id}/content"
    ok(project.server.http.get(content))

    dashboard.open("shares")
    expect(dashboard.row("Anyone with the link")).to_contain_text("With a password")
    assert faults(page) == []
    dashboard.field(f"Select {public.path}").check()
    dashboard.button("Revoke").click()
    dashboard.confirm("Revoke")

    expect(dashboard.row("Anyone with the link")).to_be_hidden()
    expect(dashboard.row("Only ana")).to_be_visible()
    error_of(project.server.http.get(content), 404, "NOT_FOUND")
