import re

from playwright.sync_api import expect

from tests.support.api import error_of, ok
from tests.support.shop import stock
from tests.support.site import page as site_page


def test_an_error_names_its_field_and_keeps_what_was_typed(dashboard, project):
    dashboard.open("settings/retrieval")
    dashboard.fill({"Candidates": "999", "Days until stale": "30"})
    dashboard.button("Save changes").click()

    candidates = dashboard.field("Candidates")
    expect(candidates).to_have_accessible_description(re.compile(r"Candidates is not valid.*200"))
    expect(candidates).to_be_focused()
    expect(candidates).to_have_value("999")

    candidates.fill("40")
    dashboard.save()
    saved = ok(project.get(project.path))
    assert (saved["retrieval_candidates"], saved["document_staleness_days"]) == (40, 30)


def test_the_second_of_two_editors_is_told_and_chooses(dashboard, project):
    prompt = dashboard.field("System prompt")

    def save_after_another(mine, theirs):
        prompt.fill(mine)
        project.update(system_prompt=theirs)
        dashboard.button("Save changes").click()
        expect(dashboard.main).to_contain_text("Someone else changed this")
        expect(prompt).to_have_value(mine)
        assert ok(project.get(project.path))["system_prompt"] == theirs

    dashboard.open("settings/answers")
    save_after_another("Be brief.", "Be warm.")
    dashboard.button("Load their version").click()
    expect(prompt).to_have_value("Be warm.")

    save_after_another("Be exact.", "Be kind.")
    dashboard.button("Overwrite with mine").click()
    expect(dashboard.button("Discard")).to_be_hidden()
    assert ok(project.get(project.path))["system_prompt"] == "Be exact."


def test_leaving_unsaved_changes_asks_first(dashboard, page):
    dashboard.open("settings")
    dashboard.field("Name").fill("Half a thought")
    page.get_by_role("tab", name="Limits").click()
    dashboard.confirm("Keep editing")
    expect(dashboard.field("Name")).to_have_value("Half a thought")


def test_a_dialog_asks_before_it_loses_typed_text(dashboard, page):
    question = page.get_by_role("dialog", name="Discard what you typed?")
    for screen, button, label in ("embed", "New key", "Name"), ("documents", "Add text", "Title"):
        dashboard.open(screen)
        dashboard.button(button).dblclick()
        field = dashboard.field(label)
        field.fill("Half a thought")
        page.keyboard.press("Escape")
        expect(question).to_be_visible()
        page.keyboard.press("Escape")
        expect(field).to_be_focused()
        page.mouse.click(5, 5)
        dashboard.confirm("Keep editing")
        expect(field).to_have_value("Half a thought")
        dashboard.confirm("Close")
        dashboard.confirm("Discard")
        expect(field).to_be_hidden()

    dashboard.button("Add text").click()
    expect(dashboard.field("Title")).to_be_focused()
    page.keyboard.press("Escape")
    expect(dashboard.dialog).to_be_hidden()


def test_a_double_click_counts_once_though_the_button_has_changed(dashboard, page, project, site):
    site.pages["/"] = site_page("Brewing", "Steep green tea for two minutes.")
    source = project.crawl(site.url)
    dashboard.open(f"sources/{source.id}")
    calls = []
    page.on("request", lambda request: calls.append(request.url.rpartition("/")[2]))
    with page.expect_response("**/ReindexSource"):
        dashboard.button("Sync now").click()
    dashboard.main.get_by_role("button", name="sync", disabled=False).first.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    source.settled()
    expect(dashboard.button("Sync now")).to_be_enabled()
    assert [call for call in calls if call in ("ReindexSource", "CancelSync")] == ["ReindexSource"]


def test_going_back_keeps_the_search(dashboard, page, project):
    stock(project)
    dashboard.open("documents")
    page.get_by_role("searchbox").fill("refund")
    expect(page).to_have_url(re.compile("=refund"))
    dashboard.link("Refund policy").click()
    dashboard.link("Documents").click()
    expect(page.get_by_role("searchbox")).to_have_value("refund")


def test_only_a_shorter_retention_is_confirmed(dashboard, project):
    def kept_days():
        return ok(project.get(project.path))["conversation_retention_days"]

    dashboard.open("settings")
    dashboard.field("Days to keep a conversation").fill("30")
    dashboard.button("Save changes").click()
    expect(dashboard.dialog).to_contain_text("No conversation is that old yet")
    dashboard.confirm("Cancel")
    assert kept_days() == 0
    dashboard.button("Save changes").click()
    dashboard.confirm("Save and delete")
    expect(dashboard.button("Discard")).to_be_hidden()
    assert kept_days() == 30

    dashboard.field("Days to keep a conversation").fill("60")
    dashboard.save()
    assert kept_days() == 60


def test_deleting_what_has_unsaved_changes_asks_no_second_time(dashboard):
    dashboard.open("settings")
    dashboard.field("Name").fill("Half a thought")
    dashboard.button("Delete project").click()
    dashboard.field("Type the project’s name to confirm").fill("Shop")
    dashboard.confirm("Delete for good")
    expect(dashboard.title).to_have_text("New project")


def test_a_list_that_cannot_be_loaded_says_so_and_can_be_tried_again(dashboard, page):
    page.route("**/ListSources", lambda route: route.abort())
    dashboard.open("sources")
    expect(dashboard.main.get_by_role("alert")).to_contain_text("The server did not answer")
    page.unroute("**/ListSources")
    dashboard.button("Try again").click()
    expect(dashboard.main).to_contain_text("No sources yet")


def test_deleting_a_project_takes_its_name(dashboard, project, owner):
    dashboard.open("settings")
    dashboard.button("Delete project").click()
    expect(dashboard.button("Delete for good")).to_be_disabled()
    dashboard.field("Type the project’s name to confirm").fill("Shop")
    dashboard.confirm("Delete for good")

    expect(dashboard.title).to_have_text("New project")
    error_of(owner.get(project.path), 404, "NOT_FOUND")


def test_the_audit_log_shortens_a_choice_and_leaves_typed_text_alone(dashboard, project):
    project.update(name="ACME_HELP_CENTRE", fusion="FUSION_RANK")
    dashboard.open("/audit-log")
    entry = dashboard.row("Project updated")
    expect(entry).to_contain_text("Fusion: score → rank")
    expect(entry).to_contain_text('→ "ACME_HELP_CENTRE"')
