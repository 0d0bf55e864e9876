"""Fits the weights that match questions with curated answers, and judges them on sites left out.

The sites in `curated_answers/tuning` are model-written and model-labelled.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench.gaps import local_library, save_weights
from bench.measure import print_table
from bench.regression import fit_logistic
from citewell.answer.matching.answers import (
    LEAST_CHANCE,
    AnswerProfile,
    evidence_for,
    nearest_answers,
)
from citewell.answer.matching.features import Features
from citewell.answer.matching.matcher import QuestionMatcher

FOLDER = Path(__file__).parent / "curated_answers" / "tuning"
# A neighbour is on an answer's topic and asks something else. An unanswered question is a
# paraphrase whose own answer is left out, as most of a site's questions have none.
KINDS = "paraphrases", "look_alikes", "neighbours", "unanswered"


class MatchCase(NamedTuple):
    site: str
    kind: str
    is_right: bool = False
    screened: Features | None = None  # None if a rule has decided.
    inferred: Features | None = None


def cases_of(matcher: QuestionMatcher, file: Path) -> Iterator[MatchCase]:
    lines = list(map(json.loads, file.read_text("utf-8").splitlines()))
    profiles = [
        AnswerProfile("", line["text"], line["questions"], matcher.embed(line["questions"]))
        for line in lines
    ]
    for line, own in zip(lines, profiles, strict=True):
        line["unanswered"] = [line["questions"][0], *line["paraphrases"][1:3]]
        for kind, question in [(name, one) for name in KINDS for one in line.get(name, ())]:
            (vector,) = matcher.embed([question])
            others = [one for one in profiles if one is not own or kind != "unanswered"]
            if found := evidence_for(matcher, question, vector, nearest_answers(others, vector)):
                inferred = found.features | matcher.inferred(question, found.wording)
                is_right = kind == "paraphrases" and found.answer is own
                yield MatchCase(file.stem, kind, is_right, found.features, inferred)
            else:
                yield MatchCase(file.stem, kind)


def fit(cases: Sequence[MatchCase], field: str) -> Features:
    judged = [case for case in cases if case.screened]
    rows = np.array([list(getattr(case, field).values()) for case in judged], float)
    weights = fit_logistic(rows, [case.is_right for case in judged], [1] * len(judged))
    names = [*getattr(judged[0], field), "constant"]
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def shares_taken(cases: Sequence[MatchCase], field: str) -> Iterator[str]:
    """Yields the share of each kind that gets an answer. A paraphrase must get its own."""
    sites = {case.site for case in cases}
    weights = {site: fit([one for one in cases if one.site != site], field) for site in sites}

    def is_taken(case: MatchCase) -> bool:
        if not case.screened or (case.kind == "paraphrases" and not case.is_right):
            return False
        facts = getattr(case, field) | {"constant": 1}
        odds = sum(weights[case.site][name] * value for name, value in facts.items())
        return bool(1 / (1 + np.exp(-odds)) >= LEAST_CHANCE)

    for kind in KINDS:
        yield f"{np.mean([is_taken(case) for case in cases if case.kind == kind]):.1%}"


def main() -> None:
    with local_library() as library:
        matcher = QuestionMatcher(library, multilingual=False)
        files = sorted(FOLDER.glob("*.jsonl"))
        cases = [case for file in files for case in cases_of(matcher, file)]
    stages = {"answer_screening": "screened", "answer": "inferred"}
    print_table(["Stage", *KINDS], ([one, *shares_taken(cases, stages[one])] for one in stages))
    save_weights({stage: fit(cases, field) for stage, field in stages.items()})


if __name__ == "__main__":
    main()
