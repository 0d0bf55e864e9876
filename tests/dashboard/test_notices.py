from playwright.sync_api import expect

from tests.dashboard.faults import faults
from tests.support import handoffs, shop
from tests.support.api import ok


def test_an_owner_is_told_what_needs_them(dashboard, page, owner, project, mail_server):
    project.update(daily_question_limit=1, handoff_enabled=True)
    project.visitor().ask(shop.OFF_TOPIC_QUESTION)
    ok(handoffs.leave(project))
    notices = page.get_by_role("region", name="Notices")

    dashboard.open("")
    expect(notices).to_contain_text("The daily question limit of 1 is reached")
    expect(page.get_by_role("link", name="Inbox 1 open")).to_be_visible()
    expect(page.get_by_role("group", name="Refused")).to_contain_text("100%")
    expect(dashboard.link(shop.OFF_TOPIC_QUESTION)).to_be_visible()
    assert faults(page) == []

    dashboard.link("Raise the limit").click()
    dashboard.main.get_by_label("Questions a day").fill("50")
    dashboard.save()
    expect(notices).to_be_hidden()

    page.get_by_role("tab", name="Summary").click()
    page.get_by_role("switch", name="Email it to me").click()
    expect(dashboard.main).to_contain_text("Awaiting confirmation")
    handoffs.confirm(project, mail_server, owner.email)
    expect(dashboard.button("Send the link again")).to_be_hidden()
    expect(page.get_by_role("switch", name="Email it to me")).to_be_checked()
