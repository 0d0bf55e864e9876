"""Checks as CSV."""

import csv
import io

import pytest

from tests.support.api import error_of, ok
from tests.support.checks import add_check, import_checks

FIELDS = "question", "earlier_questions", "expected_document", "expected_phrases", "expect_refusal"
CLEAN = (
    "question,expected_document,expected_phrases,expect_refusal\n"
    '"Où est le café, s\'il vous plaît ?",accès.md,"à côté de la gare\ndès 9 heures",\n'
    "Qui a gagné la dernière coupe ?,,,yes\n"
)


def definitions(project):
    checks = reversed(project.list("checks"))
    return [{name: check[name] for name in FIELDS} for check in checks]


def counts_of(response):
    return {name.removesuffix("_count"): count for name, count in ok(response).items() if count}


def test_an_export_imports_as_the_same_checks_and_runs_no_formula(project, server):
    add_check(project, '=HYPERLINK("x")', expected_phrases=["-5 °C", 'a "b", c'])
    add_check(project, "'+1' means\nwhat?", earlier_questions=["@here", "Hi"], expect_refusal=True)
    exported = project.get(f"{project.path}/checks/export")
    assert exported.headers["content-disposition"] == "attachment; filename=checks.csv"
    rows = list(csv.reader(io.StringIO(exported.content.decode("utf-8-sig"))))
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)

    other = server.owner.create_project()
    form = {"file": ("checks.csv", exported.content)}
    imported = other.request("POST", f"{other.path}/checks/import", files=form)

    assert counts_of(imported) == {"created": 2}
    assert definitions(other) == definitions(project)


def test_a_file_as_spreadsheets_save_it_reads_like_a_clean_one(project):
    assert counts_of(import_checks(project, CLEAN)) == {"created": 2}
    assert definitions(project)[0]["expected_phrases"] == ["à côté de la gare", "dès 9 heures"]
    for separator, encoding, opening in [
        (",", "utf-8-sig", ""),
        (";", "cp1252", ""),
        ("\t", "utf-16", ""),
        (";", "utf-8", "sep=;\r\n"),
        (";", "utf-8", "Checks, spring\r\nAuthor;Ana\r\n\r\n"),
    ]:
        text = io.StringIO()
        header, *rows = csv.reader(io.StringIO(CLEAN))
        titles = [name.replace("_", " ").title() for name in header]
        padded = [[*row, ""] for row in (titles, *rows, [""] * 4)]
        csv.writer(text, delimiter=separator).writerows(padded)
        data = (opening + text.getvalue().replace("yes", "TRUE")).encode(encoding)
        assert counts_of(import_checks(project, data)) == {"unchanged": 2}, encoding
    with_notes = "```csv\nNotes,question,expect_refusal\nAna,Qui a gagné la dernière coupe ?,y\n```"
    assert counts_of(import_checks(project, with_notes)) == {"unchanged": 1}


def test_an_import_changes_what_it_names_and_deletes_only_if_told(project):
    add_check(project, "Tea, or coffee; or both?", expect_refusal=True)
    add_check(project, "Milk?")
    file = "question\nTea, or coffee; or both?\nSugar?\n"

    assert counts_of(import_checks(project, file)) == {"created": 1, "updated": 1}
    assert counts_of(import_checks(project, file, replace=True)) == {"unchanged": 2, "deleted": 1}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "no column named question"),
        ("Why?,refunds.md\n", "no column named question"),
        ("How?\nquestion\nWhy?\n", "no column named question"),
        ("question\n", "no checks below"),
        ("question,expected_phrase\nWhy?,so\n", "no column 'expected_phrase'"),
        ("question,Question\nWhy?,How?\n", "2 columns named question"),
        (
            "question,expect_refusal\nWhy?,no\n\nHow?,maybe\n",
            "Row 4: The column “expect_refusal” must be",
        ),
        ("question,expect_refusal\nWhy, then?,no\n", "Row 2: It has a cell in a column with no"),
        ("question,expected_document\n,refunds.md\n", "Row 2: question is empty"),
        ("question\nWhy?\nHow?\nwhy?\n", "Rows 2 and 4 ask the same"),
        ("question\nWhat's tea?\nWhat’s\xa0tea?\n", "Rows 2 and 3 ask the same"),
        ('question\n"Why?\nHow?\n', "line 2 is never closed"),
        ("question\n" + "".join(f"Why {n}?\n" for n in range(2_001)), "may have 2,000 checks"),
        ("question\n" + "".join(f"Why {n}?\n" for n in range(2_000)), "may have 2,000 checks"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_file_changes_nothing_and_names_the_cause(project, data, cause):
    kept = add_check(project, "Milk?")
    assert cause in import_checks(project, data).json()["detail"]["message"]
    assert [check["id"] for check in project.list("checks")] == [kept["id"]]


def test_a_file_may_have_ten_megabytes(project):
    assert "10 MB" in error_of(import_checks(project, b"q" * (10 * 2**20 + 1)), 413, "TOO_LARGE")
