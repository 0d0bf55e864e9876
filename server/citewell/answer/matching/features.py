"""What the matcher weighs about a pair of questions, and the weights that `bench/gaps.py` fits."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from citewell.answer.matching.wording import Wording, has_own_value
from citewell.models.base import Vectors

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Features = dict[str, float]
# "english" adds the inference model's features to those of "screening", and "answer" to those of
# "answer_screening". `bench/curated_fit.py` fits those last two.
Stage = Literal["screening", "english", "multilingual", "answer_screening", "answer"]

_MAX_SIMILARITY = 0.98
_USUAL_OWN_SIMILARITY = 0.4


def phrasing(first: Wording, second: Wording) -> float:
    """Returns the share of their words that two questions have in the same order."""
    return SequenceMatcher(None, first.words, second.words, autojunk=False).ratio()


def word_features(first: Wording, second: Wording) -> Features:
    own = bool(first.own_words(second)), bool(second.own_words(first))
    # Where a word is replaced, closeness that comes from the same phrasing says little.
    replaces = all(own)
    return {
        "same_terms": not any(own),
        "adds_terms": any(own) and not replaces,
        "shared_terms": replaces * _share(set(first.terms), set(second.terms)),
        "shared_words": replaces * _share(set(first.words), set(second.words)),
        "shared_phrasing": replaces * phrasing(first, second),
        "asks_otherwise": bool(first.asks and second.asks and first.asks != second.asks),
        "own_value": has_own_value(first, second) or has_own_value(second, first),
    }


def vector_features(
    vectors: tuple[Vectors, Vectors],
    own_words: tuple[list[str], list[str]],
    embed: Callable[[Sequence[str]], Vectors],
    opposites: Vectors,
) -> Features:
    """`own_words` are those that each question has and the other lacks."""
    difference = vectors[0] - vectors[1]
    similarity = float(vectors[0] @ vectors[1])
    own_similarity = _USUAL_OWN_SIMILARITY
    if all(own_words):
        own_similarity = float(np.dot(*embed([" ".join(words) for words in own_words])))
    return {
        "similarity": similarity,
        "closeness": -math.log(1 - min(similarity, _MAX_SIMILARITY)),
        "own_similarity": own_similarity,
        # How far the difference runs between a pair of opposites.
        "opposition": float(np.abs(opposites @ difference).max()),
    }


def inference_features(logits: Vectors) -> Features:
    """Sums an inference model's verdicts on both directions, which are the rows of `logits`."""
    log_chances = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
    values = [*log_chances.sum(axis=0)[:2], *np.exp(log_chances).sum(axis=0)[:2]]
    names = "log_contradiction", "log_entailment", "contradiction", "entailment"
    return dict(zip(names, map(float, values), strict=True))


def chance_of(features: Features, stage: Stage) -> float:
    """Returns the chance that the two questions ask the same thing."""
    weights = _weights()[stage]
    odds = weights["constant"] + sum(weights[name] * value for name, value in features.items())
    return (1 + math.tanh(odds / 2)) / 2


@cache
def _weights() -> Mapping[Stage, Features]:
    weights: Mapping[Stage, Features] = json.loads(WEIGHTS_FILE.read_bytes())
    return weights


def _share(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second)
