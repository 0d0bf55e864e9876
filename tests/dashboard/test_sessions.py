import re

from playwright.sync_api import expect

from tests.dashboard.driver import Dashboard
from tests.support.api import PASSWORD
from tests.support.shop import stock

READABLE_BY_SCRIPTS = "JSON.stringify([document.cookie, localStorage, sessionStorage])"


def test_a_shared_link_survives_signing_in_and_a_reload_but_not_signing_out(
    page, server, owner, project
):
    dashboard = Dashboard(page, server, project.id)
    dashboard.open("gaps?status=dismissed")
    dashboard.fill({"Email": owner.email, "Password": "not the password"})
    dashboard.button("Sign in").click()
    expect(dashboard.main).to_contain_text(re.compile("wrong|incorrect|not match", re.I))
    expect(dashboard.field("Email")).to_have_value(owner.email)

    dashboard.field("Password").fill(PASSWORD)
    dashboard.button("Sign in").click()
    expect(dashboard.main).to_contain_text("No dismissed gaps")
    page.reload()
    expect(dashboard.main).to_contain_text("No dismissed gaps")

    dashboard.go_to("Your account")
    dashboard.button("Sign out").click()
    expect(dashboard.title).to_have_text("Sign in")
    dashboard.open("gaps")
    expect(dashboard.title).to_have_text("Sign in")


def test_scripts_can_read_neither_token(dashboard, page):
    with page.expect_request("**/GetCurrentMember") as call:
        dashboard.open("documents")
    access_token = call.value.headers["authorization"].removeprefix("Bearer ")
    (cookie,) = page.context.cookies()

    assert cookie["httpOnly"]
    readable = page.evaluate(READABLE_BY_SCRIPTS)
    assert cookie["value"] not in readable
    assert access_token not in readable


def test_an_expired_access_token_is_renewed_unnoticed(dashboard, page):
    dashboard.open("documents")

    def expire(route):
        route.continue_(headers=route.request.headers | {"authorization": "Bearer expired"})

    page.route("**/ListKnowledgeGaps", expire, times=1)
    with page.expect_request("**/RefreshSession"):
        dashboard.go_to("Knowledge gaps")
    expect(dashboard.main).to_contain_text("No open gaps")


def test_an_invited_viewer_can_read_and_change_nothing(dashboard, page, owner, project):
    stock(project)
    dashboard.open("/members")
    dashboard.button("Invite").click()
    dashboard.field("Email").fill(f"viewer.{owner.email}")
    page.get_by_role("radio", name="Viewer").click()
    dashboard.confirm("Create link")
    link = dashboard.shown_once()

    page.context.clear_cookies()
    page.goto(link)
    dashboard.field("Password").fill(PASSWORD)
    dashboard.button("Accept invitation").click()
    dashboard.go_to("Documents")
    expect(dashboard.row("Refund policy")).to_be_visible()
    # The buttons in the table's header only sort it.
    buttons = dashboard.main.get_by_role("button").and_(page.locator(":not(thead *)"))
    expect(buttons.or_(page.get_by_role("checkbox"))).to_have_count(0)
    expect(page.locator("a", has_text=re.compile("Audit log|Webhooks"))).to_have_count(0)
    dashboard.go_to("Settings")
    expect(dashboard.field("Name")).to_be_disabled()
    expect(dashboard.main.get_by_role("button")).to_have_count(0)
    dashboard.open("/audit-log")
    expect(dashboard.main).to_contain_text("Your role does not allow this")

    page.goto(link)
    expect(dashboard.main).to_contain_text("This link does not work")
