import csv

from playwright.sync_api import expect

from tests.dashboard.faults import faults
from tests.support import shop
from tests.support.api import ok
from tests.support.checks import import_checks, run_events
from tests.support.receiver import register
from tests.support.server import run_citewell, wait_for

WHOLESALE = "Do you sell wholesale to restaurants?"
APPROVED = "Yes, we sell to restaurants from five kilos."


def test_an_edit_that_breaks_an_approved_answer_is_noticed_until_it_is_undone(
    dashboard, project, receiver, tmp_path, console_errors
):
    def rewrite(text):
        dashboard.link(WHOLESALE).last.click()  # The document has the question as its title.
        expect(dashboard.button("Verify")).to_be_visible()
        dashboard.choose("More actions", "Replace content")
        dashboard.field("Text").fill(text)
        dashboard.confirm("Replace")
        expect(dashboard.dialog).to_be_hidden()
        dashboard.open(f"checks/{check['id']}")

    def citewell_check():
        connection = {"CITEWELL_URL": project.server.url, "CITEWELL_API_KEY": project.credential}
        return run_citewell("check", cwd=tmp_path, **connection)

    def webhook(number):
        wait_for(lambda: len(receiver.requests) == number, "the webhook")
        return receiver.events(secret)[-1]

    shop.stock(project)
    _, secret = register(project, receiver, event_types=["check.failed", "check.recovered"])
    project.visitor().ask(WHOLESALE)
    (gap,) = wait_for(lambda: project.list("knowledge-gaps"), "the gap")
    status = dashboard.main.get_by_role("status").first

    dashboard.open(f"gaps/{gap['id']}")
    dashboard.field("Your answer").fill(APPROVED)
    dashboard.button("Approve answer").click()
    expect(dashboard.main).to_contain_text("Visitors get their answer from")
    dashboard.go_to("Checks")
    dashboard.link(WHOLESALE).click()
    expect(status).to_have_text("Passing")
    (check,) = project.list("checks")

    rewrite(APPROVED.replace("five", "fifty"))

    expect(status).to_have_text("Failing")
    expect(dashboard.main).to_contain_text("When it last passed")
    expect(dashboard.main.locator("del")).to_have_text("[removed: five]")
    expect(dashboard.main.locator("ins")).to_have_text("[added: fifty]")
    failed = webhook(1)
    assert (failed["type"], failed["data"]["check_id"]) == ("check.failed", check["id"])
    red = citewell_check()
    assert (red.returncode, red.stdout.splitlines()[0]) == (1, f"✗ {WHOLESALE}")

    rewrite(APPROVED)

    expect(status).to_have_text("Passing")
    assert webhook(2)["type"] == "check.recovered"
    assert citewell_check().returncode == 0
    assert console_errors == []


def test_a_check_is_added_run_changed_and_deleted(dashboard, page, project):
    refunds = shop.stock(project)
    dashboard.open("checks")
    dashboard.button("New check").click()
    dashboard.field("Question").fill(shop.REFUND_QUESTION)
    expect(dashboard.field("Expected phrases")).to_have_value("30 days")
    dashboard.field("Expected phrases").fill("30 days\n<b>free</b>")
    dashboard.field("Document to cite").first.fill("Refund")
    page.get_by_role("option", name="Refund policy").click()
    dashboard.confirm("Add check")
    dashboard.button("Run checks").click()

    expect(dashboard.main).to_contain_text("0 of 1 check passed")
    expect(dashboard.row(shop.REFUND_QUESTION)).to_contain_text("does not contain “<b>free</b>”")
    expect(page.get_by_role("navigation")).to_contain_text("1 failing")
    assert project.list("checks")[0]["expected_document"] == refunds["url"]

    dashboard.link(shop.REFUND_QUESTION).click()
    dashboard.button("Edit").click()
    dashboard.field("Expected phrases").fill("30 days")
    dashboard.confirm("Save")
    dashboard.button("Run again").click()
    expect(dashboard.main.get_by_role("status").first).to_have_text("Passing")

    dashboard.choose("More actions", "Delete")
    dashboard.confirm("Delete")
    expect(dashboard.main).to_contain_text("No checks yet")


def test_checks_come_from_a_transcript_and_a_file_and_are_exported(dashboard, page, project):
    def upload(text):
        file = {"name": "checks.csv", "mimeType": "text/csv", "buffer": text.encode()}
        dashboard.dialog.locator("input[type=file]").set_input_files(file)
        dashboard.confirm("Import")

    reply = project.visitor().ask(shop.OFF_TOPIC_QUESTION)
    dashboard.open(f"conversations/{reply['conversation']['conversation_id']}")
    dashboard.button("Make a check").click()
    dashboard.confirm("Add check")
    dashboard.link("Open the check").click()
    expect(dashboard.main).to_contain_text("Be refused")

    dashboard.go_to("Checks")
    dashboard.choose("Import and export", "Import CSV")
    upload("question;expect_refusal\nWhy?;maybe\n")
    expect(dashboard.dialog).to_contain_text("Row 2: The column “expect_refusal” must be")
    upload("question;expect_refusal\nWhy?;no\n")
    expect(dashboard.row("Why?")).to_contain_text("Must be answered")

    with page.expect_download() as download:
        dashboard.choose("Import and export", "Export CSV")
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["question"], row["expect_refusal"]) for row in rows] == [
        (shop.OFF_TOPIC_QUESTION, "yes"),
        ("Why?", "no"),
    ]


def test_a_reply_that_was_rated_down_asks_for_the_right_words(dashboard, page, project):
    shop.stock(project)
    reply = project.visitor().ask(shop.REFUND_QUESTION)
    project.rate(reply, "DOWN")
    dashboard.open(f"conversations/{reply['conversation']['conversation_id']}")
    dashboard.button("Make a check").click()
    dashboard.confirm("Add check")
    expect(dashboard.dialog).to_contain_text("Expected phrases must say what a right answer")
    assert faults(page) == []

    dashboard.button("It is right: use its words").click()
    dashboard.confirm("Add check")
    expect(dashboard.link("Open the check")).to_be_focused()
    assert project.list("checks")[0]["expected_phrases"] == ["30 days"]


def test_a_threshold_is_suggested_and_the_chat_model_is_opted_into(dashboard, page, project):
    shop.stock(project)
    project.update(confidence_threshold=1, chat_provider="openai", chat_model="gpt-test")
    dashboard.open("settings/models")
    page.get_by_role("switch", name="Answer checks with the chat model").click()
    dashboard.save()
    assert project.update(name="Tea")["checks_use_chat_model"]
    project.update(checks_use_chat_model=False)

    dashboard.open("settings/answers")
    expect(dashboard.main).to_contain_text("too few to tell")

    rows = [f"How long do I have to return order {number}?,no" for number in range(10)]
    rows += [f"Who won the {year} World Cup?,yes" for year in range(1982, 2022, 4)]
    ok(import_checks(project, "\n".join(["question,expect_refusal", *rows])))
    assert dict(run_events(project))["done"]["failing_count"] == 10
    dashboard.open("settings/answers")

    expect(dashboard.row("Present").get_by_role("cell")).to_have_text(
        ["Present: 1", "0 of 10", "10 of 10"]
    )
    expect(dashboard.row("Answered, rightly")).to_have_count(10)
    assert faults(page) == []
    page.get_by_role("button", name="Use 0.").click()
    dashboard.save()
    expect(dashboard.main).to_contain_text("No other threshold does better.")
