import csv

from playwright.sync_api import expect

from tests.support.api import ok
from tests.support.curated import curate
from tests.support.shop import OFF_TOPIC_QUESTION, REFUND_QUESTION, make_unsure, stock
from tests.widget.axe import violations

MARKUP = "<img src=x onerror=alert(1)> **Is** <b>this</b> [bold](https://example.com)?"


def test_a_visitors_markup_stays_text(dashboard, project):
    stock(project)
    asked = project.visitor().ask(MARKUP)["conversation"]
    feedback = {"rating": "RATING_DOWN", "comment": MARKUP}
    project.post(f"/v1/messages/{asked['message_id']}/feedback", **feedback)
    transcript = f"conversations/{asked['conversation_id']}"

    for path in "", "conversations", transcript, f"{transcript}/{asked['message_id']}", "gaps":
        dashboard.open(path)
        expect(dashboard.main).to_contain_text(MARKUP)
        expect(dashboard.main.locator("img, a[href='https://example.com']")).to_have_count(0)


def test_an_export_holds_what_the_filters_match(dashboard, page, project):
    stock(project)
    for question in REFUND_QUESTION, "=1+1 planets":
        project.visitor().ask(question)
    dashboard.open("conversations")
    dashboard.field("Outcome").select_option("Refused")
    expect(dashboard.row(REFUND_QUESTION)).to_be_hidden()

    with page.expect_download() as download:
        dashboard.choose("Export matches", "CSV")

    assert download.value.suggested_filename.endswith(".csv")
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row["question"] for row in rows] == ["'=1+1 planets"]


def test_a_search_is_walked_from_one_transcript_to_the_next(dashboard, project):
    stock(project)
    project.ask(OFF_TOPIC_QUESTION, after=project.ask(REFUND_QUESTION))
    project.ask("Hello")
    project.ask("Can I get a refund on opened tins?")
    dashboard.open("conversations")
    expect(dashboard.row("Hello")).to_contain_text("Small talk")
    for text in "You can return any order", "1 answered", "1 refused":
        expect(dashboard.row(REFUND_QUESTION)).to_contain_text(text)
    dashboard.field("Search by words or id").fill("refu")
    expect(dashboard.row("Hello")).to_be_hidden()

    dashboard.link("Can I get a refund on opened tins?").click()
    dashboard.link("Next conversation").click()
    expect(dashboard.main).to_contain_text(OFF_TOPIC_QUESTION)
    expect(dashboard.link("Previous conversation")).to_be_visible()
    expect(dashboard.button("Next conversation")).to_be_disabled()
    dashboard.link("Conversations").click()
    expect(dashboard.field("Search by words or id")).to_have_value("refu")


def test_the_trace_says_what_the_visitor_got(dashboard, project, vendor):
    def steps(question, *said, never="was shown a quotation"):
        path = "conversations/{conversation_id}/{message_id}"
        dashboard.open(path.format(**project.ask(question)["conversation"]))
        for text in said:
            expect(dashboard.main).to_contain_text(text)
        expect(dashboard.main).not_to_contain_text(never)

    steps(REFUND_QUESTION, "No passage was found", "no content to answer from")
    stock(project)
    steps("Hello", "This was small talk")
    steps(REFUND_QUESTION, "quotation from “Refund policy” would answer", never="cache")
    expect(dashboard.row("30 days")).to_contain_text("Quoted")
    steps(REFUND_QUESTION, "came from the cache", "was shown a quotation", never="Confident")
    steps(
        "How do I track a parcel? Do you sell bicycles?",
        "Not confident enough to quote for “Do you sell bicycles?”",
        "Part of the message was answered",
        never="The question was answered",
    )
    curate(project, "Do you ship to Canada?", text="Yes.")
    steps("Do you ship to Canada?", "Your curated answer was given", never="No passage")
    steps(
        "Do you ship to Canada? Do you sell bicycles?",
        "A curated answer took part of the message",
        "0%, is below the threshold",
    )
    project.update(chat_provider="openai", chat_model="any", semantic_cache_enabled=False)
    vendor.reply("You can return any order within 30 days of delivery [1].")
    steps(REFUND_QUESTION, "what the chat model wrote, which cites “Refund policy”")
    vendor.reply("")
    steps(REFUND_QUESTION, "gave no usable reply", "In place of a written reply", never="cites")
    make_unsure(project)
    steps(REFUND_QUESTION, "gave no usable reply", "offered the nearest passages")
    dashboard.open("settings/answers")
    for text in "The same at any threshold", "2 given a curated answer":
        expect(dashboard.main).to_contain_text(text)


