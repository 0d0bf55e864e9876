import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citewell.checks.phrases import missing_from, opening_sentences
from citewell.checks.threshold import Label, score, suggest


@pytest.mark.parametrize(
    ("answer", "phrase", "is_contained"),
    [
        ("Within **30\ndays**. [1]", "within 30 DAYS", True),
        ("Within 130 days.", "30 days", False),
        ("It costs $5.99.", "$5", False),
        ("It costs 1,500 euros.", "500 euros", False),
        ("It costs $5.", "$5", True),
        ("It is nonrefundable.", "refundable", False),
        ("We don’t ship there.", "don't ship", True),
        ("Returns are free. [1]", "1", False),
        ("Run `pip install tea[all]`.", "pip install tea[all]", True),
        ("See [the terms](https://example.com/terms).", "example.com/terms", True),
        ("订单可在30天内退货。", "30天", True),
        ("订单可在130天内退货。", "30天", False),
        ("배송은 무료입니다.", "무료", True),
        ("Die STRASSE ist zu.", "Straße", True),
    ],
)
def test_a_phrase_is_found_as_a_reader_would(answer, phrase, is_contained):
    assert missing_from(answer, [phrase]) == ([] if is_contained else [phrase])


confidences = st.lists(st.floats(0.01, 0.99), min_size=10, max_size=20)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(confidences, confidences, st.floats(0, 1))
def test_no_threshold_beats_the_suggested_one(answerable, unanswerable, current):
    labels = [Label("", one, True) for one in answerable]
    labels += [Label("", one, False) for one in unanswerable]

    def merit(threshold):
        scored = score(labels, threshold)
        return scored.kept_count / len(answerable) + scored.refused_count / len(unanswerable)

    suggested = suggest(labels, current)

    assert merit(suggested) + 1e-9 >= max(map(merit, [current, *(n / 100 for n in range(1, 100))]))
    assert suggested == current or merit(suggested) > merit(current)


def test_a_suggestion_lies_midway_between_the_two_kinds():
    assert suggest([Label("", 0.8, True), Label("", 0.2, False)] * 10, current=0.9) == 0.51


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Yes, from **five** kilos.", ["Yes, from five kilos."]),
        ("It is by the chest.\n\nYou pay later.", ["It is by the chest.", "You pay later."]),
        ("We sell wholesale by:\n\n- the tin\n- the chest", ["the tin", "the chest"]),
        ("By the chest.\n\n## Paying\n\nPay later.", ["By the chest.", "Pay later."]),
        ("From 5 kg. " + "It is sent by sea and " * 30 + "land.", ["From 5 kg."]),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_an_approval_expects_its_sentences(answer, expected):
    assert opening_sentences(answer) == expected
