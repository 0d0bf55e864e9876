"""Curated answers: their list, their editor, and the ways into it."""

import csv
import io

from playwright.sync_api import expect

from tests.dashboard.faults import faults
from tests.support.api import ok
from tests.support.curated import curate
from tests.support.server import wait_for
from tests.support.shop import REFUND_QUESTION, REFUNDS, make_unsure, stock

CALL = "Can I call you?"
PHONE = "What is your phone number?"
ANSWER = "Yes. Call **555 0100** on weekdays."
TAKEN = "Recent questions that would get it"


def save(dashboard):
    dashboard.confirm("Save answer")
    expect(dashboard.dialog).to_be_hidden()


def choose_kind(dashboard, kind):
    dashboard.page.get_by_role("radiogroup", name="Kind of answer").get_by_text(kind).click()


def open_transcript(dashboard, reply):
    dashboard.open(f"conversations/{reply['conversation']['conversation_id']}")


def test_an_answer_is_written_disabled_exported_deleted_and_imported(dashboard, page, project):
    stock(project)
    visitor = project.visitor()
    visitor.ask(CALL)
    dashboard.open("answers")
    dashboard.button("Write your first answer").click()
    dashboard.field("Questions").fill(f"{PHONE}\n{CALL}")
    dashboard.confirm("Save answer")
    expect(dashboard.dialog).to_contain_text("Your answer is empty")
    dashboard.field("Your answer").fill(ANSWER)
    expect(page.get_by_role("group", name="Preview").locator("strong")).to_have_text("555 0100")
    expect(page.get_by_role("group", name=TAKEN).get_by_role("link")).to_have_text([CALL])
    save(dashboard)
    assert visitor.ask(CALL).text == ANSWER

    dashboard.choose(f"Actions for {PHONE}", "Disable")
    expect(dashboard.row(PHONE)).to_contain_text("Disabled")
    expect(dashboard.row(PHONE).get_by_role("cell", name="1", exact=True)).to_be_visible()
    assert not visitor.ask(CALL).answered
    dashboard.choose(f"Actions for {PHONE}", "Enable")
    expect(dashboard.row(PHONE)).to_contain_text("Active")
    expect(dashboard.row(PHONE)).to_contain_text("Call 555 0100 on weekdays")
    dashboard.field("Search answers").fill("parcel")
    expect(dashboard.main).to_contain_text("No answer matches")
    dashboard.field("Search answers").fill("weekdays")

    with page.expect_download() as download:
        dashboard.choose("Import and export", "Export CSV")
    exported = download.value.path().read_bytes()
    (row,) = csv.DictReader(io.StringIO(exported.decode("utf-8-sig")))
    assert row["answer"] == ANSWER

    dashboard.link(PHONE).click()
    dashboard.button("Delete").click()
    dashboard.confirm("Delete")
    expect(dashboard.title).to_have_text("Curated answers")
    assert project.list("curated-answers") == []

    dashboard.choose("Import and export", "Import CSV")
    file = {"name": "answers.csv", "mimeType": "text/csv", "buffer": exported}
    dashboard.dialog.locator("input[type=file]").set_input_files(file)
    dashboard.confirm("Import")
    expect(dashboard.row(PHONE)).to_contain_text("and 1 other wording")


