"""What a crawl finds, what it leaves out, and that it says why."""

import time

import pytest

from tests.support.api import text_of
from tests.support.files import docx_bytes, pdf_bytes
from tests.support.site import Served, Site, page, plain, redirect

FAQ = """<title>Questions</title><header><a href="/">Teahouse home</a></header>
<div class="cookie-banner">We use cookies. <button>Accept</button></div>
<main><h1>Questions</h1>
<details><summary>Do you ship to Iceland?</summary><p>Yes, it takes six days.</p></details>
<div class="accordion"><button aria-expanded="false" aria-controls="a">Is the tin airtight?</button>
<div id="a" class="collapse" hidden><p>The lid has a silicone seal.</p></div></div>
<div role="tablist"><button role="tab">Linux</button></div>
<div role="tabpanel" hidden><pre><code>brew --steep 3</code></pre></div>
<table><tr><th>Plan</th><th>Price</th></tr><tr><td>Pro</td><td>$49</td></tr></table>
</main><footer>All rights reserved</footer>"""


def test_a_site_answers_with_its_pages_addresses(project, site):
    site.pages = {
        "/": page("Teahouse", "We sell loose tea.", "/refunds#top", "mailto:tea@example.com"),
        "/refunds": page("Refunds", "You can return any order within 30 days.", "/"),
    }
    source = project.crawl(site.url)

    assert source.read()["status"] == "SOURCE_STATUS_READY"
    assert source.report(site.url) == {"/": "added", "/refunds": "added"}
    (citation,) = project.visitor().ask("How long do I have to return an order?").citations
    assert citation["title"] == "Refunds"
    assert citation["url"].startswith(f"{site.url}/refunds#:~:text=")
    assert {visit.headers["user-agent"].partition("/")[0] for visit in site.visits} == {
        "CitewellBot"
    }


def test_panels_tabs_tables_and_code_stay_and_furniture_goes(project, site):
    site.pages = {"/": FAQ}
    (document,) = project.crawl(site.url).documents().values()

    chunks = [chunk["content"] for chunk in document["chunks"]]
    assert any("ship to Iceland?" in chunk and "six days" in chunk for chunk in chunks)
    assert any("tin airtight?" in chunk and "silicone seal" in chunk for chunk in chunks)
    assert "brew --steep 3" in text_of(document)
    assert "| Pro | $49 |" in text_of(document)
    for furniture in "Teahouse home", "cookies", "rights reserved":
        assert furniture not in text_of(document)


def test_links_are_resolved_as_a_browser_would(project, site):
    site.pages = {
        "/docs/guide/": page("Guide", "First.", "../tutorial/", "?page=2", " /a b?utm_source=x "),
        "/docs/guide/?page=2": page("Guide, continued", "Second."),
        "/docs/tutorial/": page("Tutorial", "Third.", "end", head='<base href="/other/">'),
        "/other/end": page("End", "Fourth."),
        "/a%20b": page("Spaced", "Fifth."),
    }
    assert project.crawl(f"{site.url}/docs/guide/").report(site.url) == dict.fromkeys(
        site.pages, "added"
    )


def test_the_budget_goes_to_the_nearest_pages_and_says_when_it_is_hit(project, site):
    site.pages = {f"/{n}": page(f"Page {n}", f"Text {n}.", f"/{n}/deep") for n in range(30)}
    site.pages["/"] = page("Home", "Welcome.", *site.pages)
    source = project.crawl(site.url, {"max_pages": 25})

    assert list(source.documents(site.url)) == ["/", *(f"/{n}" for n in range(24))]
    assert source.run["budget_reached"]
    assert "limit of 25" in source.run["warnings"][0]
    assert source.report(site.url)["/29"] == "skipped over_budget"
    assert len(site.paths) == 25


