"""The owner's loop: a wrong answer is seen in the queue, corrected, and stays under watch."""

from playwright.sync_api import expect

from tests.dashboard.faults import faults
from tests.support import shop
from tests.support.api import choose_suggestion, ok
from tests.support.server import wait_for
from tests.widget.conftest import fresh_page, script_tag  # noqa: F401
from tests.widget.driver import Widget

QUESTION = "How long do I have to return a teapot?"
IN_OTHER_WORDS = "How many days do I have for returning a teapot?"
COMMENT = "The shop told me something else"
# The passage that answers does not use the question's words, so the refund policy is quoted.
FRAGILE = (
    "# Fragile goods\n\nPorcelain and cast iron are exempt: our promise covers them for 90 days.\n"
)


def entry(dashboard, question):
    return dashboard.main.get_by_role("listitem").filter(has_text=question)


def test_a_wrong_answer_is_rated_down_corrected_and_flagged_when_its_page_changes(
    dashboard,
    page,
    project,
    visit,
    script_tag,  # noqa: F811
    console_errors,
):
    shop.stock(project)
    fragile = project.add_text("Fragile goods", FRAGILE)
    widget = visit(script_tag()).open()
    site_url = page.url
    widget.converse(QUESTION, "quoted")
    expect(widget.reply).not_to_contain_text("90 days", use_inner_text=True)
    widget.button("Not helpful").click()
    widget.reply.get_by_role("textbox").fill(COMMENT)
    widget.button("Submit").click()
    expect(widget.button("Submit")).to_be_hidden()

    dashboard.open("review")
    link = page.get_by_role("navigation").get_by_role("link", name="Review")
    expect(link).to_contain_text("1 to review")
    for shown in "Rated down: 1", "within 30 days", COMMENT:
        expect(entry(dashboard, QUESTION)).to_contain_text(shown)
    dashboard.button("Dismiss").click()
    expect(dashboard.main).to_contain_text("Nothing to review")
    dashboard.button("Undo").click()
    dashboard.button("Correct this answer").click()
    dashboard.dialog.get_by_text("Pick a passage").click()
    dashboard.field("Search your content").fill("porcelain")
    dashboard.dialog.get_by_role("radio", name="Fragile goods").check()
    dashboard.confirm("Save answer")
    expect(dashboard.main).to_contain_text("Nothing to review")
    expect(link).not_to_contain_text("1")

    with fresh_page(page.context.browser) as next_visitor:
        next_visitor.goto(site_url)
        widget = Widget(next_visitor).open()
        widget.converse(IN_OTHER_WORDS, "quoted")
        expect(widget.reply).to_contain_text("covers them for 90 days", use_inner_text=True)
        expect(widget.reply).not_to_contain_text("30 days", use_inner_text=True)

    edited = FRAGILE.replace("90", "60")
    project.settled(ok(project.put(f"/v1/documents/{fragile['id']}/text", text=edited)))
    dashboard.open("review")
    dashboard.link("1 curated answer").click()
    expect(dashboard.row(QUESTION)).to_contain_text("Its passage was edited")
    expect(dashboard.main.locator("ins")).to_contain_text("60")
    assert console_errors == []


def test_a_suggestion_that_visitors_keep_choosing_is_made_the_answer(dashboard, page, project):
    shop.stock(project)
    shop.make_unsure(project)
    visitor = project.visitor()
    for earlier in None, visitor.ask("Hello"):
        choose_suggestion(visitor, visitor.ask(shop.REFUND_QUESTION, after=earlier), "30 days")
    assert project.list("review-items")
    dashboard.open("review")
    expect(page.get_by_role("group", name="Suggested fix")).to_contain_text("2 visitors opened")
    expect(entry(dashboard, shop.REFUND_QUESTION)).to_contain_text("Asked after “Hello”")
    assert faults(page) == []
    dashboard.button("Answer it").click()
    expect(dashboard.dialog).to_contain_text("Does it make sense alone?")
    dashboard.confirm("Cancel")

    dashboard.button("Make this the answer").click()

    expect(dashboard.main).to_contain_text("Nothing to review")
    reply = visitor.ask(shop.REFUND_QUESTION)
    assert (reply.answered, "30 days" in reply.text) == (True, True)


def test_a_gap_is_answered_with_a_passage(dashboard, project):
    shop.stock(project)
    shop.make_unsure(project)
    project.visitor().ask(shop.REFUND_QUESTION)
    (gap,) = project.list("knowledge-gaps")
    dashboard.open(f"gaps/{gap['id']}")

    dashboard.button("Answer with a passage").click()
    dashboard.dialog.get_by_role("radio", name="Refund policy").first.check()
    dashboard.confirm("Save answer")

    expect(dashboard.field("Questions")).to_have_value(shop.REFUND_QUESTION)
    expect(dashboard.link("Curated answers")).to_be_visible()
    wait_for(lambda: not project.list("knowledge-gaps"), "the gap to close")
    reply = project.visitor().ask(shop.REFUND_QUESTION)
    assert (reply.answered, "30 days" in reply.text) == (True, True)
