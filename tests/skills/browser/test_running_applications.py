"""An application runs after a click, apart from the page around it, for each viewer alone."""

from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.support import applications
from tests.support.image_endpoint import FakeImages
from tests.support.pictures import png
from tests.support.vendors import Call
from tests.widget.axe import violations
from tests.widget.embeds.driver import EmbedWidget, bytes_of, calls_of, record_requests

REACH = """() => Object.entries({
  dom: () => parent.document.title,
  hostStorage: () => parent.localStorage.length,
  storage: () => localStorage.length,
  keys: () => indexedDB.open("citewell"),
  cookies: () => document.cookie,
}).map(([name, read]) => {
  try { return [name, read()] } catch (error) { return [name, error.name] }
})"""


@pytest.fixture
def open_shop(server, project, page, visit, script_tag):
    """On a page with a strict CSP."""
    applications.turn_on(project)
    project.update(visitor_shares_enabled=True, visitor_uploads_enabled=True)

    def open_shop(frames=f"http://preview.localhost:{server.port}"):
        own = f"script-src {server.url}; connect-src {server.url}"
        policy = f"default-src 'none'; {own}; frame-src {frames}"
        visit(script_tag(), head=f'<meta http-equiv="Content-Security-Policy" content="{policy}">')
        return EmbedWidget(page).open()

    return open_shop


@pytest.fixture
def page(browser):
    """Unlike the usual one, it lets an application throw."""
    with browser.new_context(reduced_motion="reduce") as context:
        yield context.new_page()


def card_for(widget, question):
    widget.converse(question, "generated")
    return widget.reply.locator(".embed-card[data-kind=application]")


def run(within):
    within.get_by_role("button", name="Run", exact=True).click()
    application = within.page.frame_locator(".preview iframe")
    expect(application.locator("li")).to_have_text(["Sencha", "Assam"])
    return application


def add_minute(application):
    application.get_by_label("Tea").fill("Sencha")
    application.get_by_role("button", name="Add a minute").click()
    return application.locator("output")


def test_it_runs_apart_from_the_page_is_edited_and_runs_again(page, vendor, mode, open_shop):
    widget, requests = open_shop(), record_requests(page.context)
    applications.will_create(vendor)
    card_for(widget, applications.WISH).click()
    expect(widget.dialog).to_contain_text("src/lib/clock.js")
    assert calls_of(requests, "StartPreview") == []

    application = run(widget.dialog)

    expect(add_minute(application)).to_have_text("Sencha: 1 min")
    application.get_by_label("Tea").press("Enter")
    expect(application.locator("output")).to_have_text("Sencha: 2 min")
    expect(application.locator("#ready h1")).to_have_css("color", "rgb(20, 110, 60)")
    for picture in application.locator("img").all():
        expect(picture).to_have_js_property("naturalWidth", 16)
    reach = application.locator("body").evaluate(REACH)
    assert {outcome for _, outcome in reach} == {"SecurityError"}, reach
    application.get_by_role("link", name="About").click()
    expect(application.locator("h1")).to_have_text("About this timer for 2 teas")
    application.get_by_role("button", name="Skip").click()
    expect(application.locator("dialog")).to_be_hidden()
    application.get_by_role("link", name="Back").click()
    expect(application.locator("li")).to_have_count(2)
    expect(page.locator(".preview-problems")).to_be_empty()
    widget.press("Stop")
    expect(page.locator("iframe")).to_have_count(0)
    widget.press("Close")

    applications.will_edit(vendor, diffs=[applications.STEPS_OF_TEN])
    card = card_for(widget, applications.CHANGE)

    expect(add_minute(run(card))).to_have_text("Sencha: 10 min")
    assert len(calls_of(requests, "StartPreview")) == 2
    assert not any(b"Sencha" in bytes_of(request) for request in requests)


