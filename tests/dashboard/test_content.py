import re

import pytest
from playwright.sync_api import expect

from tests.support.api import ok
from tests.support.shop import REFUND_QUESTION, stock
from tests.support.site import page as web_page

SITE = {
    "/": web_page("Teahouse", "We sell loose tea.", "/green", "/black"),
    "/green": web_page("Green tea", "Steep it for two minutes."),
    "/black": web_page("Black tea", "Use boiling water."),
}


def refunds(days):
    text = f"You can return any order within {days} days."
    return {"name": "refunds.md", "mimeType": "text/markdown", "buffer": text.encode()}


def files_of(project):
    documents = project.list("documents")
    return [project.get(f"/v1/documents/{one['id']}/file").content for one in documents]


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


def test_documents_are_sorted_and_all_matches_are_selected(dashboard, project):
    for number in range(52):
        project.post_text(f"Note {number:02}", "Tea is a leaf.")
    project.add_text("Almanac", "Tea is picked in spring.")
    first = dashboard.main.get_by_role("row").nth(1)
    dashboard.open("documents")
    expect(first).to_contain_text("Almanac")
    dashboard.button("Added").click()
    expect(first).to_contain_text("Note 00")
    dashboard.button("Title").click()
    expect(first).to_contain_text("Almanac")

    dashboard.field("Search titles").fill("note")
    expect(first).to_contain_text("Note 00")
    dashboard.field("Select all").check()
    dashboard.button("Select all matches").click()
    expect(dashboard.main).to_contain_text("52 selected")
    dashboard.field("Select Note 00").uncheck()
    dashboard.button("Disable").click()
    expect(dashboard.page.get_by_text("Disabled 51 documents.")).to_be_visible(timeout=30_000)

    assert [one["title"] for one in project.list("documents", enabled=True)] == [
        "Note 00",
        "Almanac",
    ]
    dashboard.field("Status").select_option("Disabled")
    expect(first).to_contain_text("Note 01")


def test_an_upload_says_what_failed_and_its_text_can_be_corrected(dashboard, page, project):
    contents = {
        "broken.pdf": b"%PDF-1.7 and nothing more",
        "empty.txt": b"",
        "hours.html": b"<h1>Hours</h1><p>We open at nine.</p><p>We close at five.</p>",
    }
    files = [{"name": name, "mimeType": "", "buffer": data} for name, data in contents.items()]
    dashboard.open("documents")
    dashboard.button("Upload").click()
    dashboard.field("Files to upload").set_input_files(files)

    expect(page.get_by_role("alert").filter(has_text="broken.pdf: ")).to_be_visible(timeout=30_000)
    expect(page.get_by_role("alert").filter(has_text="empty.txt: ")).to_be_visible()
    expect(page.get_by_text(re.compile("Uploaded|(is|are) ready"))).to_have_count(0)

    dashboard.open("documents")
    dashboard.link("Hours").click()
    dashboard.choose("More actions", "Replace content")
    expect(dashboard.field("Text")).to_have_value(re.compile("open at nine"))
    dashboard.field("Text").fill(dashboard.field("Text").input_value().replace("nine", "ten"))
    dashboard.confirm("Replace")
    expect(page.get_by_text("“Hours” is ready.")).to_be_visible(timeout=30_000)
    for text in "We open at ten.", "We close at five.":
        expect(dashboard.main).to_contain_text(text)


def test_get_started_offers_to_read_the_rest_of_a_site(dashboard, project, site):
    site.pages = SITE
    project.crawl(site.url, {"max_pages": 1})
    dashboard.open("start")
    expect(dashboard.main).to_contain_text("Read 1 of about 3 pages")
    dashboard.button("Read the rest").click()

    expect(dashboard.main).to_contain_text("3 ready")
    expect(dashboard.button("Read the rest")).to_be_hidden()


def test_a_held_removal_is_confirmed(dashboard, project, site):
    site.pages = SITE
    source = project.crawl(site.url)
    site.pages = {}
    source.sync()
    dashboard.open("sources")
    dashboard.row("Removal held").get_by_role("link").click()
    expect(dashboard.row("/green")).to_contain_text("Held")
    dashboard.button("Remove 3 documents").click()
    dashboard.confirm("Remove")

    expect(dashboard.link("0 documents")).to_be_visible()


def test_a_site_is_added_again_only_on_purpose(dashboard, project, site):
    site.pages = SITE
    project.crawl(site.url)
    dashboard.open("sources/new")
    dashboard.field("Address").fill(site.url)
    dashboard.button("Add and sync").click()
    expect(dashboard.main).to_contain_text("already reads that")

    dashboard.field("Address").fill(f"{site.url}/green")
    dashboard.button("Add and sync").click()
    dashboard.confirm("Cancel")
    expect(dashboard.dialog).to_be_hidden()
    assert len(project.list("sources")) == 1

    dashboard.button("Add and sync").click()
    dashboard.confirm("Add anyway")
    expect(dashboard.link("1 document")).to_be_visible()


@pytest.mark.parametrize(("choice", "days"), [("Replace", [14]), ("Keep both", [30, 14])])
def test_a_file_that_is_uploaded_again_can_replace_the_first(dashboard, project, choice, days):
    project.upload("refunds.md", refunds(30)["buffer"])
    dashboard.open("documents")
    dashboard.button("Upload").click()
    dashboard.field("Files to upload").set_input_files(refunds(14))
    dashboard.confirm(choice)

    expect(dashboard.dialog).to_be_hidden()
    assert files_of(project) == [refunds(one)["buffer"] for one in days]


def test_a_new_file_does_not_overwrite_a_colleagues(dashboard, project):
    project.upload("refunds.md", refunds(30)["buffer"])
    path = f"documents/{project.list('documents')[0]['id']}"
    dashboard.open(path)
    dashboard.choose("More actions", "Replace content")
    dashboard.dialog.locator("input[type=file]").set_input_files(refunds(14))
    ok(project.request("PUT", f"/v1/{path}/file", content=refunds(60)["buffer"]))
    dashboard.confirm("Replace")

    expect(dashboard.dialog).to_contain_text("Someone else changed this")
    assert files_of(project) == [refunds(60)["buffer"]]
    dashboard.confirm("Overwrite with mine")
    expect(dashboard.dialog).to_be_hidden()
    assert files_of(project) == [refunds(14)["buffer"]]
