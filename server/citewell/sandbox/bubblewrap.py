"""Runs programs on this machine, in Linux namespaces that bubblewrap sets up."""

import asyncio
import codecs
import logging
import marshal
import os
import re
import shutil
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from subprocess import PIPE
from typing import Any

from citewell.errors import UnavailableError
from citewell.sandbox import layout, seccomp
from citewell.sandbox.protocol import Language, Limit, Limits, Program, ProgramOutput, ProgramResult
from citewell.sandbox.supervisor import memory_file
from citewell.settings import Settings, variable_name

log = logging.getLogger(__name__)

_SUPERVISOR = sys.executable, "-I", "-S", str(Path(__file__).with_name("supervisor.py"))
_INTERPRETERS = {
    Language.PYTHON: ("python3", "sandbox_python"),
    Language.JAVASCRIPT: ("node", "sandbox_node"),
}
_SOURCE_FILES = {Language.PYTHON: "/sandbox/main.py", Language.JAVASCRIPT: "/sandbox/main.js"}
_PROBE_LIMITS = Limits(seconds=30, memory_bytes=256_000_000)
_PIECE_BYTES = 16_384


class Bubblewrap:
    capacity = 4

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._probe_lock = threading.Lock()
        self._obstacles: Mapping[Language, str] = {}

    @property
    def languages(self) -> Sequence[Language]:
        return [language for language in Language if not self.obstacle(language)]

    def obstacle(self, language: Language | None = None) -> str:
        with self._probe_lock:
            if not self._obstacles:
                with ThreadPoolExecutor(1) as thread:  # This thread may have an event loop.
                    self._obstacles = thread.submit(asyncio.run, self._probe_all()).result()
        if language:
            return self._obstacles[language]
        return self._obstacles[Language.PYTHON] if all(self._obstacles.values()) else ""

    async def run(
        self, program: Program, limits: Limits, show: Callable[[ProgramOutput], None]
    ) -> ProgramResult:
        plan = await asyncio.to_thread(self._plan, program, limits)
        report, is_cut_off = await _run_supervisor(plan, limits.output_bytes, show)
        if "failure" in report:
            log.warning("bubblewrap cannot start: %s", report["failure"])
            is_confined = re.search("namespace|uid map", report["failure"])
            cause = "the system refuses it a user namespace" if is_confined else "the log says why"
            raise UnavailableError(f"bubblewrap cannot start: {cause}.")
        limit = report.pop("limit") or (is_cut_off and Limit.OUTPUT)
        return ProgramResult(**report, limit=Limit(limit) if limit else None)

    async def _probe_all(self) -> Mapping[Language, str]:
        return {language: await self._probe(language) for language in Language}

    async def _probe(self, language: Language) -> str:
        printed: list[ProgramOutput] = []
        try:
            outcome = await self.run(Program(language, ""), _PROBE_LIMITS, printed.append)
        except UnavailableError as error:
            return str(error)
        if not outcome.exit_code:
            return ""
        output = "".join(piece.text for piece in printed).strip() or f"status {outcome.exit_code}"
        return f"{_INTERPRETERS[language][0]} cannot start in the sandbox: {output[-300:]}"

    def _plan(self, program: Program, limits: Limits) -> dict[str, Any]:
        if sys.platform != "linux":
            raise UnavailableError("Code runs need Linux.")
        bubblewrap = self._find("bwrap", "sandbox_bubblewrap", os.environ.get("PATH"))
        # Not the server's own path, where a user's shims and Citewell's environment come first.
        interpreter = self._find(*_INTERPRETERS[program.language], layout.SEARCH_PATH)
        source_file = _SOURCE_FILES[program.language]
        try:
            inputs = {"<source>": program.source.encode(), "<filter>": seccomp.compiled_filter()}
            options = list(layout.options(interpreter, self._secrets(), limits.folder_bytes))
        except OSError as error:
            raise UnavailableError(f"The sandbox cannot be prepared: {error.strerror}.") from None
        options += ["--file", "<source>", source_file, "--file", "<users>", "/etc/passwd"]
        options += ["--remount-ro", "/", "--seccomp", "<filter>"]
        return {
            "bubblewrap": [str(bubblewrap), *options],
            "command": [str(interpreter), *_flags(program.language, limits), source_file],
            "inputs": inputs | {"<users>": layout.USERS},
            "working_folder": layout.WORKING_FOLDER,
            "limits": asdict(limits),
        }

    def _find(self, name: str, setting: str, search_path: str | None) -> Path:
        wanted = getattr(self._settings, setting) or name
        if found := shutil.which(wanted, path=search_path):
            return Path(found).absolute()
        raise UnavailableError(
            f"{wanted} was not found. Install it, or name it in {variable_name(setting)}."
        )

    def _secrets(self) -> list[Path]:
        paths = self._settings.data_dir.expanduser(), Path(".env"), self._settings.tls_key
        return [path for path in paths if path]


def _flags(language: Language, limits: Limits) -> list[str]:
    if language is Language.PYTHON:
        return ["-u"]
    # V8 would size its heap by the machine, and put off collecting garbage until it is too late.
    megabytes = limits.memory_bytes // 1_000_000
    return [f"--max-old-space-size={megabytes}", f"--max-semi-space-size={megabytes // 64}"]


async def _run_supervisor(
    plan: dict[str, Any], room: int, show: Callable[[ProgramOutput], None]
) -> tuple[dict[str, Any], bool]:
    """Runs the supervisor. Returns its report, and whether the output exceeded `room` bytes."""
    with os.fdopen(memory_file("report"), "rb") as report:
        supervisor = await asyncio.create_subprocess_exec(
            *_SUPERVISOR,
            str(report.fileno()),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            pass_fds=[report.fileno()],
            cwd="/",
            start_new_session=True,
        )
        assert supervisor.stdin and supervisor.stdout and supervisor.stderr  # noqa: PT018
        end_program = supervisor.stdin.close

        async def relay(stream: asyncio.StreamReader, is_error: bool) -> None:
            nonlocal room
            decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
            while piece := await stream.read(_PIECE_BYTES):
                kept, room = piece[: max(room, 0)], room - len(piece)
                if text := decoder.decode(kept):
                    show(ProgramOutput(text, is_error))
                if room < 0:
                    end_program()

        supervisor.stdin.write(marshal.dumps(plan))
        relays = asyncio.gather(relay(supervisor.stdout, False), relay(supervisor.stderr, True))
        try:
            await asyncio.shield(relays)
        finally:
            end_program()
            await relays
            await supervisor.wait()
        if supervisor.returncode:
            raise UnavailableError(
                f"The sandbox's supervisor ended with status {supervisor.returncode}."
            )
        report.seek(0)
        return marshal.load(report), room < 0
