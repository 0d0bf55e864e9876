"""Pages that scripts draw, with Chromium and without."""

import pytest

from tests.support.api import Member, text_of
from tests.support.site import Served, Site, page, plain

SHELL = '<title>App</title><div id="app"></div><script src="/app.js"></script>'
APP = """fetch('/text').then(r => r.text()).then(text => {
  app.innerHTML = `<nav><a href="/docs/c">Menu</a></nav><main><p>${text}</p></main>`;
});"""


def pages_with_a_shell():
    return {
        "/docs/a": page("A", "The first page.", "/docs/b", "/shell"),
        "/docs/b": page("B", "The second page."),
        "/docs/c": page("C", "The third page."),
        "/shell": SHELL,
        "/app.js": plain(APP, "text/javascript"),
        "/text": plain("Oolong steeps for four minutes."),
    }


def test_a_shell_is_drawn_and_its_links_are_followed(project, site):
    site.pages = pages_with_a_shell()
    source = project.crawl(f"{site.url}/docs/a")

    documents = source.documents(site.url)
    assert list(documents) == ["/docs/a", "/docs/b", "/shell", "/docs/c"]
    assert text_of(documents["/shell"]) == "Oolong steeps for four minutes."

    site.pages["/text"] = plain("Oolong steeps for five minutes.")
    assert source.sync().counts == {"changed": 1, "unchanged": 3}


@pytest.mark.parametrize("failing", ["/app.js", "/text"])
def test_a_shell_whose_request_fails_keeps_its_text(project, site, failing):
    site.pages = pages_with_a_shell()
    source = project.crawl(f"{site.url}/docs/a")
    site.pages[failing] = Served("The service is unavailable. Try again later.", 503)

    documents = source.sync().documents(site.url)
    assert list(documents) == ["/docs/a", "/docs/b", "/shell", "/docs/c"]
    assert text_of(documents["/shell"]) == "Oolong steeps for four minutes."
    assert failing in source.entries(outcome="SYNC_OUTCOME_SKIPPED")[0]["detail"]


def test_without_a_browser_a_shell_is_reported(start_server, site, tmp_path):
    server = start_server(
        CITEWELL_OPEN_SIGNUP="true",
        CITEWELL_ALLOW_PRIVATE_NETWORKS="127.0.0.1",
        CITEWELL_BROWSER_BINARY=tmp_path / "missing",
    )
    site.pages = pages_with_a_shell()
    source = Member(server).create_project().crawl(f"{site.url}/docs/a")

    assert source.report(site.url) == {
        "/docs/a": "added",
        "/docs/b": "added",
        "/shell": "skipped needs_browser",
    }
    assert "install Chromium" in source.entries()[-1]["detail"]


def test_the_guard_covers_the_browsers_requests(project, site):
    with Site({"/": plain("Internal")}, host="127.0.0.2") as private:
        script = f"""
          const url = '{private.url}/';
          fetch(url).catch(() => {{}});
          navigator.sendBeacon(url);
          new WebSocket(url.replace('http', 'ws'));
          new Worker(URL.createObjectURL(new Blob([`fetch('${{url}}')`])));
          document.body.insertAdjacentHTML('beforeend',
            `<p>The page was drawn by its script.</p><img src="${{url}}"><iframe src="${{url}}">`);
        """
        site.pages = {"/": f'<body><script src="{private.url}/"></script><script>{script}</script>'}
        (document,) = project.crawl(site.url).documents().values()

    assert text_of(document) == "The page was drawn by its script."
    assert private.visits == []
