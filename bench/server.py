"""A real `citewell serve`, with Envoy, for a benchmark to measure."""

import asyncio
import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2

from citewell.cli.api import Api, Connection, Json, connect
from citewell.errors import StartupError
from citewell.settings import MAX_RATE_PER_MINUTE, PREFIX


@dataclass(frozen=True)
class Owner:
    email: str = "bench@example.com"
    password: str = "for benchmarks only"


BENCH_OWNER = Owner()
CRAWLS_LOOPBACK = {f"{PREFIX}ALLOW_PRIVATE_NETWORKS": "127.0.0.1"}


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    owner: Owner

    async def call(self, method: str, path: str, body: Json | None = None) -> Json:
        """Without a credential."""
        async with httpx2.AsyncClient(base_url=self.url, timeout=60, trust_env=False) as http:
            return await Api(http, "").call(method, path, json=body)

    async def key_for(self, project_name: str) -> str:
        """A secret key whose rate limit never binds. The project is made if it is not there."""
        # A session from the start would have expired during a long run.
        session = await self.call("POST", "/auth/login", asdict(self.owner))
        async with self.client(session["access_token"]) as api:
            projects = {project["name"]: project async for project in api.items("/v1/projects")}
            project = projects.get(project_name) or await api.call(
                "POST", "/v1/projects", json={"name": project_name}
            )
            fields = {"type": "API_KEY_TYPE_SECRET", "rate_limit_per_minute": MAX_RATE_PER_MINUTE}
            created = await api.call("POST", f"/v1/projects/{project['id']}/api-keys", json=fields)
        return str(created["key"])

    def client(self, credential: str) -> AbstractAsyncContextManager[Api]:
        return connect(Connection(self.url, credential))

    def resident_megabytes(self) -> float:
        """Of the server and all its descendants, in millions of bytes."""
        return sum(self._kibibytes_by_process().values()) * 1024 / 1e6

    def descriptors(self) -> int:
        """Of the server and all its descendants. Only Linux can tell."""
        return sum(
            len(list(Path(f"/proc/{pid}").glob("fd/*"))) for pid in self._kibibytes_by_process()
        )

    def _kibibytes_by_process(self) -> dict[int, int]:
        table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
        children = defaultdict(list)
        kibibytes = {}
        for line in table.splitlines():
            pid, parent, kibibytes_of_pid = map(int, line.split())
            children[parent].append(pid)
            kibibytes[pid] = kibibytes_of_pid
        family = [self.pid]
        for pid in family:
            family += children[pid]
        return {pid: kibibytes[pid] for pid in family}


@asynccontextmanager
async def serving(
    data_dir: Path,
    *,
    owner: Owner = BENCH_OWNER,
    inherit_settings: bool = False,
    variables: Mapping[str, str] | None = None,
) -> AsyncIterator[Server]:
    environment = {
        name: value
        for name, value in os.environ.items()
        if inherit_settings or not name.startswith(PREFIX)
    }
    environment |= variables or {}
    command = "-m", "citewell", "serve", "--data-dir", Path.cwd() / data_dir, "--port", "0"
    with TemporaryDirectory() as without_dotenv:
        process = await asyncio.create_subprocess_exec(
            sys.executable, *command, cwd=without_dotenv, env=environment, stdout=subprocess.PIPE
        )
        try:
            yield await _when_listening(process, owner)
        finally:
            if process.returncode is None:
                process.terminate()
            await process.communicate()


async def _when_listening(process: asyncio.subprocess.Process, owner: Owner) -> Server:
    assert process.stdout
    try:
        greeting = (await process.stdout.readuntil(b"Ctrl-C")).decode()
    except asyncio.IncompleteReadError:
        await process.wait()
        raise StartupError("The server stopped before it was listening.") from None
    server = Server(
        re.findall(r"listening on (http[\w:/.\[\]]+\d)", greeting)[0], process.pid, owner
    )
    if setup := re.search(r"/setup#([\w-]+)", greeting):
        form = {**asdict(owner), "organization_name": "Benchmarks", "setup_token": setup[1]}
        await server.call("POST", "/auth/signup", form)
    return server
