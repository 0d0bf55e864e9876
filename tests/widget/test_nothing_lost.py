"""A visitor's slips and moves lose nothing, and what happens is explained."""

import time

import jwt
import pytest
from playwright.sync_api import expect

from tests.support.api import ok
from tests.support.handoffs import EMAIL, MESSAGE
from tests.support.keyholder import PRIVATE
from tests.widget.axe import violations
from tests.widget.driver import REFUND_QUESTION, Widget

BEGINNING = "Counting from the day of delivery, you have"
CONTENT = "<main><h1>Shop</h1></main>"
# A draft is encrypted before it is stored, so this waits until storage has held still.
SAVED_DRAFT = """async () => {
  for (let last, tries = 100; tries--; await new Promise((resume) => setTimeout(resume, 200))) {
    const stored = JSON.stringify(sessionStorage);
    if (stored === last && stored.includes(":draft:")) return stored;
    last = stored;
  }
}"""
DELETE = "Delete question and answer"


def test_a_double_click_and_an_early_enter_both_ask(widget, model, resume):
    model.reply(f"{BEGINNING} ", resume, "30 days for items[1] too [1].")
    widget.input.fill(REFUND_QUESTION)
    widget.button("Send").dblclick(delay=30)
    expect(widget.reply).to_contain_text("Counting")

    widget.ask("Thanks")
    expect(widget.panel).to_contain_text("will be sent when the answer is finished")
    resume.set()

    widget.expect_outcome("small-talk")
    expect(widget.replies.first).to_have_attribute("data-outcome", "generated")
    expect(widget.replies.first).to_contain_text("items[1] too")
    expect(widget.replies.first.locator(".marker")).to_have_count(1)
    expect(widget.input).to_have_value("")


@pytest.mark.parametrize("mode", [PRIVATE, "PRIVACY_MODE_STANDARD"])
def test_an_answer_and_drafts_go_on_at_the_next_page(shop, visit, script_tag, model, resume, mode):
    shop.update(privacy_mode=mode, handoff_enabled=True)
    model.reply(f"{BEGINNING} ", resume, "30 days [1].")
    tag = script_tag()
    widget = visit(tag).open()
    widget.ask(REFUND_QUESTION)
    expect(widget.reply).to_contain_text(BEGINNING)
    widget.input.fill("And for gifts?")
    widget.call("handoff")
    widget.handoff_email.fill(EMAIL)
    widget.handoff_message.fill(MESSAGE)
    stored = widget.page.evaluate(SAVED_DRAFT)
    assert "gifts" not in stored

    visit(tag)

    expect(widget.reply).to_contain_text(BEGINNING)
    expect(widget.button("Stop")).to_be_visible()
    resume.set()
    widget.expect_outcome("generated")
    expect(widget.reply).to_contain_text(f"{BEGINNING} 30 days")
    expect(widget.reply.locator(".citation-title")).to_have_text("Returns")
    assert len(model.requests) == 1
    expect(widget.input).to_have_value("And for gifts?")
    widget.call("handoff")
    expect(widget.handoff_email).to_have_value(EMAIL)
    expect(widget.handoff_message).to_have_value(MESSAGE)


def test_a_draft_is_shown_only_to_the_person_who_typed_it(project, page, visit, script_tag):
    secret = ok(project.post(f"{project.path}/identity-secret"))["secret"]
    token = jwt.encode({"sub": "ann", "exp": int(time.time()) + 600}, secret, "HS256")
    tag = script_tag()
    widget = visit(tag)
    widget.call("identify", token)
    widget.open().input.fill("Where is my order?")
    page.evaluate(SAVED_DRAFT)

    visit(tag)
    expect(widget.input).to_have_value("")
    widget.call("identify", token)
    expect(widget.input).to_have_value("Where is my order?")

    widget.call("identify", None)
    expect(widget.input).to_have_value("")
    assert "draft" not in page.evaluate("JSON.stringify(sessionStorage)")


@pytest.mark.parametrize("page_count", [1, 2])
def test_stop_cancels_the_model_on_any_page(widget, model, resume, page_count):
    model.reply(f"{BEGINNING} ", resume, "30 days [1].")
    widget.ask(REFUND_QUESTION)
    expect(widget.reply).to_contain_text(BEGINNING)
    if page_count > 1:
        widget.page.reload()
        expect(widget.reply).to_contain_text(BEGINNING)

    with widget.page.expect_response("**/StopReply"):
        widget.button("Stop").click()

    assert model.disconnected.wait(10)


