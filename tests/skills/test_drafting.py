"""Code, documents and sheets that the model writes and edits."""

import re

import pytest

from citewell.v1.embed_pb2 import EMBED_AUTHOR_ASSISTANT
from tests.support.keyholder import ALL_ALLOWED, MODES
from tests.support.skills import WITH_MODEL, calls_in, chat_of, statuses
from tests.support.vendors import Call

CODE = Call("drafting_code", {"title": "Brew", "language": "Python", "code": "minutes = 3\n"})


def edit(reference, old, new):
    return Call("drafting_edit", {"draft": reference, "diff": f"@@\n-{old}\n+{new}"})


def drafted(chat, answer):
    return [chat.latest(call.preview["cards"][0]) for call in calls_in(chat, answer)]


@pytest.fixture
def chat(project):
    project.update(**WITH_MODEL, **ALL_ALLOWED)
    project.add_skill("drafting")
    return chat_of(project)


@pytest.mark.parametrize("mode", MODES)
def test_each_change_by_the_model_is_a_version(project, vendor, chat, mode):
    project.update(privacy_mode=mode)
    sheet = {"title": "Times", "columns": ["Tea", "Minutes"], "rows": [["Sencha", "2"]]}
    document = Call("drafting_document", {"title": "Note", "markdown": "# Tea\n\nDrink it."})
    vendor.script([CODE, Call("drafting_sheet", sheet), document], ["Here you are."])
    code, table, note = drafted(chat, chat.ask("Write me a timer, a table and a note"))
    assert (code.preview["language"], note.preview["text"]) == ("python", "Tea Drink it.")
    change = {"diff": "@@\n-minutes = 3\n+minutes = 4", "data_key": code.key}
    chat.visitor.call("ReviseEmbed", embed_id=code.id, expected_version=1, **change)

    row = table.content.splitlines()[-1]
    edits = [
        edit(f"embed-{code.id[:8]}", "minutes = 4", "minutes = 5"),
        edit(f"embed-{table.id[:8]}", row, row.replace("Sencha", "Assam")),
    ]
    vendor.script(edits, ["Changed."])
    new_code, new_table = drafted(chat, chat.ask("Make it longer, and for Assam"))

    assert "minutes = 4" in str(vendor.requests[-1].json)
    assert (new_code.id, new_code.embed.version, new_code.content) == (code.id, 3, "minutes = 5\n")
    assert new_code.embed.author == EMBED_AUTHOR_ASSISTANT
    assert new_table.preview["rows"] == [["Assam", "2"]]
    vendor.script(["NO_ANSWER"])
    chat.ask("And now?")
    assert "keys_needed" not in chat.ask_once("And now?").names


def test_a_refused_diff_changes_nothing_and_may_be_mended(vendor, chat):
    def editing(*changes):
        def turn(request):
            reference = re.search(r"embed-\w+", request.tool_results[0])[0]
            return [edit(reference, *change) for change in changes]

        return turn

    rivals = editing(("minutes = 3", "minutes = 5"), ("minutes = 3", "minutes = 6"))
    vendor.script([CODE], editing(("minutes = 9", "minutes = 5")), rivals, ["Done."])

    answer = chat.ask("Write me a timer")

    assert sorted(told[-1] for told in statuses(answer)) == ["error"] * 2 + ["finished"] * 2
    mismatch, conflict = vendor.requests[-1].tool_errors
    assert "does not match" in mismatch
    assert "changed or deleted meanwhile" in conflict
    assert chat.latest(calls_in(chat, answer)[0].preview["cards"][0]).embed.version == 2


def test_the_loser_of_two_changes_at_once_may_be_made_again(vendor, chat):
    vendor.script([Call("drafting_document", {"title": "Tea", "markdown": "a\nb\n"})], ["Here."])
    (note,) = drafted(chat, chat.ask("Write me a note"))
    both = [edit(f"embed-{note.id[:8]}", line, line.upper()) for line in "ab"]

    vendor.script(both, both, ["Changed."])
    chat.ask("In capitals")

    assert chat.latest(note.id).content == "A\nB\n"


def test_the_model_reaches_no_draft_of_another_visitor(project, vendor, chat):
    vendor.script([CODE], ["Here."])
    (code,) = drafted(chat, chat.ask("Write me a timer"))
    reference = f"embed-{code.id[:8]}"

    vendor.script([edit(reference, "minutes = 3", "minutes = 0")], ["Done."])
    assert statuses(chat_of(project).ask(f"Change {reference}")) == [["processing", "error"]]
    assert chat.latest(code.id).embed.version == 1
