"""How a web search, a slow picture and the model's edits look in the widget."""

import re

import pytest
from playwright.sync_api import expect

from tests.skills.browser.driver import SkillWidget
from tests.support.image_endpoint import FakeImages
from tests.support.search_engines import FakeSearch
from tests.support.skills import WITH_MODEL
from tests.support.vendors import Call
from tests.widget.axe import violations

NOT_OURS = "Not from this site"


@pytest.fixture
def project(project):
    project.update(**WITH_MODEL, visitor_shares_enabled=True)
    return project


def test_a_web_search_is_one_card_that_is_marked_as_not_the_sites(
    project, vendor, open_widget, page, stranger
):
    vendor.script([Call("web_search", {"query": "brewing tea"})], ["Others say 2 to 4 minutes."])
    with FakeSearch() as engine:
        engine.add_to(project)
        widget = SkillWidget(open_widget().page)
        widget.converse("How long should tea brew?", "generated")

    expect(widget.cards.locator(".embed-strip canvas")).to_have_count(3)
    expect(widget.cards).to_contain_text(NOT_OURS)
    widget.cards.click()
    expect(widget.dialog.locator(".embed-card")).to_contain_text([NOT_OURS] * 3)
    assert violations(page) == []

    widget.press("Brewing oolong tea")
    widget.press("Share")
    stranger.goto(widget.create_link())
    expect(stranger.locator(".embed-full")).to_contain_text("Steep oolong tea")
    expect(stranger.locator(".embed-full")).to_contain_text(NOT_OURS)


def test_news_shows_its_source_and_its_day(private, project, vendor, open_widget):
    vendor.script([Call("web_search", {"query": "tea harvest", "news": True})], ["It is smaller."])
    with FakeSearch() as engine:
        engine.add_to(project, "brave")
        widget = SkillWidget(open_widget().page)
        widget.converse("Is there news of the harvest?", "generated")

    widget.cards.click()
    expect(widget.dialog.locator(".embed-card .embed-details > :first-child")).to_have_text(
        ["Leaf & Kettle · Thu, Apr 9, 2026 · leaf.example", "wire.example"]
    )
    widget.press("Frost cuts the spring harvest")
    expect(widget.dialog.locator(".embed-header")).to_contain_text("Apr 9, 2026")


def test_a_slow_call_outlasts_a_reload_and_private_mode_names_its_host(
    private, project, vendor, open_widget, page
):
    vendor.script([Call("image_generation", {"prompt": "A red teapot"})], ["It is on its way."])
    with FakeImages() as service:
        service.gate.clear()
        service.add_to(project)
        widget = SkillWidget(open_widget().page)
        expect(widget.panel.locator(".skill-hosts")).to_have_text(
            "To answer, the assistant may send what you write to 127.0.0.1."
        )
        widget.converse("Draw a red teapot.", "generated")

        page.reload()

        expect(widget.calls("running")).to_contain_text("A red teapot")
        expect(widget.calls("running")).to_contain_text("Data sent to 127.0.0.1")
        service.gate.set()
        expect(widget.cards.locator("canvas")).to_be_visible()

    expect(widget.reply.locator(".embed-host")).to_have_text("Data sent to 127.0.0.1")
    assert violations(page) == []


def test_what_the_model_edits_shows_its_new_version_also_in_a_share(
    private, project, vendor, open_widget, stranger
):
    def edit(request):
        reference = re.search(r"embed-\w{8}", str(request.json))[0]
        return [Call("drafting_edit", {"draft": reference, "diff": "@@\n-print(1)\n+print(2)\n"})]

    project.add_skill("drafting")
    write = Call("drafting_code", {"title": "Counter", "language": "python", "code": "print(1)\n"})
    vendor.script([write], ["Here it is."], edit, ["It now prints 2."])
    widget = SkillWidget(open_widget().page)
    widget.converse("Write a counter.", "generated")
    expect(widget.cards).to_contain_text("print(1)")

    widget.converse("Make it print 2.", "generated")

    expect(widget.cards).to_contain_text(["print(2)", "print(2)"])
    expect(widget.cards.last).to_contain_text("Version 2")
    widget.button("Share this conversation").click()
    stranger.goto(widget.create_link())
    expect(stranger.locator(".embed-card")).to_contain_text(["print(2)", "print(2)"])
