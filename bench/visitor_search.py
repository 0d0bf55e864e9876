"""Scores search as you type on visitors' keywords and typos, and times it at 10,000 chunks."""

import argparse
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from bench import measure
from bench.answers import read_sets
from bench.server import Server, serving
from citewell.cli import terminal
from citewell.cli.api import Api, Json
from citewell.cli.evaluation.corpus import list_documents
from citewell.cli.evaluation.replies.sets import ReplySet
from citewell.cli.evaluation.sets import EvalPage, read_set
from citewell.cli.ingest import wait_until_indexed

_KINDS = ("keyword", "typo")
_PAGES_AT_ONCE = 100
_TYPED_CHARACTERS = 40


async def fill(server: Server, name: str, pages: Sequence[EvalPage], chunks: int = 0) -> int:
    """Indexes the pages that the project lacks, or only enough for `chunks`. Returns its chunks."""
    async with server.client(await server.key_for(name)) as api:
        while True:
            with terminal.progress_bars() as bars:
                await wait_until_indexed(api, bars, done := len(await list_documents(api)))
            count = await measure.count_chunks(api)
            if done >= len(pages) or 0 < chunks <= count:
                return count
            await measure.index(api, pages[done : done + _PAGES_AT_ONCE] if chunks else pages)


@asynccontextmanager
async def visiting(server: Server, name: str) -> AsyncIterator[Api]:
    """Turns search on, and yields a client with a new publishable key."""
    session = await server.call("POST", "/auth/login", asdict(server.owner))
    async with server.client(session["access_token"]) as api:
        ids = {project["name"]: project["id"] async for project in api.items("/v1/projects")}
        path = f"/v1/projects/{ids[name]}"
        await api.call("PATCH", path, json={"visitor_search_enabled": True})
        key = await api.call("POST", f"{path}/api-keys", json={"type": "API_KEY_TYPE_PUBLISHABLE"})
    async with server.client(key["key"]) as visitor:
        yield visitor


async def search(visitor: Api, query: str) -> list[Json]:
    reply = await visitor.call("POST", "/v1/visitor/search", json={"query": query})
    return list(reply["hits"])


async def score(server: Server, site: ReplySet) -> list[tuple[str, bool]]:
    """Returns each question's kind, and whether a gold page is among the first three."""
    await fill(server, site.name, site.corpus)
    async with server.client(await server.key_for(site.name)) as api:
        files = {one["id"]: one["file_name"] or one["title"] for one in await list_documents(api)}
    results = []
    async with visiting(server, site.name) as visitor:
        for one in (one for one in site.questions if one.kind in _KINDS):
            hits = await search(visitor, one.question)
            pages = list(dict.fromkeys(files[hit["document_id"]] for hit in hits))[:3]
            results.append((one.kind, is_found := not set(pages).isdisjoint(one.gold)))
            if not is_found:
                terminal.warn(f"{site.name}: {one.question} Wanted {one.gold}, found {pages}.")
    return results


def processor_seconds(pid: int) -> float:
    """Of all of a process's living threads. Only Linux can tell."""
    tasks = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


async def time_keystrokes(server: Server, questions: Sequence[str]) -> list[str]:
    """Types each question's start, one character and one call at a time."""
    waited, worked = [], []
    for question in questions:
        async with visiting(server, "Keystrokes") as visitor:  # A new key has a new rate limit.
            await search(visitor, "")  # As the widget does when it opens.
            for end in range(1, min(len(question), _TYPED_CHARACTERS) + 1):
                used, started = processor_seconds(server.pid), time.perf_counter()
                await search(visitor, question[:end])
                waited.append((time.perf_counter() - started) * 1_000)
                worked.append((processor_seconds(server.pid) - used) * 1_000)
    figures = [(median(times), quantiles(times, n=20)[-1]) for times in (waited, worked)]
    return [f"{len(waited):,}", *(f"{one:.1f} ms" for pair in figures for one in pair)]


async def main(options: argparse.Namespace) -> None:
    with TemporaryDirectory() as folder:
        async with serving(options.data_dir or Path(folder)) as server:
            if options.only != "speed":
                sites = read_sets([options.visitors], None)
                results = [result for site in sites for result in await score(server, site)]
                found = [[hit for kind, hit in results if kind == wanted] for wanted in _KINDS]
                cells = [f"{sum(one)} of {len(one)}" for one in found]
                share = sum(hit for _, hit in results) / len(results)
                measure.print_table(["Keyword", "Typo", "Both"], [[*cells, f"{share:.0%}"]])
            if options.only != "quality":
                manual = read_set(options.eval / "aws-docs")
                chunks = await fill(server, "Keystrokes", manual.corpus, options.chunks)
                typed = [one.question for one in manual.questions[: options.questions]]
                header = ["Chunks", "Keystrokes", "Median", "95th", "Processor, median", "95th"]
                row = [f"{chunks:,}", *await time_keystrokes(server, typed)]
                measure.print_table(header, [row])


if __name__ == "__main__":
    parser = measure.parser_for(__doc__)
    parser.add_argument("visitors", type=Path, help="the folder that holds the sites")
    parser.add_argument("--data-dir", type=Path, help="a folder to keep the indexes in, or reuse")
    parser.add_argument("--only", choices=["quality", "speed"])
    parser.add_argument("--chunks", type=int, default=10_000)
    parser.add_argument("--questions", type=int, default=20, help="how many to type")
    measure.run(main(parser.parse_args()))