def test_a_silent_server_is_explained_and_the_question_is_kept(shop, page, visit, script_tag):
    page.clock.install()
    widget = visit(CONTENT + script_tag()).open()
    page.route("**/Chat", lambda route: None)
    with page.expect_request("**/Chat"):
        widget.ask(REFUND_QUESTION)

    page.clock.fast_forward(9_000)
    expect(widget.transcript).to_contain_text("taking longer than usual")
    page.clock.fast_forward(22_000)
    expect(widget.reply).to_contain_text("can’t be reached")
    expect(widget.button("Retry")).to_be_visible()
    expect(widget.transcript).not_to_contain_text("taking longer")

    page.unroute("**/Chat")
    page.reload()
    expect(widget.input).to_have_value(REFUND_QUESTION)
    widget.converse(REFUND_QUESTION, "quoted")

    page.route("**/GetOwnConversation", lambda route: None)
    with page.expect_request("**/GetOwnConversation"):
        page.reload()
    page.clock.fast_forward(9_000)
    expect(widget.transcript).to_contain_text("taking longer than usual")
    page.clock.fast_forward(22_000)
    page.unroute("**/GetOwnConversation")
    widget.button("Retry").click()
    widget.expect_outcome("quoted")
    expect(widget.input).to_have_value("")


def test_deleting_warns_of_links_and_leaves_a_readable_title(shop, visit, script_tag):
    shop.update(privacy_mode=PRIVATE, visitor_shares_enabled=True)
    widget = visit(script_tag()).open()
    widget.converse("Hello", "small-talk")
    widget.converse("Thanks", "small-talk")

    widget.button(DELETE).first.click()
    expect(widget.replies.first).to_contain_text("share link that includes it will stop working")
    widget.page.keyboard.press("Escape")
    expect(widget.button(DELETE).first).to_be_focused()

    widget.button(DELETE).first.click()
    widget.button("Delete").click()
    expect(widget.questions).to_have_text(["Thanks"])
    widget.button("Your conversations").click()
    widget.button("Delete: Thanks").click()
    widget.page.keyboard.press("Escape")
    expect(widget.button("Delete: Thanks")).to_be_focused()


def test_a_handoff_stays_in_its_place_in_the_thread(shop, page, visit, script_tag):
    shop.update(privacy_mode=PRIVATE, handoff_enabled=True)
    widget = visit(CONTENT + script_tag()).open()
    thread = widget.transcript.locator(".question, .handoff-note")
    for question in ("Hello", "Thanks"):
        widget.call("handoff")
        widget.leave_message(EMAIL, MESSAGE)
        expect(widget.handoff).to_contain_text("Your message was sent")
        widget.button("Back to the chat").click()
        expect(thread.last).to_contain_text("You left a message")
        widget.converse(question, "small-talk")

    page.reload()

    expect(thread).to_contain_text(["You left a message", "Hello", "You left a message", "Thanks"])
    assert violations(page) == []
    widget.button("New conversation").click()
    expect(thread).to_have_count(0)


def test_the_hosted_page_says_at_once_that_its_key_is_wrong(server, project, page):
    page.goto(f"{server.url}/chat/{project.create_key('PUBLISHABLE')[:-4]}AAAA")
    widget = Widget(page)

    expect(widget.transcript).to_have_text("The assistant isn’t set up for this site.")
    expect(widget.input).to_have_count(0)
    assert violations(page) == []


def test_a_link_to_steps_or_a_row_scrolls_to_them(project, page, site):
    site.pages["/"] = """<meta charset=utf-8><p>Pro tips<p style="height: 200vh">
        <ol><li>Unplug the kettle.<li>Descale it with vinegar.</ol><p style="height: 200vh">
        <table><tr><th>Plan<th>Monthly price<tr><td>Pro<td>9 euros</table>"""
    steps = "1. Unplug the kettle.\n2. Descale it with vinegar."
    project.add_text("Descaling the kettle", steps, url=f"{site.url}/")
    table = "| Plan | Monthly price |\n|---|---|\n| Pro | 9 euros |"
    project.add_text("Prices", table, url=f"{site.url}/")

    for question, marked in [
        ("How do I descale the kettle?", "ol"),
        ("What is the monthly price of the Pro plan?", "table"),
    ]:
        page.goto("about:blank")
        page.goto(project.visitor().ask(question).citations[0]["url"])
        expect(page.locator(marked)).to_be_in_viewport()