def test_the_trace_says_why_a_question_was_refused(dashboard, project):
    stock(project)
    project.visitor().ask(OFF_TOPIC_QUESTION)
    dashboard.open("conversations")
    dashboard.link(OFF_TOPIC_QUESTION).click()
    dashboard.link("Why did it say that?").click()

    expect(dashboard.main).to_contain_text("is below the threshold of 35%")
    expect(dashboard.row("Refund policy").first).to_be_visible()


def test_the_trace_says_what_was_searched_for(dashboard, project):
    stock(project)
    first = project.ask(REFUND_QUESTION)
    for reply, words in [
        (first, f"The question was searched for as asked“{REFUND_QUESTION}”"),
        (project.ask("and gift cards?", after=first), "The question was read as a follow-up"),
        (
            project.ask("Hi! Where is the warehuose?"),
            "the search was for “Where is the warehouse?”",
        ),
        (
            project.ask("Do gift cards expire? How do I track a parcel?"),
            "in 2 parts“Do gift cards expire?” and “How do I track a parcel?”",
        ),
    ]:
        path = "conversations/{conversation_id}/{message_id}"
        dashboard.open(path.format(**reply["conversation"]))
        for text in words, "Spelling check", "Ranking", "read excerpts of":
            expect(dashboard.main).to_contain_text(text)


def test_the_threshold_is_previewed_before_it_is_saved(dashboard, project):
    stock(project)
    for question in REFUND_QUESTION, OFF_TOPIC_QUESTION:
        project.visitor().ask(question)
    dashboard.open("settings/answers")
    expect(dashboard.main).to_contain_text("2 questions, 1 would pass")

    dashboard.field("Confidence threshold").fill("0")
    expect(dashboard.row(OFF_TOPIC_QUESTION)).to_contain_text("Answered")
    assert not project.visitor().ask(OFF_TOPIC_QUESTION).answered


def test_a_draft_marks_what_the_content_does_not_support(dashboard, project, vendor):
    invented = "Shipping to Norway costs 12 euros."
    stock(project)
    project.visitor().ask("Can I get delivery in Norway?")
    project.update(chat_provider="openai", chat_model="any")
    vendor.reply(f"Orders leave our warehouse in Lisbon within two working days. {invented}")
    dashboard.open("gaps")
    dashboard.link("Can I get delivery in Norway?").click()
    dashboard.button("Draft with the chat model").click()

    expect(dashboard.main.locator("mark")).to_have_text([invented])


def test_a_visitor_is_erased_from_any_of_their_transcripts(dashboard, page, project):
    visitor = project.visitor()
    first = visitor.ask("Hello")
    visitor.ask("Thank you", headers={"x-visitor-token": first.visitor_token})
    visitor.ask("Good morning")
    dashboard.open(f"conversations/{first['conversation']['conversation_id']}")
    dashboard.button("Erase visitor").click()
    page.get_by_role("dialog").get_by_role("button", name="Erase", exact=True).click()

    expect(dashboard.row("Good morning")).to_be_visible()
    expect(dashboard.row("Thank you")).to_be_hidden()


def test_not_sure_is_told_apart_on_every_screen(dashboard, project):
    stock(project)
    make_unsure(project)
    visitor = project.visitor()
    reply = visitor.ask(REFUND_QUESTION)
    visitor.ask(OFF_TOPIC_QUESTION)
    path = f"/v1/visitor/messages/{reply['conversation']['message_id']}/choose-suggestion"
    ok(visitor.request("POST", path, {"x-visitor-token": reply.visitor_token}, json={"number": 1}))

    dashboard.open("")
    for outcome, share in ("Answered", "0%"), ("Not sure", "50%"), ("Refused", "50%"):
        figure = dashboard.main.get_by_role("group", name=outcome)
        expect(figure.get_by_text(share, exact=True)).to_be_visible()
    expect(dashboard.main.get_by_role("button", name="Suggestions opened")).to_contain_text("1")
    dashboard.open(f"playground?q={REFUND_QUESTION}")
    expect(dashboard.main).to_contain_text("This would get “not sure”")
    dashboard.open("conversations")
    dashboard.field("Outcome").select_option("Not sure")
    expect(dashboard.row(OFF_TOPIC_QUESTION)).to_be_hidden()

    dashboard.link(REFUND_QUESTION).click()
    suggested = dashboard.main.get_by_role("group", name="Suggested passages")
    expect(suggested.get_by_text("Opened", exact=True)).to_have_count(1)
    suggested.locator("summary").first.click()
    expect(suggested.get_by_text("30 days").first).to_be_visible()
    assert violations(dashboard.page) == []
    dashboard.link("Why did it say that?").click()
    expect(dashboard.main).to_contain_text("The assistant said that it was not sure")
