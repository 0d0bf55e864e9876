from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.dashboard import screens
from tests.support.api import ok

DESKTOP = {"width": 1280, "height": 720}
PHONE = {"width": 360, "height": 720}


def faults(page):
    """What axe finds in each theme, and whether the page is wider than a phone."""
    found = []
    for scheme in "dark", "light":
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-mantine-color-scheme", scheme)
        # Colours fade from one theme to the other.
        page.evaluate("document.getAnimations().forEach(fade => fade.cancel())")
        found += [(scheme, *violation) for violation in violations(page)]
    page.set_viewport_size(PHONE)
    if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
        found.append("It scrolls sideways on a phone.")
    page.set_viewport_size(DESKTOP)
    return found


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
