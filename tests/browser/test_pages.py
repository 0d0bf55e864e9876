"""The pages that the server itself shows."""

import re
from mimetypes import guess_type

from playwright.sync_api import expect

from citewell import bundled
from tests.browser.axe import violations
from tests.browser.driver import REFUND_QUESTION, Widget
from tests.support.site import plain


def sign_up(page):
    page.get_by_label("Email").fill("owner@shop.test")
    page.get_by_label("Password").fill("correct horse battery")
    page.get_by_label("Organisation").fill("Shop")
    page.get_by_role("button", name="Create account").click()


def test_the_demo_answers_from_the_manual(start_server, page, console_errors):
    demo = start_server(command="demo")
    page.goto(demo.url)
    expect(page.locator("#script-tag")).to_contain_text(f'<script src="{demo.url}/widget.js"')
    assert violations(page) == []
    widget = Widget(page).open()

    for starter in widget.panel.locator(".starter").all_text_contents():
        widget.button("New conversation").click()
        widget.button(starter).click()
        widget.expect_outcome("quoted")
        expect(widget.reply.locator(".citation")).to_be_visible()

    page.get_by_role("button", name="Who won the 2018 World Cup?").click()
    widget.expect_outcome("refused")

    page.get_by_role("link", name="a page that tries to break it").click()
    expect(page.get_by_role("heading", level=1)).to_have_css("letter-spacing", "4px")
    expect(widget.questions.last).to_have_css("letter-spacing", "normal")
    assert console_errors == []


def test_the_landing_page_works_from_another_host(shop, server, site, page):
    folder = bundled.WEB_FILES / "landing"
    html = (folder / "index.html").read_text().replace("https://chat.example.com", server.url)
    site.pages["/about/"] = html.replace("pub_…", shop.create_key("PUBLISHABLE"))
    for file in (folder / "static").iterdir():
        site.pages[f"/about/static/{file.name}"] = plain(file.read_bytes(), guess_type(file)[0])
    page.goto(f"{site.url}/about/")

    page.get_by_role("button", name="Who won the 2018 World Cup?").click()

    Widget(page).expect_outcome("refused")


def test_the_hosted_page_is_all_widget(shop, server, style, page, console_errors):
    style(name="Tea guide")
    page.goto(f"{server.url}/chat/{shop.create_key('PUBLISHABLE')}")
    widget = Widget(page)
    widget.ask(REFUND_QUESTION)

    widget.expect_outcome("quoted")
    expect(page).to_have_title("Tea guide")
    assert widget.panel.bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
    assert violations(page) == console_errors == []
    assert server.http.get(f"/chat/{shop.credential}").status_code == 404


def test_the_home_page_gives_next_steps_to_copy(server, page, console_errors):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(server.url)
    expect(page.get_by_role("heading", level=1)).to_have_text("Citewell is running")

    page.get_by_role("button", name="Copy").last.click()

    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith(f'<script src="{server.url}/widget.js"')
    assert console_errors == []


def test_the_setup_link_survives_failures_and_ends_in_a_working_tag(start_server, page, visit):
    fresh = start_server()
    page.goto(f"{fresh.url}/setup#wrong")
    sign_up(page)
    expect(page.get_by_role("alert")).to_contain_text("setup link")

    calls = []
    page.on("request", lambda request: calls.append(request.url.rpartition("/")[2]))
    page.route("**/CreateApiKey", lambda route: route.abort(), times=1)
    page.goto(re.search(r"http\S+/setup#\S+", fresh.output)[0])
    sign_up(page)
    expect(page.get_by_role("alert")).to_contain_text("Your account exists")
    page.get_by_role("button", name="Retry").click()

    expect(page.locator("#ingest-command")).to_contain_text("citewell ingest FOLDER --key sk_")
    assert (calls.count("SignUp"), calls.count("CreateProject")) == (1, 1)
    assert page.url == f"{fresh.url}/setup"
    widget = visit(page.locator("#script-tag").text_content()).open()
    widget.ask("Hello")
    widget.expect_outcome("small-talk")
