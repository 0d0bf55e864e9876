import pytest

from tests.support import shop
from tests.support.api import error_of, ok
from tests.support.curated import curate, passage_with, path_of


def send(project, data):
    data = data.encode() if isinstance(data, str) else data
    path, headers = f"{project.path}/curated-answers/import", {"content-type": "text/csv"}
    return project.request("POST", path, headers, content=data)


def described(project):
    return [
        (one["questions"], one["text"], one.get("passage"), one["no_answer"], one["enabled"])
        for one in project.list("curated-answers")
    ]


def test_an_export_restores_every_kind_of_answer(project):
    passage = passage_with(project, shop.stock(project), "never expire")
    answers = [
        curate(project, "=1+1?", 'Is it "two", or 3?', text="- Two\n- Not three"),
        curate(project, "Do presents expire?", passage=passage),
        curate(project, "Who is the owner?", no_answer=True, enabled=False),
    ]
    before, exported = described(project), project.get(f"{project.path}/curated-answers/export")
    assert "\"'=1+1?" in exported.text
    assert ok(send(project, exported.content))["unchanged_count"] == 3
    for answer in answers:
        ok(project.delete(path_of(answer)))
    assert ok(send(project, exported.content))["created_count"] == 3
    assert described(project) == before


def test_a_spreadsheets_file_updates_the_answers_that_share_a_wording(project):
    curate(project, "Where is the café?", text="In Porto.")
    text = 'Questions;Answer\r\n"Where is the café?\nAddress";In Lisbon.\r\nOpen today?;Yes, to 6.'
    counts = ok(send(project, text.encode("utf-16")))
    assert (counts["updated_count"], counts["created_count"]) == (1, 1)
    assert [project.ask(one).text for one in ("address", "Open today?")] == [
        "In Lisbon.",
        "Yes, to 6.",
    ]


def test_two_rows_split_an_answer(project):
    curate(project, "Open today?", "Open tomorrow?", text="Yes.")
    counts = ok(send(project, "question,answer\nOpen today?,Yes.\nOpen tomorrow?,No."))
    assert (counts["updated_count"], counts["created_count"]) == (1, 1)
    assert [project.ask(one).text for one in ("Open today?", "Open tomorrow?")] == ["Yes.", "No."]


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("Closed?,,", "Row 3: Give it either an answer"),
        (",No.,", "Row 3: It has no question"),
        ("open,No.,", "Rows 2 and 3 both ask"),
        ("Closed?,No.,hours.md", "Row 3: No document has"),
    ],
)
def test_a_wrong_row_is_named_and_nothing_changes(project, rest, cause):
    response = send(project, f"question,answer,document\nOpen?,Yes.,\n{rest}\n")
    assert cause in error_of(response, 400, "INVALID_ARGUMENT")
    assert project.list("curated-answers") == []
