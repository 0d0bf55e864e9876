"""Crawls a generated site and one ten times its size: time, memory, and what later syncs cost."""

import argparse
import asyncio
import html
import os
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import measure
from bench.hosting import hosting, sync
from bench.passages import distinct_sentences
from bench.server import CRAWLS_LOOPBACK, Server, serving
from citewell.cli.api import Api

_SECTIONS, _SENTENCES = 3, 7
_LINKS_DOWN, _MENU_LINKS = 5, 30
_FACT = "The lighthouse tour starts at {} o'clock."
_QUESTION = "When does the lighthouse tour start?"
_REMOVED_FACT = "Marmalade is sold in the gift shop on Thursdays."
_REMOVED_QUESTION = "When is marmalade sold in the gift shop?"


def write_site(folder: Path, pages: int, sentences: list[str]) -> None:
    """A tree of pages, each under the same menu. The last two hold the facts that change."""
    chance = random.Random(0)
    facts = {pages - 1: _FACT.format("nine"), pages - 2: _REMOVED_FACT}
    for number in range(pages):
        below = range(number * _LINKS_DOWN + 1, min(pages, (number + 1) * _LINKS_DOWN + 1))
        menu = "".join(f'<a href="{n}.html">Page {n}</a>' for n in (*range(_MENU_LINKS), *below))
        sections = [" ".join(chance.sample(sentences, _SENTENCES)) for _ in range(_SECTIONS)]
        body = "".join(
            f"<h2>Part {place}</h2><p>{html.escape(text)}</p>"
            for place, text in enumerate([facts[number]] if number in facts else sections, 1)
        )
        page = folder / f"{number}.html"
        page.write_text(f"<meta charset=utf-8><title>Page {number}</title><nav>{menu}</nav>{body}")
        os.utime(page, (1e9, 1e9))


async def answer_to(api: Api, question: str) -> str:
    events = api.events("POST", "/v1/chat", json={"message": question})
    return "".join([payload["text"] async for name, payload in events if name == "token"])


async def shows_changes(api: Api, folder: Path, pages: int, url: str) -> bool:
    before = await answer_to(api, _QUESTION) + await answer_to(api, _REMOVED_QUESTION)
    edited = folder / f"{pages - 1}.html"
    edited.write_text(edited.read_text().replace("nine", "eleven"))
    (folder / f"{pages - 2}.html").unlink()
    await sync(api, url)
    after = await answer_to(api, _QUESTION) + await answer_to(api, _REMOVED_QUESTION)
    was_old = "nine" in before and "Thursdays" in before
    return was_old and "eleven" in after and "Thursdays" not in after


async def measure_size(server: Server, api: Api, folder: Path, pages: int) -> dict[str, str]:
    with hosting(folder) as root:
        url = f"{root}0.html"
        syncing, megabytes = asyncio.create_task(sync(api, url)), []
        while not syncing.done():
            megabytes.append(await asyncio.to_thread(server.resident_megabytes))
            await asyncio.wait([syncing], timeout=0.5)
        run, first = syncing.result()
        again, second = await sync(api, url)
        return {
            "Pages added": f"{run['added']:,}",
            "Chunks": f"{await measure.count_chunks(api):,}",
            "First sync": f"{first:.1f} s",
            "Resident memory, highest": f"{max(megabytes):,.0f} MB",
            "Second sync": f"{second:.2f} s, {second / first:.1%} of the first",
            "Pages it indexed": f"{again['added'] + again['changed']}",
            "An edit and a removal show": str(await shows_changes(api, folder, pages, url)),
        }


async def main(options: argparse.Namespace) -> None:
    sentences, sizes, columns = distinct_sentences(options.eval), (1, 10), []
    for pages in (options.pages * size for size in sizes):
        with TemporaryDirectory() as site, TemporaryDirectory() as data_dir:
            write_site(Path(site), pages, sentences)
            async with (
                serving(Path(data_dir), variables=CRAWLS_LOOPBACK) as server,
                server.client(await server.key_for("sync")) as api,
            ):
                columns.append(await measure_size(server, api, Path(site), pages))
    header = ["", *(f"{options.pages * size:,} pages" for size in sizes)]
    measure.print_table(header, ([row, *(one[row] for one in columns)] for row in columns[0]))


if __name__ == "__main__":
    parser = measure.parser_for(__doc__)
    parser.add_argument("--pages", type=int, default=500, help="of the smaller site")
    measure.run(main(parser.parse_args()))
