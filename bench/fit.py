"""Fits the ranker and the gate to "the reply is right", and judges them on sites left out."""

import argparse
import json
import math
import shelve
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from bench import measure
from bench.answers import read_sets
from bench.fit_cases import (
    LARGE_SETS,
    Case,
    Collector,
    Groups,
    Ids,
    index_sets,
    remembering,
    services_of,
)
from bench.regression import Choice, Floats, fit_choice, fit_logistic
from citewell.answer.gate import GateFeatures, evidence, judge
from citewell.answer.quote.selection import QuoteSelection, select
from citewell.answer.quote.writing import heading_of
from citewell.answer.ranking import weights as stored
from citewell.answer.ranking.excerpts import Excerpt
from citewell.answer.ranking.features import ExcerptFeatures
from citewell.answer.ranking.rank import (
    Ranking,
    Rerank,
    Scored,
    candidate_excerpts,
    ranked,
    rerank_best,
)
from citewell.answer.ranking.weights import Linear, Weights, WeightSets, log_odds
from citewell.app.services import Services
from citewell.cli.evaluation.metrics import EvalKind
from citewell.cli.evaluation.replies.scoring import holds, reduced
from citewell.cli.evaluation.sets import read_set
from citewell.settings import Tunables

FOLDS = 4
THRESHOLD = Tunables().confidence_threshold
# The default threshold is put where a quotation has this chance of being right.
CHANCE_AT_THRESHOLD = 0.43
# Refusing a question that the site answers costs more than offering passages for a foreign one.
OFF_TOPIC_IMPORTANCE = 2
NEAR_MISS_IMPORTANCE = 0.3

# With its size as a feature, a small site would answer more near misses than a large one does.
_ONLY_FOR_SUBJECT = "best_similarity", "largeness", "smallness"
_FOR_RIGHT = [name for name in GateFeatures._fields if name not in (*_ONLY_FOR_SUBJECT, "constant")]
_FOR_SUBJECT = (
    *_ONLY_FOR_SUBJECT,
    *("best_relevance", "document_coverage", "known_share", "log_terms"),
    *("is_follow_up", "is_multilingual", "is_overview"),
)


