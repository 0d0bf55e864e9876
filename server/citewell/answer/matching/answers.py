"""Decides whether an English question asks for an answer that the owner has written.

This has more to go on than a comparison of two questions. "Can I ring you?" is far from "What is
your number?", and near to the answer "Call us on 555 0100". A look-alike is the reverse: it keeps
a wording's phrasing, and brings a word that neither the wordings nor the answer have.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from citewell.answer.matching.features import Features, chance_of, phrasing
from citewell.answer.matching.matcher import QuestionMatcher
from citewell.answer.matching.wording import Wording, conflict, read
from citewell.errors import ModelUnavailableError
from citewell.models.base import Vectors
from citewell.models.vectors import unit_rows

LEAST_CHANCE = 0.5
READ_CHARACTERS = 600  # Of an answer.

# The inference model seldom lifts a match that screening gives a lower chance.
_MIN_SCREENED_CHANCE = 0.1
_SURE_CHANCE = 0.9
_COMPARED_ANSWERS = _NEAREST_WORDINGS = 3
_TEXT_WEIGHT = 0.5  # Of the answer's vector, beside the mean of its wordings'.
_SAFE_LEAD = 0.2  # Over the next answer.
# A conflict rules a match out from this likeness of phrasing. Below it, the two may only have
# different names for one thing, such as "Canada" and "Canadian".
_SAME_PHRASING = 0.6
_CACHED_TEXTS = 1_024


@dataclass(frozen=True, eq=False)
class AnswerProfile:
    id: str
    text: str
    wordings: Sequence[str]
    vectors: Vectors  # Of the wordings.


@dataclass(frozen=True)
class AnswerEvidence:
    answer: AnswerProfile
    wording: str  # The nearest.
    features: Features


@dataclass(frozen=True)
class Paraphrase:
    answer_id: str
    wording: str  # The one that the question is nearest to.
    is_sure: bool


def nearest_answers(answers: Iterable[AnswerProfile], vector: Vectors) -> list[AnswerProfile]:
    """Returns the few answers that are worth comparing with the question, the nearest first."""
    return sorted(answers, key=lambda one: -(one.vectors @ vector).max())[:_COMPARED_ANSWERS]


def asked_for(
    matcher: QuestionMatcher, question: str, vector: Vectors, answers: Sequence[AnswerProfile]
) -> Paraphrase | None:
    found = evidence_for(matcher, question, vector, answers)
    if found is None:
        return None
    chance = chance_of(found.features, "answer_screening")
    if chance >= _MIN_SCREENED_CHANCE:
        try:
            chance = chance_of(found.features | matcher.inferred(question, found.wording), "answer")
        except ModelUnavailableError:
            chance **= 2  # Screening alone takes twice as many look-alikes, so it must be surer.
    if chance < LEAST_CHANCE:
        return None
    return Paraphrase(found.answer.id, found.wording, is_sure=chance >= _SURE_CHANCE)


def evidence_for(
    matcher: QuestionMatcher, question: str, vector: Vectors, answers: Sequence[AnswerProfile]
) -> AnswerEvidence | None:
    """Returns the likeliest answer with its features, or None if it is ruled out."""
    centres = {one: float(_centre(matcher, one) @ vector) for one in answers}
    scores = {one: (float((one.vectors @ vector).max()) + centres[one]) / 2 for one in answers}
    answer, *rivals = sorted(answers, key=lambda one: -scores[one])
    places = np.argsort(-(answer.vectors @ vector))[:_NEAREST_WORDINGS]
    wording, wording_vector = answer.wordings[places[0]], answer.vectors[places[0]]
    if (pair := matcher.comparable(question, vector, wording, wording_vector)) is None:
        return None
    asked, nearest = pair
    is_in_conflict = conflict(asked, nearest)
    if is_in_conflict and phrasing(asked, nearest) >= _SAME_PHRASING:
        return None
    stored = [nearest, *(read(answer.wordings[place], "en") for place in places[1:])]
    known = read(answer.text, "en").terms.union(*(one.terms for one in stored))
    has_new_word = any(not forms <= known for forms in asked.content.values())
    text_vector = _text_vector(matcher, answer.text)
    lead = scores[answer] - scores[rivals[0]] if rivals else _SAFE_LEAD
    features = matcher.pair_features(asked, nearest, vector, wording_vector) | {
        "centre_similarity": centres[answer],
        "text_similarity": float(text_vector @ vector),
        "wordings_text_similarity": float(text_vector @ wording_vector),
        "contest": max(0, _SAFE_LEAD - lead),
        "conflict": is_in_conflict,
        "new_word": has_new_word,
        "new_word_in_phrasing": has_new_word * max(phrasing(asked, one) for one in stored),
        "least_kept": _least_kept(matcher, nearest, asked),
    }
    return AnswerEvidence(answer, wording, features)


def _centre(matcher: QuestionMatcher, answer: AnswerProfile) -> Vectors:
    (mean,) = unit_rows([answer.vectors.mean(axis=0)])
    centre: Vectors = unit_rows([mean + _TEXT_WEIGHT * _text_vector(matcher, answer.text)])[0]
    return centre


@lru_cache(_CACHED_TEXTS)
def _text_vector(matcher: QuestionMatcher, text: str) -> Vectors:
    vector: Vectors = matcher.embed_as_typed([text])[0]
    return vector


def _least_kept(matcher: QuestionMatcher, wording: Wording, asked: Wording) -> float:
    """Returns how near the question comes to the word of the wording that it misses most."""
    if not (lost := wording.own_words(asked)) or not asked.content:
        return 1
    vectors = matcher.embed_as_typed([*lost, *asked.content])
    return float((vectors[: len(lost)] @ vectors[len(lost) :].T).max(axis=1).min())