def test_a_shares_recipient_runs_it_in_a_session_of_their_own(
    project, page, stranger, vendor, private, open_shop
):
    widget = open_shop()
    applications.will_create(vendor)
    card_for(widget, applications.WISH).wait_for()
    applications.will_edit(vendor, remove=["help/about.html"])
    expect(add_minute(run(card_for(widget, applications.CHANGE)))).to_have_text("Sencha: 1 min")
    widget.press("Share")

    stranger.goto(widget.create_link())
    expect(stranger.get_by_role("button", name="Run", exact=True)).to_be_visible()
    assert violations(stranger) == []
    assert stranger.evaluate("localStorage.length") == 0

    expect(add_minute(run(stranger.locator("main")))).to_have_text("Sencha: 1 min")
    assert len({one.locator("iframe").get_attribute("src") for one in (page, stranger)}) == 2
    assert [item["session_count"] for item in project.list("preview-usage")] == [1, 1]
    (share,) = project.list("shares")
    assert share["embed_count"] == 1 + len(applications.FILES) - 1  # Without the removed file.


def test_pictures_show_in_its_preview_its_download_and_its_share(
    project, page, stranger, vendor, private, open_shop
):
    logo = png(48, 32, (200, 140, 40))
    files = {
        "index.html": '<link rel="stylesheet" href="a.css"><h1>Thé</h1><img src="art/logo.png">'
        '<script>document.body.append(Object.assign(new Image(), {src: "pot.webp"}))</script>',
        "a.css": "h1 { background: url(art/logo.png) }",
    }
    with FakeImages() as service:
        service.add_to(project)
        widget = open_shop()
        vendor.script([Call("image_generation", {"prompt": "A teapot"})], ["It is on its way."])
        widget.converse("Draw a teapot.", "generated")
        widget.reply.locator(".embed-card[data-kind=image]").wait_for()
    widget.upload(("mine.png", "image/png", logo))
    expect(widget.chips).to_have_count(1)
    titles = {"art/logo.png": "mine.png", "pot.webp": "A teapot"}
    applications.will_use_pictures(vendor, "app_create", titles, files=applications.listed(files))
    card_for(widget, applications.WISH).click()

    def check(within):
        within.get_by_role("button", name="Run", exact=True).click()
        pictures = within.page.frame_locator(".preview iframe").locator("img")
        expect(pictures.first).to_have_js_property("naturalWidth", 48)
        expect(pictures.last).to_have_js_property("naturalWidth", 1_000)
        expect(within.locator(".preview-problems")).to_be_empty()
        with within.page.expect_download() as download:
            within.get_by_role("button", name="Download").click()
        assert download.value.suggested_filename == "Tea timer.zip"
        with ZipFile(download.value.path()) as archive:
            saved = {name: archive.read(name) for name in archive.namelist()}
        assert saved.pop("pot.webp")[8:12] == b"WEBP"
        assert saved == {path: text.encode() for path, text in files.items()} | {
            "art/logo.png": logo
        }

    check(widget.dialog)
    widget.press("Share")
    stranger.goto(widget.create_link())
    check(stranger.locator("main"))
    stranger.get_by_role("button", name="art/logo.png").click()
    expect(stranger.locator(".embed-header")).to_contain_text("Uploaded by a visitor")
    (share,) = project.list("shares")
    assert share["embed_count"] == 1 + len(files) + len(titles)  # Without the originals.


def test_the_visitor_is_told_what_went_wrong(server, page, vendor, console_errors, open_shop):
    files = {
        "index.html": '<img src="lost.svg"><script src="a.js"></script><script src="b.js"></script>'
        '<button onclick="location.reload()">Again</button>',
        "a.js": f'fetch("{server.url}/healthz").catch(() => {{}});\nthrow new Error("<b>No</b>");',
        "b.js": "\n\nlocalStorage.clear();",
    }
    widget = open_shop(frames="'none'")
    applications.will_create(vendor, files)
    card_for(widget, applications.WISH).click()
    widget.press("Run")
    expect(page.locator(".preview-problems")).to_contain_text("can’t show the application")
    assert any(f"frame-src http://preview.localhost:{server.port}" in e for e in console_errors)

    widget = open_shop()
    applications.will_create(vendor, files)
    card_for(widget, applications.WISH).click()
    widget.press("Run")

    for error in (
        "no file lost.svg",
        "a.js:2: Error: <b>No</b>",
        "/healthz is none",
        "SecurityError",
    ):
        expect(page.locator(".preview-problems")).to_contain_text(error)
    page.frame_locator("iframe").get_by_role("button", name="Again").click()
    expect(page.locator(".preview")).to_have_attribute("data-state", "idle")
