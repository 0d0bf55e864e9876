"""Crawls three real manuals, and counts the questions whose answer cites the right page."""

import argparse
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import measure
from bench.hosting import hosting, sync
from bench.server import CRAWLS_LOOPBACK, serving
from citewell.cli import terminal
from citewell.cli.api import Api

_QUESTIONS = Path(__file__).with_name("site_questions.toml")


async def cites_one_of(api: Api, question: str, pages: list[str], site: str) -> bool:
    events = await measure.last_events(api, "/v1/chat", json={"message": question})
    citations = events.get("citations", {}).get("items", [])
    cited = [citation["url"].removeprefix(site).partition("#")[0] for citation in citations]
    if set(cited).isdisjoint(pages):
        terminal.warn(f"{question} Cited: {', '.join(cited) or 'nothing'}")
        return False
    return True


async def measure_site(api: Api, folder: Path, questions: dict[str, list[str]]) -> list[str]:
    with hosting(folder) as url:
        run, first = await sync(api, url)
        _, second = await sync(api, url)
    right = [await cites_one_of(api, *labelled, url) for labelled in questions.items()]
    return [
        f"{run['added']:,}",
        f"{await measure.count_chunks(api):,}",
        f"{first:.0f} s",
        f"{second:.1f} s",
        f"{sum(right)} of {len(right)}",
    ]


async def main(options: argparse.Namespace) -> None:
    rows = []
    with TemporaryDirectory() as folder:
        async with serving(options.data_dir or Path(folder), variables=CRAWLS_LOOPBACK) as server:
            for name, questions in tomllib.loads(_QUESTIONS.read_text()).items():
                async with server.client(await server.key_for(name)) as api:
                    rows.append([name, *await measure_site(api, options.docs / name, questions)])
    header = ["Site", "Pages", "Chunks", "First sync", "Second sync", "Right page cited"]
    measure.print_table(header, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--docs", type=Path, default=Path("/usr/share/doc"), help="Debian's")
    parser.add_argument("--data-dir", type=Path, help="a new folder, to keep the projects in")
    measure.run(main(parser.parse_args()))
