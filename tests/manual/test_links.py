import re
import subprocess
from urllib.parse import urlsplit

import pytest

from tests.manual.pages import CHECKOUT, PAGES, README, anchors, links


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            target = page.parent / link.path if link.path else page
            assert target.exists(), link.geturl()
            assert not link.fragment or link.fragment in anchors(target), link.geturl()


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {CHECKOUT / link for link in links(README)} == {README}


def test_the_pages_that_code_names_exist():
    pattern = r"docs/[a-z-]+\.md"
    search = ["git", "grep", "-hE", pattern, "--", ":!docs", ":!tests", ":!widget/test"]
    lines = subprocess.check_output(search, cwd=CHECKOUT, text=True)
    named = {CHECKOUT / name for name in re.findall(pattern, lines)}
    assert named
    assert named - set(PAGES) == set()
