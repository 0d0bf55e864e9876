"""The two regressions that `bench.fit` uses. Features are standardised for the penalty's sake."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

Floats = NDArray[np.float64]

PENALTY = 3


class Choice(NamedTuple):
    rows: Floats
    labels: NDArray[np.bool_]
    offsets: Floats  # Each row's log-odds from the weights that are not being fitted.


def fit_choice(choices: Sequence[Choice]) -> Floats:
    """Weights whose softmax over each choice's rows favours the rows that are labelled true."""
    usable = [choice for choice in choices if choice.labels.any()]
    rows, labels, offsets = (np.concatenate(arrays) for arrays in zip(*usable, strict=True))
    group = np.repeat(np.arange(len(usable)), [len(choice.labels) for choice in usable])
    standard, _, spread = _standardised(rows)

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(offsets + standard @ weights)
        total, true = np.bincount(group, odds), np.bincount(group, odds * labels)
        loss = np.log(total / true).sum() + PENALTY * weights @ weights
        errors = odds / total[group] - odds * labels / true[group]
        return loss, standard.T @ errors + 2 * PENALTY * weights

    best = minimize(loss_and_gradient, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B")
    return np.asarray(best.x / spread)


def fit_logistic(rows: Floats, labels: Sequence[bool], importance: Sequence[float]) -> Floats:
    """A weight for each column, then the constant."""
    standard, mean, spread = _standardised(rows)
    model = LogisticRegression(C=1 / (2 * PENALTY)).fit(standard, labels, importance)
    weights = model.coef_[0] / spread
    return np.append(weights, model.intercept_[0] - weights @ mean)


def _standardised(rows: Floats) -> tuple[Floats, Floats, Floats]:
    mean, spread = rows.mean(axis=0), rows.std(axis=0)
    spread[spread == 0] = 1
    return (rows - mean) / spread, mean, spread