@dataclass(frozen=True)
class Example:
    case: Case
    excerpts: Sequence[Scored]

    def ranking(self, weights: Linear) -> Ranking:
        return ranked(self.case.findings, self.excerpts, weights)

    def is_right(self, selections: Sequence[QuoteSelection]) -> bool:
        shown = (f"{heading_of(one.passage)} {_text(one)}" for one in selections)
        return holds(" ".join(shown), self.case.must_contain)

    def has_answer(self, excerpt: Excerpt) -> bool:
        """A phrase that two excerpts share belongs to the one with its middle."""
        whole = [reduced(part.text) for part in excerpt.all_parts]
        start, end = (
            len("".join(whole[:n])) for n in (excerpt.indexes.start, excerpt.indexes.stop)
        )
        phrases = (reduced(phrase) for part in self.case.must_contain for phrase in part)
        places = ((("".join(whole)).find(phrase), len(phrase)) for phrase in phrases)
        return any(place >= 0 and start <= place + length // 2 < end for place, length in places)


Method = Callable[[Sequence[Example]], Weights]


def _text(selection: QuoteSelection) -> str:
    return " ".join(part.text for part in selection.parts)


def fit_excerpts(examples: Sequence[Example], kept: Linear) -> Linear:
    """Fits the ranker's weights, except those in `kept`."""
    names = [name for name in ExcerptFeatures._fields if name not in kept]
    choices = [
        Choice(
            _rows(names, [one.features for one in example.excerpts]),
            np.array([example.has_answer(one.excerpt) for one in example.excerpts]),
            np.array([log_odds(one.features, kept) for one in example.excerpts]),
        )
        for example in examples
        # A made-up change of subject would teach it to shun the subject of real follow-ups.
        if not example.case.is_made_up
    ]
    return {**kept, **_named(names, fit_choice(choices))}


def fit_only(names: Sequence[str], present: Weights, examples: Sequence[Example]) -> Weights:
    """Fits the named features of the ranker, and keeps every other weight."""
    kept = {name: weight for name, weight in present.excerpt.items() if name not in names}
    return replace(present, excerpt=fit_excerpts(examples, kept))


def fit(examples: Sequence[Example]) -> Weights:
    excerpt = fit_excerpts(examples, kept={})
    rankings = [example.ranking(excerpt) for example in examples]
    selections = [select(ranking.excerpts) for ranking in rankings]
    facts = list(map(evidence, rankings, selections))
    labelled = [place for place, example in enumerate(examples) if example.case.is_labelled]
    right = _logistic(
        _FOR_RIGHT,
        [facts[place] for place in labelled],
        [examples[place].is_right(selections[place]) for place in labelled],
        [1] * len(labelled),
    )
    shift = _logit(THRESHOLD) - _logit(CHANCE_AT_THRESHOLD)
    right["constant"] = round(right["constant"] + shift, 3)

    kinds = [example.case.kind for example in examples]
    importance = {
        EvalKind.OFF_TOPIC: OFF_TOPIC_IMPORTANCE,
        EvalKind.NEAR_MISS: NEAR_MISS_IMPORTANCE,
    }
    on_subject = _logistic(
        _FOR_SUBJECT,
        facts,
        [kind != EvalKind.OFF_TOPIC for kind in kinds],
        [importance.get(kind, 1) for kind in kinds],  # type: ignore[call-overload]
    )
    return Weights(excerpt, right, on_subject)


def _logistic(
    names: Sequence[str],
    facts: Sequence[GateFeatures],
    labels: list[bool],
    importance: Sequence[float],
) -> dict[str, float]:
    return _named([*names, "constant"], fit_logistic(_rows(names, facts), labels, importance))


def _rows(names: Sequence[str], features: Sequence[NamedTuple]) -> Floats:
    return np.array([[getattr(one, name) for name in names] for one in features], float)


def _named(names: Sequence[str], values: Iterable[float]) -> dict[str, float]:
    return {name: round(float(value), 3) for name, value in zip(names, values, strict=True)}


def _logit(chance: float) -> float:
    return math.log(chance / (1 - chance))


@dataclass(frozen=True)
class Judged:
    case: Case
    is_right: bool
    is_answered: bool
    is_on_subject: bool


def judged(examples: Iterable[Example], weights: Weights) -> list[Judged]:
    results = []
    for example in examples:
        verdict = judge(example.ranking(weights.excerpt), weights, THRESHOLD)
        is_right, is_answered = (
            example.is_right(verdict.selections),
            verdict.confidence >= THRESHOLD,
        )
        results.append(Judged(example.case, is_right, is_answered, verdict.is_on_subject))
    return results


def cross_validated(examples: Sequence[Example], method: Method) -> list[Judged]:
    sites = list(dict.fromkeys(example.case.site for example in examples))
    results = []
    for fold in range(min(FOLDS, len(sites))):
        left_out = sites[fold::FOLDS]
        weights = method([one for one in examples if one.case.site not in left_out])
        results += judged((one for one in examples if one.case.site in left_out), weights)
    return results


def figures(results: Sequence[Judged]) -> list[str]:
    real = [one for one in results if not one.case.is_made_up]
    answerable = [one for one in real if one.case.gold]
    shares = (
        [one.is_right for one in answerable],
        [one.is_right and one.is_answered for one in answerable],
        [one.is_answered and not one.is_right for one in real],
        [not one.is_answered for one in real if one.case.kind == EvalKind.NEAR_MISS],
        [one.is_on_subject for one in results if one.case.gold],
        [not one.is_on_subject for one in results if one.case.kind == EvalKind.OFF_TOPIC],
    )
    return [f"{fmean(flags):.1%}" if flags else "–" for flags in shares]


def print_scales(examples: Sequence[Example]) -> None:
    """Each model's median best score on its scale. Models that share weights should agree."""
    bests: dict[tuple[str, bool], list[float]] = {}
    for example in examples:
        case, found = example.case, example.case.findings
        if case.kind != EvalKind.NEAR_MISS and not found.is_foreign:
            similarity = max(map(found.similarity, found.passages))
            relevance = max(one.features.relevance for one in example.excerpts)
            bests.setdefault((found.embedding_model, bool(case.gold)), []).append(similarity)
            bests.setdefault((case.rerank_model, bool(case.gold)), []).append(relevance)
    for (model, is_answerable), scores in sorted(bests.items()):
        print(f"{model}, {'answerable' if is_answerable else 'off topic'}: {median(scores):.2f}")


def fit_both(
    cases: Sequence[Case], reranker: Callable[[str], Rerank], only: Sequence[str]
) -> WeightSets:
    """Prints how each set of weights does on the sites that were left out in turn."""

    def fitted(name: str, examples: Sequence[Example], present: Weights) -> Weights:
        method: Method = partial(fit_only, only, present) if only else fit
        results = cross_validated(examples, method)
        for group in dict.fromkeys(one.case.group for one in results):
            own = [one for one in results if one.case.group == group]
            rows.append([name, group, *figures(own)])
        return method(examples)

    rows: list[list[str]] = []
    unread = [
        Example(case, excerpts) for case in cases if (excerpts := candidate_excerpts(case.findings))
    ]
    without = fitted("Off", unread, stored.FITTED.without_reranker)
    examples = [
        Example(
            case,
            rerank_best(case.findings, one.excerpts, without.excerpt, reranker(case.rerank_model)),
        )
        for one in unread
        if (case := one.case).findings.scales.reranker
    ]
    weights = WeightSets(fitted("On", examples, stored.FITTED.with_reranker), without)
    header = ["Reranker", "Sites", "Right with no gate", "Right", "Wrong", "Near"]
    measure.print_table([*header, "On subject", "Off"], rows)
    print_scales(examples)
    return weights


def collect(groups: Groups, large_sets: Path, services: Services, ids: Ids) -> Iterator[Case]:
    for group, sets in groups.items():
        for one in sets:
            yield from Collector(services, group, one.name, ids[one.name]).of_site(one, sets)
    for name in LARGE_SETS:
        yield from Collector(services, large_sets.name, name, {}).of_large_set(large_sets)


async def main(options: argparse.Namespace) -> None:
    groups = {folder.name: read_sets([folder], None) for folder in options.folders}
    large = [read_set(options.eval / name) for name in LARGE_SETS]
    ids = await index_sets(options.data_dir, [*chain.from_iterable(groups.values()), *large])
    memo_file = str(options.data_dir / "rerank-scores")
    with services_of(options.data_dir) as services, shelve.open(memo_file) as memo:
        cases = list(collect(groups, options.eval, services, ids))
        weights = fit_both(cases, lambda model: remembering(services, model, memo), options.only)
    stored.FILE.write_text(json.dumps(asdict(weights), indent=2) + "\n")


if __name__ == "__main__":
    parser = measure.parser_for(__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="sets, or folders that hold sets")
    parser.add_argument(
        "--data-dir", type=Path, default=Path("build/fit"), help="keeps indexes and scores"
    )
    parser.add_argument(
        "--only",
        nargs="+",
        default=(),
        choices=ExcerptFeatures._fields,
        metavar="FEATURE",
        help="fit these features of the ranker, and keep every other weight",
    )
    measure.run(main(parser.parse_args()))
