import re

from playwright.sync_api import expect

from tests.dashboard.driver import Dashboard
from tests.support.api import PASSWORD
from tests.support.shop import REFUND_QUESTION, REFUNDS

UNANSWERED = "Can I pay with PayPal?"
ANSWER = "Yes, you can pay with PayPal at the checkout."


def test_from_an_empty_instance_to_an_approved_answer_on_another_site(
    start_server, page, visit, console_errors
):
    server = start_server()
    dashboard = Dashboard(page, server)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])

    page.goto(re.search(r"http\S+/dashboard/setup#\S+", server.output)[0])
    dashboard.fill({"Organisation": "Tea shop", "Email": "owner@example.com", "Password": PASSWORD})
    dashboard.button("Create account").click()
    dashboard.field("Name").fill("Website")
    page.get_by_role("radio", name="Online shop").click()
    dashboard.button("Create project").click()

    file = {"name": "refunds.md", "mimeType": "text/markdown", "buffer": REFUNDS.encode()}
    dashboard.field("Files to upload").set_input_files(file)
    expect(dashboard.main).to_contain_text("1 ready")
    trial = dashboard.framed_widget()
    trial.ask(REFUND_QUESTION)
    expect(trial.reply).to_contain_text("within 30 days")
    dashboard.button("Create the tag").click()
    dashboard.button("Copy tag").click()
    tag = page.evaluate("navigator.clipboard.readText()")

    widget = visit(tag).open()
    expect(widget.panel).to_contain_text("Shop assistant")
    widget.ask(UNANSWERED)
    widget.expect_outcome("not-sure")

    dashboard.open("/")
    expect(page.get_by_role("link", name="Get started")).to_have_count(0)
    expect(dashboard.link(UNANSWERED)).to_be_visible()  # Under "What to fix next".
    dashboard.go_to("Knowledge gaps")
    dashboard.link(UNANSWERED).click()
    dashboard.field("Your answer").fill(ANSWER)
    dashboard.button("Approve answer").click()
    expect(dashboard.main).to_contain_text("Visitors get their answer from")

    widget = visit(tag)
    widget.call("reset")
    widget.call("ask", UNANSWERED)
    widget.expect_outcome("quoted")
    expect(widget.reply).to_contain_text(ANSWER)
    assert console_errors == []