def test_patterns_choose_the_pages(project, site):
    paths = "/docs/a", "/docs/old/b", "/docs/c.php?print=1", "/blog/d"
    site.pages = {path: page(path, f"About {path}.") for path in paths}
    site.pages["/"] = page("Home", "Welcome.", *paths)
    patterns = {"include_patterns": ["/docs/"], "exclude_patterns": ["*/old/*", "/*?print="]}

    report = project.crawl(site.url, patterns).report(site.url)

    assert report.pop("/docs/a") == "added"
    assert set(report.values()) == {"skipped excluded"}
    assert site.paths == ["/", "/docs/a"]


def test_robots_txt_is_read_by_its_longest_match(project, site):
    rules = "User-agent: *\nDisallow: /docs/\nAllow: /docs/public/\nDisallow: /*.pdf$\n"
    site.pages = {
        "/robots.txt": plain(rules),
        "/": page("Home", "Welcome.", "/docs/public/a", "/docs/private", "/a.pdf"),
        "/docs/public/a": page("Public", "For all."),
    }
    report = project.crawl(site.url).report(site.url)

    assert site.paths == ["/", "/docs/public/a"]
    assert report["/a.pdf"] == report["/docs/private"] == "skipped robots"


def test_a_failing_robots_txt_allows_nothing(project, site):
    site.pages = {"/robots.txt": Served(status=503), "/": page("Home", "Welcome.")}
    source = project.crawl(site.url).read()

    assert source["status"] == "SOURCE_STATUS_FAILED"
    assert "robots.txt" in source["error"]
    assert "503" in source["error"]
    assert site.paths == []


def test_every_address_that_is_left_out_has_a_reason(project, site):
    with Site() as elsewhere:
        site.pages = {
            "/noindex": page(
                "Hidden", "Not this.", "/behind", head='<meta name=robots content="noindex">'
            ),
            "/behind": page("Behind", "But this."),
            "/header": Served(page("Also hidden", "Nor this."), headers={"x-robots-tag": "none"}),
            "/print": page("Print", "For paper.", head='<link rel=canonical href="/behind">'),
            "/twin": page("Behind", "But this."),
            "/moved": redirect("/behind", 301),
            "/refresh": '<meta http-equiv="refresh" content="0; url=/behind">',
            "/away": redirect(elsewhere.url),
            "/circle": redirect("/circle"),
            "/members": Served(page("Sign in", "Please sign in."), 401),
            "/feed": plain("{}", "application/json"),
            "/blank": "<html><body></body></html>",
            "/huge": Served(headers={"content-length": 2**30}),
        }
        site.pages["/"] = page("Home", "Welcome.", *site.pages, "/gone", "/logo.png")
        source = project.crawl(site.url)

    assert source.report(site.url) == {
        "/": "added",
        "/behind": "added",
        "/noindex": "skipped noindex",
        "/header": "skipped noindex",
        "/print": "skipped duplicate",
        "/twin": "skipped duplicate",
        "/moved": "skipped redirected",
        "/refresh": "skipped redirected",
        "/away": "skipped redirected",
        f"{elsewhere.url}/": "skipped other_origin",
        "/circle": "skipped too_large",
        "/members": "skipped access_denied",
        "/feed": "skipped unsupported_format",
        "/blank": "skipped empty",
        "/huge": "skipped too_large",
        "/gone": "skipped not_found",
        "/logo.png": "skipped unsupported_format",
    }
    assert elsewhere.visits == []
    assert list(source.documents(site.url)) == ["/", "/behind"]


def test_a_canonical_address_that_redirects_back_is_no_circle(project, site):
    site.pages = {
        "/": page("Home", "Welcome.", "/a/"),
        "/a/": page("A", "More.", head='<link rel=canonical href="/a">'),
        "/a": redirect("/a/", 301),
    }
    source = project.crawl(site.url)

    assert source.report(site.url) == {"/": "added", "/a/": "added", "/a": "skipped redirected"}
    assert source.run["warnings"] == []


def test_a_template_that_names_the_first_page_as_canonical_hides_no_page(project, site):
    head = '<link rel=canonical href="/docs/">'
    site.pages = {
        "/docs/": page("Home", "Welcome.", "a", head=head),
        "/docs/a": page("A", "More.", head=head),
    }
    assert project.crawl(f"{site.url}/docs/").counts == {"added": 2}


