"""Scores the replies to visitors' questions on each site, with default settings."""

import argparse
import json
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import measure
from bench.providers import providing
from bench.server import Server, serving
from citewell.cli import terminal
from citewell.cli.api import Api, Json
from citewell.cli.evaluation.replies import report
from citewell.cli.evaluation.replies.run import (
    EvalVisitor,
    ScoredReply,
    evaluate_replies,
    sandbox_key,
)
from citewell.cli.evaluation.replies.scoring import Ratio, holds, summarize, summarize_by_kind
from citewell.cli.evaluation.replies.sets import (
    ReplySet,
    VisitorQuestion,
    is_reply_set,
    read_reply_set,
)
from citewell.cli.evaluation.report import shown
from citewell.errors import StartupError
from citewell.settings import MAX_RATE_PER_MINUTE, PREFIX

# Every question comes from one address, and waiting out its limit would count as time.
NO_ADDRESS_LIMIT = {f"{PREFIX}RATE_LIMIT_PER_ADDRESS": str(MAX_RATE_PER_MINUTE)}
_PASSAGE_TAG = "<passage"


@dataclass(frozen=True)
class Scored:
    result: ScoredReply
    model_sees: bool | None  # None if it was not measured, or nothing answers the question.


@dataclass
class RecordingModel:
    """A chat model that keeps its prompts and writes nothing, so it cannot help the search."""

    prompts: list[str] = field(default_factory=list)

    async def deltas(self, request: Json) -> AsyncIterator[tuple[Json, str | None]]:
        # Earlier replies are left out: they are quotations only because this model is silent.
        given = [one["content"] for one in request["messages"] if one["role"] != "assistant"]
        self.prompts.append("\n".join(given))
        yield {"content": ""}, "stop"

    async def sees_answer(self, visitor: EvalVisitor, question: VisitorQuestion) -> bool:
        """Whether a prompt with passages holds the answer. A rewriting's prompt has none."""
        for message in *question.before, question.question:
            self.prompts.clear()
            await visitor.ask(message)
        return any(
            _PASSAGE_TAG in prompt and holds(prompt, question.must_contain, limit=None)
            for prompt in self.prompts
        )


def read_sets(folders: Sequence[Path], names: Sequence[str] | None) -> list[ReplySet]:
    """Reads each folder that is a set, and the sets directly inside any other."""
    found: dict[str, Path] = {}
    for folder in folders:
        inside = (
            [folder] if is_reply_set(folder) else sorted(filter(is_reply_set, folder.glob("*")))
        )
        if not inside:
            raise StartupError(f"There is no set for scoring replies in {folder}.")
        for path in map(Path.resolve, inside):
            if found.setdefault(path.name, path) != path:
                raise StartupError(f"{found[path.name]} and {path} have the same name.")
    if unknown := [name for name in names or () if name not in found]:
        raise StartupError(f"There is no set named {unknown[0]}. There are: {', '.join(found)}.")
    return [read_reply_set(found[name]) for name in names or found]


async def score_set(
    server: Server, labelled: ReplySet, model: RecordingModel, options: argparse.Namespace
) -> list[Scored]:
    terminal.warn(labelled.name)
    async with server.client(await server.key_for(labelled.name)) as api:
        # A folder that is kept would otherwise repeat the replies of an earlier run.
        settings = {"chat_provider": "none", "semantic_cache_enabled": not options.data_dir}
        await api.call("PATCH", await api.project_path(), json=settings)
        results = await evaluate_replies(api, labelled.corpus, labelled.questions)
        seen = await _what_model_sees(api, labelled, model) if options.model_sees else {}
    scored = [Scored(result, seen.get(result.question.id)) for result in results]

    document = {"model_sees": _model_sees(scored).value, **report.as_dict(labelled.name, results)}
    for question in document["questions"]:
        question["model_sees"] = seen.get(question["id"])
    _write(options.results / f"{labelled.name}.json", document)
    return scored


@asynccontextmanager
async def _with_chat_model(api: Api) -> AsyncIterator[None]:
    """Restores quoting afterwards, since a folder that is kept outlives the recording model."""
    project = await api.project_path()
    await api.call("PATCH", project, json={"chat_provider": "openai"})
    try:
        yield
    finally:
        await api.call("PATCH", project, json={"chat_provider": "none"})


async def _what_model_sees(api: Api, labelled: ReplySet, model: RecordingModel) -> dict[str, bool]:
    answerable = [question for question in labelled.questions if question.gold]
    async with _with_chat_model(api), sandbox_key(api) as key:
        with terminal.progress_bars() as bars:
            return {
                question.id: await model.sees_answer(EvalVisitor(api, key), question)
                for question in bars.track(answerable, description="Recording prompts")
            }


def _model_sees(scored: Sequence[Scored]) -> Ratio:
    return Ratio.of([one.model_sees for one in scored if one.model_sees is not None])


def _write(path: Path, document: Json) -> None:
    path.write_text(json.dumps(document, indent=2, ensure_ascii=False), encoding="utf-8")


def print_groups(title: str, groups: Mapping[str, Sequence[Scored]]) -> None:
    rows = []
    for name, scored in groups.items():
        figures = summarize([one.result.judgement for one in scored])
        rows.append([name, *report.cells(figures), shown(_model_sees(scored).value, ".1%")])
    print()
    measure.print_table([title, *report.COLUMNS, "Model sees"], rows)


async def main(options: argparse.Namespace) -> None:
    sets, model = read_sets(options.folders, options.sets), RecordingModel()
    options.results.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        data_dir = options.data_dir or Path(folder)
        async with (
            providing(model.deltas) as variables,
            serving(data_dir, variables=variables | NO_ADDRESS_LIMIT) as server,
        ):
            by_site = {one.name: await score_set(server, one, model, options) for one in sets}

    pooled = [one for scored in by_site.values() for one in scored]
    judgements = [one.result.judgement for one in pooled]
    by_kind = {
        kind: [one for one in pooled if one.result.judgement.kind == kind]
        for kind in summarize_by_kind(judgements)
    }
    print_groups("Kind", by_kind)
    print_groups("Site", {**by_site, "Pooled": pooled})
    summary = {"sets": list(by_site), "model_sees": _model_sees(pooled).value}
    _write(options.results / "pooled.json", summary | report.figures_as_dict(judgements))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="sets, or folders that hold sets")
    parser.add_argument("--sets", nargs="+", help="score only the sets with these names")
    parser.add_argument("--results", type=Path, default=Path("build/answers"), help="for the JSON")
    parser.add_argument("--data-dir", type=Path, help="keep the indexes here for another run")
    parser.add_argument(
        "--model-sees",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="ask again with a chat model that records its prompts",
    )
    measure.run(main(parser.parse_args()))
