import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citewell.answer.markers import MarkerRenumberer


def renumbered(pieces, passage_count=3):
    markers = MarkerRenumberer(passage_count, "The first is rows[0].")
    return "".join(map(markers.feed, pieces)) + markers.finish(), markers.used


@pytest.mark.parametrize(
    ("written", "shown", "used"),
    [
        ("A [2]. B [1][2].", "A [1]. B [2][1].", [1, 0]),
        ("A [3, 1].", "A [1][2].", [2, 0]),
        ("A [0] and [7].", "A and.", []),
        ("Use `items[2]` [2].", "Use `items[2]` [1].", [1]),
        ("```\nx[3]\n```\n[3]", "```\nx[3]\n```\n[1]", [2]),
        ("A ` b\nC [3] [9].", "A ` b\nC [1].", [2]),
        ("A [2-3]. B [1–2, 3].", "A [1][2]. B [3][1][2].", [1, 2, 0]),
        ("Ages [10-12] [2].", "Ages [10-12] [1].", [1]),
        ("Use items[2] here [2].", r"Use items\[2\] here [1].", [1]),
        ("Use grid[2][1].size or items[0].", r"Use grid\[2\]\[1\].size or items\[0\].", []),
        ("Read rows[2].", r"Read rows\[2\].", []),
        ("It takes days[2][3]. 30[2] 天[3]内", "It takes days[1][2]. 30[1] 天[2]内", [1, 2]),
        ("See [2](https://example.com).", "See [2](https://example.com).", []),
    ],
)
def test_markers(written, shown, used):
    assert renumbered([written]) == renumbered(written) == (shown, used)


pieces = st.lists(
    st.sampled_from(["[", "]", "1", "2", "9", ",", " ", "(", "`", "tea", "\n", "[3]", "-", "."])
)


@settings(derandomize=True, max_examples=300)
@given(pieces)
def test_where_tokens_break_makes_no_difference(pieces):
    assert renumbered(pieces) == renumbered(["".join(pieces)])


@settings(derandomize=True)
@given(st.lists(st.integers(0, 9)))
def test_every_marker_shown_has_a_citation(numbers):
    text, used = renumbered(f"Tea [{number}]." for number in numbers)
    shown = dict.fromkeys(map(int, re.findall(r"\d", text)))
    assert list(shown) == list(range(1, len(used) + 1))
