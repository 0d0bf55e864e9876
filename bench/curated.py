"""Adds curated answers to a real site, and counts the questions that they take."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench import measure
from bench.answers import NO_ADDRESS_LIMIT, read_sets
from bench.server import serving
from citewell.cli.api import Api, Json
from citewell.cli.evaluation.replies import report
from citewell.cli.evaluation.replies.run import (
    EvalVisitor,
    ScoredReply,
    evaluate_replies,
    sandbox_key,
)
from citewell.cli.evaluation.replies.scoring import summarize
from citewell.cli.evaluation.replies.sets import ReplySet

# A file for each site has an answer on each line, with its wordings and unseen questions. No weight
# may be fitted on these.
_ANSWERS = Path(__file__).with_name("curated_answers")
_KINDS = {
    "questions": "Stored wordings",
    "paraphrases": "Paraphrases",
    "look_alikes": "Look-alikes",
}


async def taken(api: Api, answers: Sequence[Json], kind: str) -> list[str]:
    """Returns how many questions of the kind got their line's answer, and how many another's."""
    texts, own, other, times = {answer["text"] for answer in answers}, 0, 0, []
    async with sandbox_key(api) as key:
        for answer in answers:
            for question in answer[kind]:
                reply = await EvalVisitor(api, key).ask(question)
                own += reply.text == answer["text"]
                other += reply.text != answer["text"] and reply.text in texts
                times.append(reply.milliseconds)
    shares = (f"{count / len(times):.1%}" for count in (own, other))
    return [_KINDS[kind], str(len(times)), *shares, f"{median(times):.0f} ms"]


def site_row(name: str, results: Sequence[ScoredReply]) -> list[str]:
    return [name, *report.cells(summarize([one.judgement for one in results]))]


async def measure_site(api: Api, site: ReplySet, answers: Sequence[Json]) -> None:
    project = await api.project_path()
    before = await evaluate_replies(api, site.corpus, site.questions)
    for answer in answers:
        fields = {"questions": answer["questions"], "text": answer["text"]}
        await api.call("POST", f"{project}/curated-answers", json=fields)
    after = await evaluate_replies(api, site.corpus, site.questions)
    rows = [await taken(api, answers, kind) for kind in _KINDS]
    measure.print_table([site.name, "Asked", "Got its answer", "Got another", "Median"], rows)
    print()
    rows = [site_row("Without", before), site_row(f"With {len(answers)}", after)]
    measure.print_table(["Curated answers", *report.COLUMNS], rows)
    print()


async def main(options: argparse.Namespace) -> None:
    names = options.sets or sorted(file.stem for file in _ANSWERS.glob("*.jsonl"))
    with TemporaryDirectory() as folder:
        async with serving(Path(folder), variables=NO_ADDRESS_LIMIT) as server:
            for site in read_sets(options.folders, names):
                lines = (_ANSWERS / f"{site.name}.jsonl").read_text("utf-8").splitlines()
                async with server.client(await server.key_for(site.name)) as api:
                    await measure_site(api, site, list(map(json.loads, lines)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="sets, or folders that hold sets")
    parser.add_argument("--sets", nargs="+", help="use only the sets with these names")
    measure.run(main(parser.parse_args()))
