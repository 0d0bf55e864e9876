from playwright.sync_api import expect

from tests.support import shop


def test_a_suggested_merge_is_accepted_in_one_click_and_undone(dashboard, project):
    shop.stock(project)
    project.update(confidence_threshold=1)
    first, second = shop.NEARLY_THE_SAME_QUESTIONS
    for question in first, second:
        project.visitor().ask(question)
    dashboard.open("gaps")

    dashboard.button("Merge").dblclick()
    expect(dashboard.row(first)).to_contain_text(second)
    expect(dashboard.button("Keep apart")).to_be_hidden()

    dashboard.link(first).click()
    dashboard.button("Undo merge").click()
    expect(dashboard.button("Undo merge")).to_be_hidden()
    assert len(project.list("knowledge-gaps")) == 2
    assert project.list("gap-merge-suggestions") == []
