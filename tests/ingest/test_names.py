from tests.support.api import ok
from tests.support.checks import add_check
from tests.support.site import page

HOURS = "The tea room opens at nine every morning."
URL = "https://tea.example/hours"


def test_a_lasting_name_is_the_file_name_or_else_the_address_or_else_the_id(project, site):
    site.pages["/"] = page("Hours", HOURS)
    project.crawl(site.url)
    project.wait_until_idle()
    (crawled,) = project.list("documents")
    uploaded = ok(project.upload("hours.md", b"Open at ten.", url=URL))
    linked = project.add_text("Linked", "Open at eleven.", f"{URL}/sunday")
    bare = project.add_text("Bare", "Open at noon.")

    assert {found["id"]: found["lasting_name"] for found in project.list("documents")} == {
        crawled["id"]: crawled["url"],
        uploaded["id"]: "hours.md",
        linked["id"]: f"{URL}/sunday",
        bare["id"]: bare["id"],
    }


def test_a_check_follows_a_lasting_name_to_the_document_that_replaced_it(project):
    first = project.settled(ok(project.upload("hours.md", HOURS.encode())))
    check = add_check(project, "When do you open?", expected_document=first["lasting_name"])
    assert check["document_id"] == first["id"]

    ok(project.delete(f"/v1/documents/{first['id']}"))
    second = ok(project.upload("hours.md", b"The tea room opens at ten."))

    assert ok(project.get(f"/v1/checks/{check['id']}"))["document_id"] == second["id"]
