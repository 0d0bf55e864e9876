"""The ranker's excerpts and rules."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citewell.answer.parts import size_of
from citewell.answer.ranking.excerpts import WHOLE_PASSAGE_SIZE
from citewell.answer.ranking.opposites import is_opposite
from citewell.answer.ranking.weights import FITTED
from tests.support.passages import passage_of, ranking_of

seeded = settings(derandomize=True, deadline=None)


@seeded
@given(
    st.integers(0, 40),
    st.integers(0, 40),
    st.sampled_from(["The pot is warm. ", "茶很热。", "a,b,c;"]),
)
def test_an_excerpt_is_short_and_holds_the_title_and_the_asked_word(before, after, filler):
    body = f"{filler * before} Oolong keeps well. {filler * after}"
    excerpt = ranking_of("oolong", passage_of(body, "Care")).excerpts[0].excerpt
    title, text = excerpt.text.split("\n")
    assert title == "Teas > Care"
    assert "Oolong" in text
    assert text.replace(" ", "") in body.replace(" ", "")
    assert size_of(excerpt.parts) <= WHOLE_PASSAGE_SIZE


@pytest.mark.parametrize("lowered", [{"trust": 0.8}, {"age": 0.6}])
def test_of_two_equal_passages_the_trusted_and_fresh_one_leads(lowered):
    worse, better = passage_of("Returns take a week.", **lowered), passage_of("Returns take a day.")
    assert list(ranking_of("returns", worse, better).chances) == [better, worse]


def test_the_opposite_action_ranks_last():
    off, on = (
        passage_of("Open the alerts page.", f"{verb} alerts") for verb in ("Disable", "Enable")
    )
    assert list(ranking_of("How do I turn alerts on?", off, on).chances) == [on, off]


def chance_of_opening(chunks, question):
    """Its rival is a later passage of the section, which repeats the heading's words."""
    opening = passage_of("Pour hot water on the leaves and wait three minutes.", "Brewing oolong")
    later = passage_of(
        "Brewing oolong in a tin pot dulls it.", "Brewing oolong", continues_section=True
    )
    weights = FITTED.with_reranker.excerpt
    chances = ranking_of(question, later, opening, chunks=chunks, weights=weights).chances
    return chances[opening]


def test_a_large_manual_prefers_the_opening_of_the_section_that_was_asked_for():
    tiny, small, middling, large, huge = (
        chance_of_opening(chunks, "brewing oolong")
        for chunks in (10, 1_000, 4_000, 15_000, 500_000)
    )
    assert tiny == small < 0.5 < middling < large == huge
    assert chance_of_opening(15_000, "tin pot") == chance_of_opening(10, "tin pot") < 0.5


OPPOSITES = [
    ("en", "enable", "disable"),
    ("en", "turn on", "deactivate"),
    ("en", "add", "delete"),
    ("en", "import", "export"),
    ("en", "log in to", "sign out of"),
    ("en", "install", "uninstall"),
    ("en", "connect", "disconnect"),
    ("de", "aktivieren", "ausschalten"),
]


@seeded
@given(
    st.sampled_from(OPPOSITES),
    st.sampled_from(["the app", "2FA", "my tea list"]),
    st.sampled_from([str.lower, str.title, str.upper]),
)
def test_actions_are_opposite_both_ways_unless_a_text_names_both_or_neither(actions, thing, case):
    language, *verbs = actions
    one, other, both = (case(f"{verb} {thing}") for verb in (*verbs, " or ".join(verbs)))
    for text, opposite in (one, other), (other, one):
        assert is_opposite(text, opposite, language)
        for neutral in text, both, thing:
            assert not is_opposite(text, neutral, language)
            assert not is_opposite(neutral, text, language)


@pytest.mark.parametrize(
    ("question", "heading"),
    [
        ("Where do I sign?", "Design"),
        ("What is important?", "Export"),
        ("Can I play it?", "Display"),
        ("Where does the script go?", "Description"),
        ("Is there a discount?", "Seat count"),
    ],
)
def test_a_word_that_only_looks_like_an_opposite_is_none(question, heading):
    assert not is_opposite(question, heading, "en")
