"""How well `QuestionMatcher` tells questions that ask the same from those that only look alike.

Every pair is model-written and model-labelled. The weights are fitted on `tuning.tsv`, which is
half paraphrases and half look-alikes, and on `neighbours.tsv`, which pairs questions with the
nearest of many others, as a real site does. `multilingual.tsv` checks the multilingual constant.
Never tune on `held_out.tsv`.
"""

import argparse
import contextlib
import json
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
import platformdirs
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from bench.measure import print_table
from citewell.answer.matching.features import WEIGHTS_FILE, Features
from citewell.answer.matching.matcher import (
    ANSWERING_CHANCE,
    GROUPING_CHANCE,
    SUGGESTING_CHANCE,
    QuestionMatcher,
)
from citewell.models.library import ModelLibrary

FOLDER = Path(__file__).parent / "gap_pairs"
TUNING, NEIGHBOURS = FOLDER / "tuning.tsv", FOLDER / "neighbours.tsv"
BARS = {"suggesting": SUGGESTING_CHANCE, "grouping": GROUPING_CHANCE, "answering": ANSWERING_CHANCE}
# The multilingual weights are fitted on English pairs too, so their log-odds are lowered.
MULTILINGUAL_CAUTION = 1.0
FOLDS = 10


class Pair(NamedTuple):
    is_same: bool
    first: str
    second: str


def read_pairs(path: Path) -> list[Pair]:
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:] if line]
    return [Pair(label == "same", first, second) for label, first, second in rows]


def scores(pairs: list[Pair], chances: dict[Pair, float]) -> Iterator[list[str]]:
    """Yields the precision and the recall at each bar."""
    same = sum(pair.is_same for pair in pairs)
    for name, bar in BARS.items():
        matched = [pair for pair in pairs if chances.get(pair, 0) >= bar]
        right = sum(pair.is_same for pair in matched)
        shares = (f"{right / max(of, 1):.3f} ({right} of {of})" for of in (len(matched), same))
        yield [str(len(pairs)), name, *shares]


def table_rows(matcher: QuestionMatcher, path: Path) -> list[list[str]]:
    pairs, chances, milliseconds = read_pairs(path), {}, []
    for pair in pairs:
        vectors = matcher.embed([pair.first, pair.second])
        start = time.process_time()
        match = matcher.best(pair.first, vectors[0], [pair.second], vectors[1:], SUGGESTING_CHANCE)
        milliseconds.append((time.process_time() - start) * 1000)
        chances[pair] = match.chance if match else 0
    return [[path.stem, *row, f"{median(milliseconds):.1f}"] for row in scores(pairs, chances)]


def fit(stage: str, evidence: dict[Pair, Features], caution: float = 0) -> Features:
    """Returns a stage's weights, and prints its cross-validated figures on the tuning pairs."""
    names = list(next(iter(evidence.values())))
    table = np.array([list(facts.values()) for facts in evidence.values()], float)
    labels, spread = [pair.is_same for pair in evidence], table.std(axis=0).clip(1e-9)
    model = LogisticRegression(C=0.5, max_iter=1000).fit(table / spread, labels)
    # Unshuffled, so that neighbouring pairs, which share a question, stay in one fold.
    odds = cross_val_predict(
        model, table / spread, labels, cv=KFold(FOLDS), method="decision_function"
    )
    chances = dict(zip(evidence, 1 / (1 + np.exp(caution - odds)), strict=True))
    header = [f"Pairs ({stage}, cross-validated)", "Bar", "Precision", "Recall"]
    print_table(header, scores(read_pairs(TUNING), chances))
    weights = np.array([*model.coef_[0] / spread, model.intercept_[0] - caution])
    return dict(zip([*names, "constant"], weights.round(3).tolist(), strict=True))


def evidence_of(matcher: QuestionMatcher) -> dict[Pair, Features]:
    evidence = {}
    for pair in read_pairs(TUNING) + read_pairs(NEIGHBOURS):
        vectors = matcher.embed([pair.first, pair.second])
        if facts := matcher.evidence(pair.first, vectors[0], pair.second, vectors[1]):
            evidence[pair] = facts
    return evidence


def refit(library: ModelLibrary) -> None:
    english = QuestionMatcher(library, multilingual=False)
    screened = evidence_of(english)
    inferred = {
        pair: facts | english.inferred(pair.first, pair.second) for pair, facts in screened.items()
    }
    multilingual = evidence_of(QuestionMatcher(library, multilingual=True))
    weights = {
        "screening": fit("screening", screened),
        "english": fit("english", inferred),
        "multilingual": fit("multilingual", multilingual, MULTILINGUAL_CAUTION),
    }
    save_weights(weights)


def save_weights(stages: dict[str, Features]) -> None:
    weights = json.loads(WEIGHTS_FILE.read_text()) | stages
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n")


def local_library() -> contextlib.closing[ModelLibrary]:
    cache = platformdirs.user_cache_path("citewell") / "models"
    return contextlib.closing(ModelLibrary(cache, "onnx", lambda _: contextlib.nullcontext()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="by default, every pairs file")
    parser.add_argument("--multilingual", action="store_true", help="use the multilingual model")
    parser.add_argument("--fit", action="store_true", help=f"write {WEIGHTS_FILE.name}")
    arguments = parser.parse_args()
    with local_library() as library:
        if arguments.fit:
            refit(library)
            return
        rows = (
            row
            for path in arguments.files or sorted(FOLDER.glob("*.tsv"))
            for row in table_rows(
                QuestionMatcher(library, arguments.multilingual or path.stem == "multilingual"),
                path,
            )
        )
        print_table(["Set", "Pairs", "Bar", "Precision", "Recall", "Processor ms"], rows)


if __name__ == "__main__":
    main()
