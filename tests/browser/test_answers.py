import re

from playwright.sync_api import expect

from tests.browser.driver import OFF_TOPIC_QUESTION, REFUND_POLICY, REFUND_QUESTION


def test_a_quoted_answer_leads_to_its_source(widget):
    address = widget.page.url
    widget.ask(REFUND_QUESTION)

    widget.expect_outcome("quoted")
    expect(widget.reply.locator(".bubble")).to_contain_text("Quoted from the source")
    expect(widget.reply.locator(".bubble")).to_contain_text(REFUND_POLICY)
    citation = widget.reply.locator(".citation")
    expect(citation.locator(".citation-title")).to_have_text("Returns")
    expect(citation.locator(".citation-place")).to_have_text("Refunds")
    expect(citation.get_by_role("link")).to_have_attribute(
        "href", re.compile(r"^https://shop\.test/returns")
    )

    widget.reply.get_by_role("link", name="Source 1").click()
    expect(citation.get_by_text(REFUND_POLICY)).to_be_visible()
    assert widget.page.url == address


def test_a_refusal_says_so_and_has_no_sources(widget):
    widget.ask(OFF_TOPIC_QUESTION)

    widget.expect_outcome("refused")
    expect(widget.reply).to_contain_text("No answer found")
    expect(widget.reply.locator(".citation")).to_have_count(0)


def test_a_second_question_continues_the_conversation_without_cookies(widget):
    widget.ask("Hello")
    widget.expect_outcome("small-talk")

    with widget.page.expect_request(lambda request: request.method == "POST") as second:
        widget.ask(REFUND_QUESTION)

    widget.expect_outcome("quoted")
    assert second.value.headers["x-visitor-token"]
    assert b"conv_" in second.value.post_data_buffer
    assert widget.page.context.cookies() == []


def test_text_shows_before_the_model_finishes_and_is_announced_after(widget, model, resume):
    model.reply("You have **30 days** from the day of delivery ", resume, "to return it [1].")
    widget.ask(REFUND_QUESTION)

    expect(widget.reply.locator("strong")).to_have_text("30 days")
    expect(widget.announcer).to_be_empty()

    resume.set()
    widget.expect_outcome("generated")
    expect(widget.announcer).to_have_text(
        "You have 30 days from the day of delivery to return it (Source 1)."
    )


def test_a_growing_answer_leaves_the_scroll_position_alone(widget, model, resume):
    paragraphs = "You have 30 days [1].\n\n" * 40
    model.reply(paragraphs, resume, paragraphs, "That is all.")
    widget.ask(REFUND_QUESTION)
    expect(widget.reply.locator("p").nth(35)).to_be_attached()
    widget.transcript.evaluate("transcript => { transcript.scrollTop = 200 }")

    resume.set()

    widget.expect_outcome("generated")
    assert widget.transcript.evaluate("transcript => transcript.scrollTop") == 200
