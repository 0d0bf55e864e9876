from playwright.sync_api import expect

from tests.support.shop import REFUND_QUESTION, stock
from tests.support.site import page as web_page


def test_a_new_source_reports_its_sync_without_a_reload(dashboard, site):
    site.pages["/"] = web_page("Brewing", "Steep green tea for two minutes.", "/missing")
    dashboard.open("sources/new")
    dashboard.field("Address").fill(site.url)
    dashboard.button("Add and sync").click()

    expect(dashboard.row("/missing")).to_contain_text("Skipped")
    dashboard.link("1 document").click()
    expect(dashboard.row("Brewing")).to_contain_text("Ready")


def test_ticked_documents_are_disabled_together(dashboard, project):
    stock(project)
    dashboard.open("documents")
    dashboard.field("Select all").check()
    dashboard.button("Disable").click()

    expect(dashboard.row("Disabled")).to_have_count(2)
    assert project.search(REFUND_QUESTION)["hits"] == []
