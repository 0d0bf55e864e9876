"""Times the dashboard's lists and charts, and its export, at one size and at ten times that."""

import argparse
import asyncio
import contextlib
import random
import time
from datetime import timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx2

from bench import history, measure
from bench.server import Server, serving
from citewell.cli.api import Api
from citewell.cli.evaluation.sets import EvalPage
from citewell.store.data_folder import DataFolder
from citewell.store.sqlite import SqliteDatabase
from citewell.store.tables import now

MESSAGES_FOR_A_DOCUMENT = 10
REPEATS = 41


def screens(project_id: str, tag_id: str) -> dict[str, str]:
    project = f"/v1/projects/{project_id}"
    conversations = f"/v1/conversations?project_id={project_id}"
    today = now().date()
    window = f"{project}/analytics?time_zone=Asia/Kolkata&end_date={today}&start_date="
    return {
        "Analytics, 30 days": f"{window}{today - timedelta(days=29)}",
        "Analytics, a year": f"{window}{today - timedelta(days=364)}",
        "Usage": f"{project}/usage",
        "Threshold preview": f"{project}/threshold-preview?confidence_threshold=0.5",
        "Conversations": conversations,
        "Conversations, refused": f"{conversations}&refused=true",
        "Conversations, rated down": f"{conversations}&rating=RATING_DOWN",
        "Conversations, two words": f"{conversations}&query=word3+word30",
        "Conversations, a common start": f"{conversations}&query=wor&match_prefixes=true",
        "Conversations, a rare start": f"{conversations}&query=word499&match_prefixes=true",
        "Conversations, an absent word": f"{conversations}&query=absent",
        "Gaps": f"{project}/knowledge-gaps",
        "Documents": f"{project}/documents",
        "Documents, sorted by title": f"{project}/documents?order_by=title",
        "Documents, failed": f"{project}/documents?status=DOCUMENT_STATUS_FAILED",
        "Documents, stale": f"{project}/documents?stale=true",
        "Documents, never cited": f"{project}/documents?cited=false",
        "Documents, by tag": f"{project}/documents?tag_id={tag_id}",
        "Documents, by title": f"{project}/documents?query=word1",
        "Documents, an absent title": f"{project}/documents?query=absent",
        "Tags": f"{project}/tags",
    }


async def milliseconds(api: Api, path: str) -> float:
    started = time.perf_counter()
    await api.call("GET", path)
    return (time.perf_counter() - started) * 1_000


async def export_growth(server: Server, key: str) -> float:
    """The most megabytes that the server and Envoy gain while a slow client reads everything."""
    before = highest = server.resident_megabytes()
    headers = {"Authorization": f"Bearer {key}"}
    async with (
        httpx2.AsyncClient(base_url=server.url, headers=headers, trust_env=False) as http,
        http.stream("GET", "/v1/conversations/export") as response,
    ):
        response.raise_for_status()
        async for _ in response.aiter_bytes(500_000):
            highest = max(highest, server.resident_megabytes())
            await asyncio.sleep(0.2)
    return highest - before


def add_history(folder: Path, project_id: str, tag_id: str, messages: int) -> None:
    chance = random.Random(messages)
    with contextlib.closing(SqliteDatabase(DataFolder(folder).database)) as database:
        with database.write() as session:
            history.use_documents(session, tag_id, chance)
        for _ in range(messages // history.MESSAGES_IN_A_CONVERSATION):
            with database.write() as session:
                history.add_conversation(session, project_id, chance)


async def fill(api: Api, folder: Path, documents: int) -> dict[str, str]:
    """Returns the screens' paths. A folder that was filled before is left as it is."""
    project = await api.project_path()
    project_id = project.rpartition("/")[2]
    if tags := (await api.call("GET", f"{project}/tags"))["items"]:
        return screens(project_id, tags[0]["id"])
    chance = random.Random(documents)
    pages = [
        EvalPage(id=str(number), title=history.sentence(chance, 4), text=f"Page {number}.")
        for number in range(documents)
    ]
    await measure.index(api, pages)
    tag = await api.call("POST", f"{project}/tags", json={"name": "Some"})
    add_history(folder, project_id, tag["id"], documents * MESSAGES_FOR_A_DOCUMENT)
    return screens(project_id, tag["id"])


async def main(options: argparse.Namespace) -> None:
    sizes = options.documents // 10, options.documents
    async with contextlib.AsyncExitStack() as stack:
        root = options.data_dir or Path(stack.enter_context(TemporaryDirectory()))
        instances, exports = [], []
        for size in sizes:
            server = await stack.enter_async_context(serving(root / str(size)))
            key = await server.key_for("console")
            api = await stack.enter_async_context(server.client(key))
            instances.append((api, await fill(api, root / str(size), size)))
            # The first export also fills SQLite's page caches, which are 2 MB for a connection.
            exports.append([f"{await export_growth(server, key):.0f}" for _ in range(2)])
        rows = []
        for name in instances[0][1]:
            # In turn, so that the machine's moods fall on both sizes alike.
            rounds = [
                [await milliseconds(api, paths[name]) for api, paths in instances]
                for _ in range(REPEATS)
            ]
            small, large = map(median, zip(*rounds, strict=True))
            rows.append([name, f"{small:.0f} ms", f"{large:.0f} ms", f"{large / small:.2f}"])
    rows.append(["Two exports, memory gained", *(f"{', '.join(pair)} MB" for pair in exports), ""])
    measure.print_table(["", *(f"{size:,} documents" for size in sizes), "Ratio"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=10_000, help="each with ten messages")
    parser.add_argument("--data-dir", type=Path, help="keep or reuse the data")
    measure.run(main(parser.parse_args()))
