import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citewell.checks.phrases import missing_from
from citewell.checks.proposal import MAX_PROPOSED, propose_phrases


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("How long to return it?", "**Returns**\n\nReturn it within 30 days. [1]", ["30 days"]),
        (
            "Can I get a refund?",
            "Yes, within 14 days. After that we don't give money back",
            ["Yes", "14 days", "don't give money back"],
        ),
        (
            "Where do orders ship from?",
            "Orders leave our warehouse in Lisbon within two working days.",
            ["two working days", "Lisbon"],
        ),
        (
            "Can I call you?",
            "Call +44 (20) 7946 0958 between 9am and 5:30 pm, or write to help@tea.example.",
            ["+44 (20) 7946 0958", "9am", "5:30 pm", "help@tea.example"],
        ),
        ("Price?", "| Plan | Price |\n|---|---|\n| Sipper | $9.99 |", ["$9.99", "Sipper"]),
        ("Install?", "Run `pip install tea[all]` first.", ["pip install tea[all]"]),
        ("Any fee?", "Error ERR-42 means a 20% fee.", ["20% fee", "ERR-42"]),
        ("Anything?", "...", []),
    ],
)
def test_the_words_that_carry_an_answer_are_proposed(question, answer, expected):
    assert propose_phrases(question, answer) == expected


@pytest.mark.parametrize(
    ("question", "answer", "before", "after"),
    [
        ("Do you ship to Canada?", "We ship to Canada.", "We ship", "We do not ship"),
        ("Do gift cards expire?", "Gift cards never expire.", "never ", ""),
        ("Is it free?", "No. We only sell loose tea.", "No", "Yes"),
        ("How do I pay?", "You pay by bank transfer when your order arrives.", "bank", "wire"),
        ("Kann ich bar zahlen?", "Nein, wir nehmen nur die Karte.", "Nein", "Ja"),
        ("退货期限是多久", "订单可在30天内退货。", "30", "7"),
    ],
)
def test_a_changed_fact_loses_a_proposed_phrase(question, answer, before, after):
    assert missing_from(answer.replace(before, after), propose_phrases(question, answer))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from([*"|`*#-.,\n 5$天不", "No", "not ", "Lisbon", "```", "[1]"])))
def test_an_answer_passes_its_own_proposal(pieces):
    answer = "".join(pieces)
    phrases = propose_phrases("Where?", answer)
    assert len(phrases) <= MAX_PROPOSED
    assert missing_from(answer, phrases) == []
