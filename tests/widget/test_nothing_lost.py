"""A visitor's slips and moves lose nothing, and what happens is explained."""

from playwright.sync_api import expect

from tests.support.handoffs import EMAIL, MESSAGE
from tests.support.keyholder import PRIVATE
from tests.widget.axe import violations
from tests.widget.driver import REFUND_QUESTION, Widget

BEGINNING = "Counting from the day of delivery, you have"
CONTENT = "<main><h1>Shop</h1></main>"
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