def test_a_first_page_that_redirects_moves_the_origin(project, site):
    with Site({"/": page("Home", "Welcome.", "/a"), "/a": page("A", "More.")}) as moved:
        site.pages = {"/": redirect(moved.url, 301)}
        assert list(project.crawl(site.url).documents(moved.url)) == ["/", "/a"]


def test_linked_files_are_read_and_a_broken_one_costs_only_itself(project, site):
    site.pages = {
        "/": page("Home", "Welcome.", "/terms.PDF", "/get?id=1", "/locked.pdf"),
        "/terms.PDF": plain(pdf_bytes(["Cover", "The warranty lasts five years."]), "binary/x"),
        "/get?id=1": Served(
            docx_bytes("Kettles are descaled monthly."),
            content_type="application/octet-stream",
            headers={"content-disposition": 'attachment; filename="Care.docx"'},
        ),
        "/locked.pdf": plain(pdf_bytes(["Secret"], user_password="x"), "application/pdf"),
    }
    source = project.crawl(site.url)

    assert source.documents(site.url)["/get?id=1"]["title"] == "Care"
    (citation,) = project.ask("How long does the warranty last?").citations
    assert citation["url"] == f"{site.url}/terms.PDF#page=2"
    (locked,) = source.entries(outcome="SYNC_OUTCOME_SKIPPED")
    assert "password protected" in locked["detail"]
    assert source.counts == {"added": 3, "skipped": 1}


def test_the_link_of_an_address_that_cloudflare_hides_is_not_followed(project, site):
    site.pages = {"/": page("Home", "Welcome.", "/cdn-cgi/l/email-protection#0f6e4f6d")}
    project.crawl(site.url)
    assert site.paths == ["/"]


def test_source_files_that_repeat_a_page_are_not_read(project, site):
    copies = "/_sources/guide.rst.txt", "/_sources/guide.md", "/_downloads/1/a.ipynb", "/guide.md"
    site.pages = {
        "/": page("Home", "Welcome.", *copies, "/guide.html", "/notes.md"),
        "/guide.html": page("Guide", "Use fresh water."),
        "/notes.md": plain("# Notes\n\nWarm the pot.", "text/markdown"),
    }
    project.crawl(site.url)
    assert site.paths == ["/", "/guide.html", "/notes.md"]


@pytest.mark.parametrize(
    ("content_type", "head"),
    [("text/html; charset=ISO-8859-1", ""), ("text/html", '<meta charset="windows-1252">')],
)
def test_a_pages_declared_encoding_is_used(project, site, content_type, head):
    text = "The café crème à la carte is 5 €."
    site.pages = {"/": plain(page("Shop", text, head=head).encode("cp1252"), content_type)}
    (document,) = project.crawl(site.url).documents().values()
    assert text in text_of(document)


def test_retry_after_is_waited_out(project, site):
    asked_at = []

    def busy_at_first():
        asked_at.append(time.monotonic())
        if asked_at[-1] - asked_at[0] > 0.9:
            return page("Home", "Welcome.")
        return Served(status=429, headers={"retry-after": "1"})

    site.pages = {"/": busy_at_first}
    assert project.crawl(site.url).counts == {"added": 1}
    assert site.paths == ["/", "/"]


def test_a_site_that_asks_for_a_long_wait_is_left_alone(project, site):
    site.pages = {
        "/": page("Home", "Welcome.", "/a", "/b"),
        "/a": Served(status=429, headers={"retry-after": "3600"}),
    }
    source = project.crawl(site.url)

    assert "429" in source.read()["error"]
    assert site.paths == ["/", "/a"]
    assert list(source.documents(site.url)) == ["/"]


def test_a_site_with_no_readable_page_fails_with_the_cause(project, site):
    source = project.crawl(f"{site.url}/missing").read()
    assert source["status"] == "SOURCE_STATUS_FAILED"
    assert "404" in source["error"]
