import contextlib

import platformdirs
import pytest

from citewell.answer.matching import matcher
from citewell.answer.matching.matcher import QuestionMatcher
from citewell.models.library import ModelLibrary


@pytest.fixture(scope="module")
def likeness():
    cache = platformdirs.user_cache_path("citewell") / "models"
    with contextlib.closing(ModelLibrary(cache, "onnx", contextlib.nullcontext)) as library:
        QuestionMatcher(library, multilingual=False).inferred("Load", "the models")
        yield QuestionMatcher(library.prepared_only(), multilingual=False)


def closest(likeness, question, *others):
    return likeness.closest(question, likeness.embed([question])[0], others, likeness.embed(others))


@pytest.mark.parametrize(
    ("question", "other"),
    [
        ("How do I reset my PIN?", "Hi, how can i reset my pin"),
        ("Do you sell gift cards?", "Can I buy a gift card?"),
        ("What is your phone number?", "whats ur phone numbr"),
        ("I lost my bank card", "cant find my bank card"),
        ("Can I pay with PayPal?", "is paypal accepted"),
        ("How do I cancel my subscription?", "I want to end my subscription"),
        ("Does the Team plan include SSO?", "Is SSO included in the Team plan?"),
    ],
)
def test_a_paraphrase_matches(likeness, question, other):
    assert closest(likeness, question, other) == 0


@pytest.mark.parametrize(
    ("question", "other"),
    [
        ("do you ship to canada", "do you ship to mexico"),
        ("Is there an SDK for C++?", "Is there an SDK for C#?"),
        ("What does error 403 mean?", "What does error 404 mean?"),
        ("How do I turn on autosave?", "How do I turn off autosave?"),
        ("How do I block someone?", "How do I unblock someone?"),
        ("How do I convert PDF to Word?", "How do I convert Word to PDF?"),
        ("How do I migrate from WordPress?", "How do I migrate to WordPress?"),
        ("Which plans include support?", "Which plans don't include support?"),
        ("Can I get a refund?", "Can I get a refund after 30 days?"),
        ("How much is delivery?", "How long is delivery?"),
    ],
)
def test_a_look_alike_does_not_match(likeness, question, other):
    assert closest(likeness, question, other) is None
    assert closest(likeness, other, question) is None


def test_a_paraphrase_is_found_behind_a_look_alike(likeness):
    others = "Where can I park?", "What does error 404 mean?", "meaning of error 403"
    assert closest(likeness, "What does error 403 mean?", *others) == 2


def test_a_visitors_question_does_without_a_missing_inference_model(likeness, monkeypatch):
    monkeypatch.setattr(matcher, "INFERENCE", "nobody/absent-model")
    assert closest(likeness, "How do I reset my PIN?", "how can i reset my pin") == 0
    assert closest(likeness, "do you ship to canada", "do you ship to mexico") is None


def test_a_match_must_be_surer_when_another_answer_is_as_near(likeness):
    question = "Can I buy a gift card?"
    wordings = ["Do you sell gift cards?", "Can I cancel a gift card?"]
    compared = question, likeness.embed([question])[0], wordings, likeness.embed(wordings)
    assert likeness.closest(*compared, lambda _: "one answer") is not None
    assert likeness.closest(*compared, lambda wording: wording) is None


def test_nothing_matches_among_no_questions(likeness):
    assert closest(likeness, "Where can I park?") is None


@pytest.mark.parametrize(
    ("question", "other"),
    [
        ("", " "),
        ("???", "!!!"),
        ("🙂", "🙁"),
        ("what is it", "who is it"),
        ("ส่งของกี่วัน", "คืนเงินได้ไหม"),
        ("word " * 800 + "refund", "word " * 800 + "delivery"),
    ],
    ids=["blank", "punctuation", "emoji", "stop words", "another script", "long"],
)
def test_what_cannot_be_judged_matches_only_itself(likeness, question, other):
    assert closest(likeness, question, other) is None
    assert closest(likeness, question, other, question) == 1
