"""A folder served on loopback, and a timed crawl of it."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from citewell.cli.api import Api, Json
from citewell.errors import StartupError
from citewell.ingest.sources.protocol import MAX_PAGES


@contextmanager
def hosting(folder: Path) -> Iterator[str]:
    """Yields the address. The server answers conditional requests by a file's date."""
    command = sys.executable, "-u", "-m", "http.server", "--bind", "127.0.0.1", "0"
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().partition("(")[2].partition(")")[0]
        finally:
            server.terminate()


async def sync(api: Api, url: str) -> tuple[Json, float]:
    """Crawls with no delay and no budget. Returns the run, and its seconds until all was ready."""
    project = await api.project_path()
    sources = f"{project}/sources"
    is_known = bool((await api.call("GET", sources))["items"])
    started = time.perf_counter()
    if is_known:
        await api.call("POST", f"{project}/reindex", json={})
    else:
        crawl = {"url": url, "max_pages": MAX_PAGES, "delay_seconds": 0}
        await api.call("POST", sources, json={"crawl": crawl})
    async for _ in api.events("GET", f"{project}/ingestion/watch", params={"until_idle": True}):
        pass
    seconds = time.perf_counter() - started
    (source,) = (await api.call("GET", sources))["items"]
    if source["error"]:
        raise StartupError(source["error"])
    return source["last_run"], seconds
