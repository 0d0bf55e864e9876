import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citewell.answer.quote import quotation, with_marker
from citewell.search import tokenizer

ASIDE = "Our founder opened the first shop beside the river, where the ferry used to land. "
STEPS = "To track a parcel:\n\n1. Open the email.\n2. Choose **Track**.\n3. Enter your postcode."
HEAD = "| Plan | Seats |\n| --- | --- |"
TABLE = f"{HEAD}\n| Basic | 2 |\n| Pro | 5 |\n| Team | 20 |"
TEAS = ["Sencha", "Assam", "Oolong", "Matcha", "Rooibos", "Darjeeling", "Keemun", "Gyokuro"]
LONG_LIST = "\n".join(
    f"- {tea} is packed by hand in a tin that keeps out the light" * 2 for tea in TEAS
)


def quote(content, question, language="en", context=""):
    weights = dict.fromkeys(tokenizer.terms(question, language), 1.0)
    return quotation(content, weights, question=question, language=language, context=context)


def test_the_answering_sentence_comes_first():
    content = f"{ASIDE * 3}Gift cards never expire."
    assert quote(content, "Do gift cards expire?") == "Gift cards never expire."


def test_a_pronoun_brings_the_sentence_before():
    answer = "Matcha is a powder. It keeps best in the fridge."
    assert quote(ASIDE * 3 + answer, "What keeps best in a fridge?") == answer


def test_a_question_of_quantity_prefers_a_number():
    content = f"Delivery is by bicycle.\n\n{ASIDE * 6}\n\nDelivery needs three days."
    assert quote(content, "How long is delivery?") == "Delivery needs three days."
    assert quote(content, "Is there delivery?") == "Delivery is by bicycle."


def test_terms_of_the_title_count_for_less():
    content = "Matcha is green.\n\nA whisk helps."
    assert quote(content, "matcha whisk", context="Matcha") == "A whisk helps."


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_an_faq_gives_its_answer(gap):
    content = f"{ASIDE}\n\n**Do you ship abroad?**{gap}Parcels go to all of Europe."
    assert quote(content, "Do you ship abroad?").endswith("Parcels go to all of Europe.")


def test_a_bare_yes_keeps_its_question():
    content = "**Do you ship abroad?**\nYes, by air."
    assert quote(content, "ship abroad") == content


def test_a_note_is_more_than_its_label():
    assert "Tins dent" in quote("**Note**  \nTins dent easily.", "note")


def test_a_bracket_is_not_left_open():
    answer = "Tins are steel (we tried paper. Rain ruined the labels)."
    assert quote(ASIDE * 3 + answer, "rain labels") == answer


@pytest.mark.parametrize("question", ["How do I track a parcel?", "Where do I enter my postcode?"])
def test_steps_are_whole_with_their_lead_in(question):
    assert quote(f"{ASIDE}\n\n{STEPS}\n\n{ASIDE}", question) == STEPS


def test_code_between_steps_does_not_end_them():
    steps = "1. Install it.\n\n```\npip install tea\n```\n\n2. Restart the kettle."
    assert quote(f"{steps}\n\n{ASIDE}", "restart kettle") == steps


def test_a_long_list_gives_only_the_relevant_items():
    matcha = LONG_LIST.split("\n")[3]
    assert quote(f"We sell:\n\n{LONG_LIST}", "Is there matcha?") == f"We sell:\n\n{matcha}"


def test_a_long_list_that_was_asked_for_is_whole():
    content = f"We sell:\n\n{LONG_LIST}"
    assert quote(content, "What do you sell?") == content


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many seats has Pro?", f"{HEAD}\n| Pro | 5 |"),
        ("Basic or Team?", f"{HEAD}\n| Basic | 2 |\n| Team | 20 |"),
        ("Which plans are there?", TABLE),
    ],
)
def test_table_rows_keep_their_header(question, expected):
    assert quote(f"{ASIDE}\n\n{TABLE}", question) == expected


def test_code_is_whole_with_its_lead_in():
    answer = "Install it so:\n\n```sh\npip install tea\n\ntea --brew\n```"
    assert quote(f"{ASIDE}\n\n{answer}\n\n{ASIDE}", "How do I brew?") == answer


def test_chinese():
    content = "本店位于里斯本的河边。" * 8 + "订单可在三十天内退货。"
    assert quote(content, "多久可以退货？", "zh") == "订单可在三十天内退货。"


def test_a_marker_follows_a_table_on_its_own_line():
    assert with_marker(TABLE, 1) == f"{TABLE}\n\n[1]"
    assert with_marker("Yes.", 2) == "Yes. [2]"


BLOCKS = [
    ASIDE * 4,
    STEPS,
    TABLE,
    LONG_LIST,
    "**Note**",
    "**Why tea?** It is warm.",
    "See:",
    "# Tea",
]
BLOCKS += ["```\nbrew 3\n```", "> Tins dent. They are thin.", "4. Wait.", HEAD, "![](a.png)", "-"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=5),
    st.lists(
        st.sampled_from(["how many", "tea", "pro", "ferry", "matcha", "track", "thin", "brew"])
    ),
)
def test_a_quotation_is_the_contents_own_lines_in_order(blocks, words):
    rest = "\n\n".join(blocks)
    quoted = quote(rest, " ".join(words))
    assert quoted.strip()
    for line in filter(None, quoted.split("\n")):
        _, found, rest = rest.partition(line.strip())
        assert found


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("ab1 \n.?:|->*`#(", min_size=1, max_size=40).filter(str.strip))
def test_any_markdown_gives_a_quotation(content):
    assert quote(content, "ab b1").strip()
