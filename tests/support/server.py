"""A real `citewell serve`, with Envoy and the local models, as a child process."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import grpc
import httpx2

# A first start downloads and exports the models.
PATIENCE_SECONDS = 600

READY_LINES = {
    "serve": r"(?s)listening on (\S+).*Ctrl-C",
    "demo": r"(?s)Open (\S+) and ask.*Ctrl-C",
}
_OWN_VARIABLES = ("CITEWELL_", "OPENAI_", "ANTHROPIC_", "OLLAMA_")
CITEWELL = (sys.executable, "-m", "citewell")


def environment(**variables):
    """Without whatever the developer has configured for their own instance."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(_OWN_VARIABLES)}
    return inherited | {name: str(value) for name, value in variables.items()}


def wait_for(condition, what="a condition", seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.02)
    return result


def run_citewell(*args, cwd, **variables):
    return subprocess.run(
        [*CITEWELL, *map(str, args)],
        cwd=cwd,
        env=environment(**variables),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )


class Server:
    def __init__(self, folder: Path, *args, command="serve", program=CITEWELL, **variables):
        self.folder = folder
        self.data_dir = folder / "data"
        self._log = folder / f"{time.monotonic_ns()}.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*program, command, "--data-dir", self.data_dir, "--port", "0", *map(str, args)],
                cwd=folder,
                env=environment(**variables),
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            ready = wait_for(lambda: self._ready(command), "the server", PATIENCE_SECONDS)
        except BaseException:
            self.process.kill()
            raise
        self.url = ready[1]
        self.http = httpx2.Client(base_url=self.url, timeout=120, trust_env=False)

    @property
    def output(self):
        return self._log.read_text()

    @property
    def port(self):
        return httpx2.URL(self.url).port

    def channel(self):
        return grpc.insecure_channel(f"127.0.0.1:{self.port}", [("grpc.enable_http_proxy", 0)])

    def stop(self, how=signal.SIGTERM):
        self.http.close()
        self.process.send_signal(how)
        return self.process.wait(60)

    def _ready(self, command):
        assert self.process.poll() is None, f"The server stopped:\n{self.output}"
        return re.search(READY_LINES[command], self.output)
