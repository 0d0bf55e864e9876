import re

from playwright.sync_api import expect

from tests.support.api import error_of, ok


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
