"""How well `QuestionMatcher` tells questions that ask the same from those that only look alike.

Every pair is model-written and model-labelled. The rule was chosen and fitted on `tuning.tsv`, and
`multilingual.tsv` checks the multilingual constant. Never tune on the `held_out` files.
"""

import argparse
import contextlib
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
import platformdirs
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from bench.measure import print_table
from citewell.answer.matching.matcher import PairFeatures, QuestionMatcher
from citewell.models.library import ModelLibrary

FOLDER = Path(__file__).parent / "gap_pairs"
TUNING = FOLDER / "tuning.tsv"
# The log-odds that a match needs. Above zero, because precision matters more than recall.
BAR, MULTILINGUAL_BAR = 0.6, 2.4
FOLDS = 10


class Pair(NamedTuple):
    is_same: bool
    first: str
    second: str


def read_pairs(path: Path) -> list[Pair]:
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:] if line]
    return [Pair(label == "same", first, second) for label, first, second in rows]


def scores(pairs: list[Pair], matched: list[Pair]) -> list[str]:
    right, same = (sum(pair.is_same for pair in group) for group in (matched, pairs))
    shares = [f"{right / max(whole, 1):.3f} ({right} of {whole})" for whole in (len(matched), same)]
    return [str(len(pairs)), *shares]


def table_row(matcher: QuestionMatcher, path: Path) -> list[str]:
    pairs, matched, milliseconds = read_pairs(path), [], []
    for pair in pairs:
        vectors = matcher.embed([pair.first, pair.second])
        start = time.perf_counter()
        if matcher.closest(pair.first, vectors[0], [pair.second], vectors[1:]) is not None:
            matched.append(pair)
        milliseconds.append((time.perf_counter() - start) * 1000)
    return [path.stem, *scores(pairs, matched), f"{median(milliseconds):.1f}"]


def refit(matcher: QuestionMatcher, bar: float) -> None:
    pairs, judged, evidence = read_pairs(TUNING), [], []
    for pair in pairs:
        vectors = matcher.embed([pair.first, pair.second])
        if facts := matcher.evidence(pair.first, vectors[0], pair.second, vectors[1]):
            judged.append(pair)
            evidence.append(facts[:-1])
    labels = [pair.is_same for pair in judged]
    spread = np.std(evidence, axis=0).clip(1e-9)  # The multilingual model infers nothing.
    scaled = np.array(evidence) / spread
    model = LogisticRegression(C=0.5).fit(scaled, labels)
    weights = np.array([*model.coef_[0] / spread, model.intercept_[0] - bar])
    print(PairFeatures(*weights.round(2).tolist()), end="\n\n")

    # Unshuffled, so that neighbouring pairs, which share a question, stay in one fold.
    odds = cross_val_predict(model, scaled, labels, cv=KFold(FOLDS), method="decision_function")
    rows = (
        [f"{tried:.1f}", *scores(pairs, [judged[place] for place in np.flatnonzero(odds > tried)])]
        for tried in (bar - 0.6, bar - 0.3, bar, bar + 0.3, bar + 0.6)
    )
    print_table(["Bar, cross-validated", "Pairs", "Precision", "Recall"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="by default, every pairs file")
    parser.add_argument("--multilingual", action="store_true", help="use the multilingual model")
    parser.add_argument("--fit", action="store_true", help="print weights from the tuning file")
    arguments = parser.parse_args()
    cache = platformdirs.user_cache_path("citewell") / "models"
    library = ModelLibrary(cache, "onnx", lambda _: contextlib.nullcontext())
    with contextlib.closing(library):
        if arguments.fit:
            bar = MULTILINGUAL_BAR if arguments.multilingual else BAR
            refit(QuestionMatcher(library, arguments.multilingual), bar)
            return
        rows = (
            table_row(
                QuestionMatcher(library, arguments.multilingual or path.stem == "multilingual"),
                path,
            )
            for path in arguments.files or sorted(FOLDER.glob("*.tsv"))
        )
        print_table(["Set", "Pairs", "Precision", "Recall", "ms"], rows)


if __name__ == "__main__":
    main()
