import re

import pytest
from playwright.sync_api import expect

from tests.support.vendors import CUT_SHORT, RATE_LIMITED
from tests.widget.driver import REFUND_QUESTION

BEGINNING = "Counting from the day of delivery, you have"


def test_an_interrupted_answer_is_marked_and_retried_in_place(widget, model):
    model.reply(BEGINNING, CUT_SHORT)
    widget.ask(REFUND_QUESTION)
    widget.expect_outcome("interrupted")
    expect(widget.reply).to_contain_text(BEGINNING)
    expect(widget.announcer).to_have_text("This answer was cut short.")

    model.reply("You have 30 days [1].")
    widget.button("Retry").click()

    widget.expect_outcome("generated")
    expect(widget.replies).to_have_count(1)
    expect(widget.reply).not_to_contain_text(BEGINNING)
    expect(widget.input).to_be_focused()


def test_a_skills_visitor_hears_that_the_model_is_away(project, widget, model):
    project.add_skill("drafting")
    model.reply(RATE_LIMITED)
    widget.ask("Write me a note that thanks my neighbour.")
    expect(widget.reply).to_contain_text("The assistant can’t be reached right now.")
    expect(widget.button("Retry")).to_be_visible()


def test_stop_keeps_the_text_so_far(widget, model, resume):
    model.reply(f"{BEGINNING} thirty days [1]. Then ", resume, "it is too late [1].")
    widget.ask(REFUND_QUESTION)
    expect(widget.reply).to_contain_text("Then")

    widget.button("Stop").click()

    expect(widget.reply).to_contain_text("You stopped this answer.")
    expect(widget.reply).to_contain_text(f"{BEGINNING} thirty days. Then")
    expect(widget.input).to_be_focused()


def test_a_question_asked_offline_can_be_retried(widget):
    widget.page.context.set_offline(True)
    widget.ask(REFUND_QUESTION)
    expect(widget.reply).to_contain_text("You’re offline.")

    widget.page.context.set_offline(False)
    widget.button("Retry").click()

    widget.expect_outcome("quoted")


@pytest.mark.parametrize(
    ("key", "fix"),
    [
        ({"key": "pub_wrong"}, "data-key"),
        ({"allowed_origins": ["https://shop.test"]}, "Add this page's origin"),
    ],
    ids=["wrong key", "wrong origin"],
)
def test_a_refused_key_tells_the_owner_the_fix(visit, script_tag, console_errors, key, fix):
    widget = visit(script_tag(**key)).open()
    widget.ask(REFUND_QUESTION)

    expect(widget.reply).to_contain_text("isn’t set up for this site")
    expect(widget.button("Retry")).to_be_visible()
    assert any(fix in error for error in console_errors)


def test_a_rate_limit_says_how_long_to_wait(visit, script_tag):
    widget = visit(script_tag(rate_limit_per_minute=1)).open()
    widget.ask("Hello")
    widget.expect_outcome("small-talk")

    widget.ask("Hello")

    expect(widget.reply).to_contain_text(re.compile(r"Try again in \d+ seconds?\."))


def test_the_daily_cap_is_told_apart_from_a_rate_limit(project, widget):
    project.update(daily_question_limit=1)
    project.visitor().ask("What is tea?")

    widget.ask("What is tea?")

    # The wait is until midnight in UTC.
    expect(widget.reply).to_contain_text(re.compile(r"its limit of questions\. Try again in \d+ "))


def test_an_address_that_has_had_its_share_is_told_so(project, widget):
    project.update(daily_question_limit=11)
    neighbour = project.visitor()
    for _ in range(10):
        neighbour.ask("What is tea?")

    widget.ask("What is tea?")

    expect(widget.reply).to_contain_text(re.compile(r"Your network has .* Try again in \d+ "))


def test_a_secret_key_in_the_tag_is_never_used(browser, server, project, site):
    site.pages = {
        "/": f'<script src="{server.url}/widget.js" data-key="{project.credential}"></script>'
    }
    with browser.new_context() as context:
        page = context.new_page()
        with page.expect_event("pageerror") as error:
            page.goto(site.url)

        assert "Revoke it" in error.value.message
        expect(page.locator("citewell-widget")).to_have_count(0)


def test_a_panel_that_did_not_load_says_so_and_loads_at_the_next_click(page, visit, script_tag):
    widget = visit(script_tag())
    expect(widget.launcher).to_be_visible()
    page.context.set_offline(True)
    widget.launcher.click()
    expect(page.get_by_role("alert")).to_contain_text("didn’t load")

    page.context.set_offline(False)
    widget.open()

    expect(page.get_by_text("didn’t load")).to_have_count(0)
