"""Combines several searches' scores for the same passages into one."""

from collections.abc import Sequence

import numpy as np

from citewell.search.bm25 import Scores


def by_score(searches: Sequence[tuple[float, Scores]]) -> Scores:
    """The weighted mean of scores that were each divided by their search's best. From 0 to 1."""
    shares = [np.maximum(scores, 0) / max(scores.max(), 1e-9) for _, scores in searches]
    return np.asarray(np.average(shares, axis=0, weights=[weight for weight, _ in searches]))
