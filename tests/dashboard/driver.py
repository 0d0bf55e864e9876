"""Drives the dashboard as a member does, by roles and labels."""

import re

from playwright.sync_api import Locator, Page, expect

from tests.support.api import PASSWORD
from tests.widget.driver import Widget


class Dashboard:
    def __init__(self, page: Page, server, project_id=""):
        self.page = page
        self.server = server
        self.project_id = project_id
        self.main = page.locator("main")
        self.title = self.main.get_by_role("heading", level=1)
        self.dialog = page.get_by_role("dialog").and_(page.locator("section")).last

    def sign_in(self, email: str) -> "Dashboard":
        """Without the form: it leaves the same cookie."""
        form = {"email": email, "password": PASSWORD, "use_cookie": True}
        response = self.page.request.post(f"{self.server.url}/auth/login", data=form)
        assert response.ok, response.text()
        return self

    def open(self, path: str) -> None:
        """A path with no leading slash is one of the project's screens."""
        path = path if path.startswith("/") else f"/projects/{self.project_id}/{path}".rstrip("/")
        self.page.goto(f"{self.server.url}/dashboard{path}")
        self.wait_until_loaded()

    def wait_until_loaded(self) -> None:
        expect(self.title).to_be_visible()
        expect(self.page.locator("[aria-label=Loading], main[aria-busy=true]")).to_have_count(0)

    def go_to(self, screen: str) -> None:
        """Follows a link in the navigation, after opening its group if that is folded."""
        navigation = self.page.get_by_role("navigation")
        is_link = self.page.locator("a", has_text=re.compile(rf"^\s*{screen}\b"))
        link = navigation.locator(is_link)
        link.wait_for(state="attached")
        if not link.is_visible():
            navigation.locator("details").filter(has=is_link).locator("summary").click()
        link.click()
        expect(self.title).to_have_text(screen)

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name: str) -> Locator:
        return self.main.get_by_role("link", name=name, exact=True)

    def field(self, label: str) -> Locator:
        return self.page.get_by_label(label, exact=True)

    def row(self, text: str) -> Locator:
        return self.main.get_by_role("row").filter(has_text=text)

    def fill(self, values: dict[str, str]) -> None:
        for label, value in values.items():
            self.field(label).fill(value)

    def choose(self, menu: str, item: str) -> None:
        self.button(menu).click()
        self.page.get_by_role("menuitem", name=item).click()

    def confirm(self, verb: str) -> None:
        self.dialog.get_by_role("button", name=verb, exact=True).click()

    def save(self) -> None:
        self.button("Save changes").click()
        expect(self.button("Discard")).to_be_hidden()

    def shown_once(self) -> str:
        """Reads the secret in the dialog, and closes that."""
        expect(self.dialog).to_contain_text("shown only once")
        secret = self.dialog.locator("pre").first.inner_text()
        self.confirm("Done")
        expect(self.dialog).to_be_hidden()
        return secret

    def open_test_bot(self) -> Widget:
        self.button("Test the assistant").click()
        widget = Widget(self.page)
        expect(widget.input).to_be_focused()
        return widget

    def framed_widget(self) -> Widget:
        return Widget(self.page.frame_locator("iframe"))
