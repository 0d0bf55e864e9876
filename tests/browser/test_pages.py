"""The pages that the server itself shows."""

import re

from playwright.sync_api import expect

from tests.browser.driver import OFF_TOPIC_QUESTION, Widget


def sign_up(page):
    page.get_by_label("Email").fill("owner@shop.test")
    page.get_by_label("Password").fill("correct horse battery")
    page.get_by_label("Organisation").fill("Shop")
    page.get_by_role("button", name="Create account").click()


def test_the_demo_answers_from_the_manual(start_server, page, console_errors):
    demo = start_server(command="demo")
    page.goto(demo.url)
    expect(page.locator("#script-tag")).to_contain_text(f'<script src="{demo.url}/widget.js"')
    widget = Widget(page).open()

    widget.ask("How do I add the widget to my site?")
    widget.expect_outcome("quoted")
    expect(widget.reply.locator(".citation")).to_be_visible()

    widget.ask(OFF_TOPIC_QUESTION)
    widget.expect_outcome("refused")
    assert console_errors == []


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
