"""One real browser, which is kept from test to test because it is slow to start."""

import functools
import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

# The shell is the same engine without a browser's own pages, and takes half the time.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET_FLAGS = ["--disable-background-networking", "--disable-component-update", "--no-pings"]
# A page lives for a second or two, which never repays optimising its scripts or emulating a GPU.
THRIFTY_FLAGS = [
    *("--js-flags=--no-maglev --no-turbofan", "--num-raster-threads=1"),
    *("--disable-gpu", "--disable-gpu-compositing", "--disable-software-rasterizer"),
    "--in-process-gpu",
]

_running = ExitStack()


@functools.cache
def browser():
    installed = filter(None, map(shutil.which, NAMES))
    executable = os.environ.get("CITEWELL_TEST_BROWSER") or next(installed, None)
    if executable is None:
        pytest.fail("Install Chromium or Chrome, or set CITEWELL_TEST_BROWSER to its path.")
    playwright = _running.enter_context(sync_playwright())
    return playwright.chromium.launch(executable_path=executable, args=QUIET_FLAGS + THRIFTY_FLAGS)


def close():
    browser.cache_clear()
    _running.close()