def test_a_reply_is_corrected_with_a_passage_that_then_changes_and_goes(
    dashboard, page, project, console_errors
):
    document = f"/v1/documents/{stock(project)['id']}"
    make_unsure(project)
    visitor = project.visitor()
    open_transcript(dashboard, visitor.ask(REFUND_QUESTION))
    dashboard.button("Correct this answer").click()
    expect(dashboard.field("Questions")).to_have_value(REFUND_QUESTION)
    expect(dashboard.field("Questions")).to_be_focused()
    dashboard.confirm("Save answer")
    expect(dashboard.dialog).to_contain_text("The passage is missing")
    dashboard.dialog.get_by_role("radio", name="Refund policy").first.check()
    assert faults(page) == []
    save(dashboard)
    expect(dashboard.link("Open the correction")).to_be_visible()
    assert "30 days" in visitor.ask(REFUND_QUESTION).text

    ok(project.put(f"{document}/text", text=REFUNDS.replace("30 days", "14 days")))
    wait_for(lambda: project.list("curated-answers")[0]["passage"]["text"].count("14"), "the edit")
    dashboard.open("answers?flagged=yes")
    link = page.get_by_role("navigation").get_by_role("link", name="Curated answers")
    expect(link).to_contain_text("1")
    expect(dashboard.main.locator("ins")).to_have_text("[added: 14]")
    dashboard.button("Accept the change").click()
    expect(dashboard.main).to_contain_text("Nothing needs your attention")
    expect(link).not_to_contain_text("1")

    ok(project.delete(document))
    dashboard.open("answers")
    expect(dashboard.row(REFUND_QUESTION)).to_contain_text("Its passage has gone")
    dashboard.link("Edit the answer").click()
    choose_kind(dashboard, "Write it")
    dashboard.field("Your answer").fill("Two weeks.")
    dashboard.save()
    expect(dashboard.main).not_to_contain_text("Its passage has gone")
    assert visitor.ask(REFUND_QUESTION).text == "Two weeks."
    assert console_errors == []


def test_a_curated_reply_is_given_a_separate_answer_or_edited(dashboard, project):
    stock(project)
    curate(project, PHONE, CALL, text=ANSWER)
    visitor = project.visitor()
    open_transcript(dashboard, visitor.ask(CALL, after=visitor.ask(REFUND_QUESTION)))
    expect(dashboard.main).to_contain_text("A curated answer")
    dashboard.button("Correct this answer").last.click()
    dashboard.confirm("Make a separate answer")
    expect(dashboard.dialog).to_contain_text(f"It came after “{REFUND_QUESTION}”")
    choose_kind(dashboard, "No answer")
    save(dashboard)
    open_transcript(dashboard, visitor.ask(CALL))
    expect(dashboard.main).to_contain_text("Refused: a curated answer says that the site has none")
    dashboard.link("Why did it say that?").click()
    expect(dashboard.main).to_contain_text("It says that the site has no answer")
    expect(dashboard.main).not_to_contain_text("No passage was found")

    dashboard.open(f"playground?q={PHONE}")
    verdict = dashboard.main.get_by_role("status").filter(has_text="would get a curated answer")
    expect(verdict).to_contain_text("555 0100")
    dashboard.button("Correct this answer").click()
    dashboard.field("Your answer").fill("Call 555 0199.")
    save(dashboard)
    expect(verdict).to_contain_text("555 0199")
    assert len(project.list("curated-answers")) == 2


def test_a_wording_is_left_out_of_a_gaps_answer(dashboard, page, project):
    other = "i am ann lee, do you hire students"
    stock(project)
    for question in "I am Ann Lee. Do you hire students?", other, PHONE:
        project.visitor().ask(question)
    wait_for(lambda: len(project.list("knowledge-gaps")) == 2, "the gaps")
    gap, second = project.list("knowledge-gaps")
    ok(project.post(f"/v1/knowledge-gaps/{gap['id']}/merge", other_gap_ids=[second["id"]]))

    dashboard.open(f"gaps/{gap['id']}")
    taken = page.get_by_role("group", name=TAKEN).get_by_role("link")
    expect(taken).to_have_count(2)
    page.get_by_role("checkbox", name=other).uncheck()
    expect(taken).to_have_text([PHONE])
    dashboard.field("Your answer").fill(ANSWER)
    dashboard.button("Approve answer").click()
    dashboard.link("Edit the curated answer").click()

    expect(dashboard.field("Questions")).to_have_value(PHONE)
    assert [check["question"] for check in project.list("checks")] == [PHONE]
    reply = project.visitor().ask(PHONE)
    assert reply.text == ANSWER
    assert [it["title"] for it in reply["citations"]["items"]] == [PHONE]
