"""The browser and the owner's site of tests/browser, for the tests of skills."""

from tests.browser.conftest import browser, console_errors, page, resume, script_tag, visit
from tests.browser.embeds.conftest import mode, open_widget, private, stranger

__all__ = [
    "browser",
    "console_errors",
    "mode",
    "open_widget",
    "page",
    "private",
    "resume",
    "script_tag",
    "stranger",
    "visit",
]
