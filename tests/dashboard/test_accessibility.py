from tests.dashboard import screens
from tests.dashboard.faults import faults
from tests.support.api import ok


def faults_by_state(page, states):
    return {state: found for state in states if (found := faults(page))}


def test_the_screens_of_an_empty_project(dashboard, page):
    assert (
        faults_by_state(page, screens.each_screen(dashboard, screens.LISTS + screens.FORMS)) == {}
    )


def test_the_screens_of_a_full_project(dashboard, page, project, site, console_errors):
    paths = screens.LISTS + screens.fill(project, site)
    assert faults_by_state(page, screens.each_screen(dashboard, paths)) == {}
    assert console_errors == []


def test_the_dialogs(dashboard, page):
    assert faults_by_state(page, screens.each_dialog(dashboard)) == {}


def test_the_ways_in(dashboard, page, owner):
    invitation = ok(
        owner.post("/v1/invitations", email=f"new.{owner.email}", role="MEMBER_ROLE_VIEWER")
    )
    paths = ["/login", "/setup", invitation["url"].split("/dashboard")[1]]
    assert faults_by_state(page, screens.each_screen(dashboard, paths)) == {}
