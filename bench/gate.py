"""Measures the default models' scales and fits the gate's weights, and prints both.

It sees every second question of four English sets, and fewer of three others.
"""

import argparse
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
from sklearn.linear_model import LogisticRegression

from bench import measure
from bench.server import Server, serving
from citewell.answer import gate
from citewell.answer.trace import Ranking
from citewell.cli import terminal
from citewell.cli.api import Json
from citewell.cli.evaluation.corpus import load_corpus
from citewell.cli.evaluation.run import read_off_topic, search
from citewell.cli.evaluation.sets import Question, read_questions, read_set
from citewell.search.scales import Scale, Scales

ENGLISH_SETS = "aws-docs", "mtrag-cloud", "clapnq", "scifact"
MULTILINGUAL_SETS = "xquad-de", "xquad-zh", "cmrc2018"

_STEPS = {"xquad-de": 6, "xquad-zh": 6, "cmrc2018": 16}
# Off-topic in the content's own language is the harder case.
_SAME_LANGUAGE = {"xquad-zh": ("cmrc2018", 32), "cmrc2018": ("xquad-zh", 12)}

# Each kind of question weighs the same in each set, but near misses less: their labels are noisy.
_KIND_WEIGHTS = {
    "answerable": 100,
    "near": 30,
    "off-topic": 100,
    "changed subject": 100,
    "statement": 50,
    "same language": 100,
}
_KEPT = 0.965
_KEPT_IN_CONVERSATIONS = 0.925
_THRESHOLD = 0.35


@dataclass(frozen=True)
class Case:
    set_name: str
    kind: str
    query: str
    is_follow_up: bool
    passages: list[Json]

    def rankings(self) -> list[Ranking]:
        unranked: Json = {"vector_rank": None, "word_rank": None}
        return [Ranking(**unranked | row) for row in self.passages]


def _questions(folder: Path, name: str) -> Iterator[tuple[str, Question]]:
    own = read_questions(folder / name)[:: _STEPS.get(name, 2)]
    yield from (("answerable" if question.gold else "near", question) for question in own)
    foreign = read_off_topic(folder / ("aws-docs" if name == "clapnq" else "clapnq"))[::2]
    if name in MULTILINGUAL_SETS:  # Not the hundred that are reported on.
        foreign = [one for one in read_questions(folder / "clapnq") if one.gold][100:200]
    yield from (("off-topic", question) for question in foreign)
    histories = [question.history for question in own if question.history]
    for question, history in zip(foreign, histories, strict=False):
        yield "changed subject", question.model_copy(update={"history": history})
    if name in _SAME_LANGUAGE:
        other, step = _SAME_LANGUAGE[name]
        yield from (("same language", one) for one in read_questions(folder / other)[::step])
    # Without these, being a statement would look like being answerable.
    if name in ("aws-docs", "mtrag-cloud", "clapnq"):
        yield from (("statement", claim) for claim in read_questions(folder / "scifact")[:80:2])


async def _collect(server: Server, folder: Path, name: str) -> list[Case]:
    cases = []
    async with server.client(await server.key_for(name)) as api:
        with terminal.progress_bars() as bars:
            await load_corpus(api, bars, read_set(folder / name).corpus)
            for kind, question in bars.track(list(_questions(folder, name)), description=name):
                passages = (await search(api, question, include_trace=True))["trace"]["passages"]
                cases.append(
                    Case(name, kind, question.question.strip(), bool(question.history), passages)
                )
    return cases


def _scales(cases: Sequence[Case]) -> Scales:
    def scale(field: str) -> Scale:
        unrelated, related = (
            median(
                max(row.get(field, -math.inf) for row in case.passages)
                for case in cases
                if case.kind == kind
            )
            for kind in ("off-topic", "answerable")
        )
        return Scale(round(unrelated, 2), round(related, 2))

    return Scales(scale("vector_score"), scale("rerank_score"))


def _fit(cases: Sequence[Case], scales: Scales, strictness: float) -> gate.Evidence:
    """A question's confidence is its best passage's, so choosing that and fitting take turns."""
    evidence = [
        np.array(
            [
                gate.evidence(case.query, case.is_follow_up, row, scales)
                for row in gate.judged(case.rankings(), scales)
            ]
        )
        for case in cases
    ]
    groups = [(case.set_name, case.kind) for case in cases]
    importance = [_KIND_WEIGHTS[kind] / groups.count((name, kind)) for name, kind in groups]
    answerable = [case.kind == "answerable" for case in cases]
    weights = np.array(gate.Evidence(1, 1, 0, 0, 0, 0), float)
    for _ in range(4):
        best = np.array([rows[np.argmax(rows @ weights)] for rows in evidence])
        model = LogisticRegression(C=1 / strictness).fit(best[:, :-1], answerable, importance)
        weights = np.array([*model.coef_[0], 0]).round(1)

    # The constant puts the default threshold where the set that keeps fewest still keeps enough.
    odds = np.array([max(rows @ weights) for rows in evidence])
    bars = []
    for name in {case.set_name for case in cases}:
        own = [place for place, group in enumerate(groups) if group == (name, "answerable")]
        kept = _KEPT_IN_CONVERSATIONS if any(cases[place].is_follow_up for place in own) else _KEPT
        bars.append(np.quantile(odds[own], 1 - kept))
    weights[-1] = round(math.log(_THRESHOLD / (1 - _THRESHOLD)) - min(bars), 2)
    return gate.Evidence(*weights.tolist())


async def main(options: argparse.Namespace) -> None:
    if not options.cases.exists():
        async with serving(options.data_dir) as server:
            collected = [
                case
                for name in ENGLISH_SETS + MULTILINGUAL_SETS
                for case in await _collect(server, options.eval, name)
            ]
        options.cases.write_text(json.dumps([vars(case) for case in collected]))
    cases = [Case(**case) for case in json.loads(options.cases.read_text())]
    # Questions of the multilingual sets repeat their passages' words more than visitors' do,
    # so their fit without the reranker is held back from leaning on words alone.
    for names, strictness in (ENGLISH_SETS, 0.3), (MULTILINGUAL_SETS, 3):
        own = [case for case in cases if case.set_name in names]
        scales = _scales(own)
        print(", ".join(names), scales, sep="\n")
        print("With the reranker:", _fit(own, scales, 0.3))
        print("Without:", _fit(own, Scales(scales.embedder, None), strictness))


if __name__ == "__main__":
    parser = measure.parser_for(__doc__)
    parser.add_argument(
        "--data-dir", type=Path, default=Path("build/gate"), help="keeps the indexes"
    )
    parser.add_argument(
        "--cases", type=Path, default=Path("build/gate.json"), help="keeps the searches"
    )
    measure.run(main(parser.parse_args()))
