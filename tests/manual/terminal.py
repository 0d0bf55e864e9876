"""A reader's shell, in a folder of its own."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.support.server import PATIENCE_SECONDS, environment

# Or curl would take a refused call for a success.
_CURLRC = "fail-with-body\nsilent\nshow-error\nnoproxy = *\n"


@dataclass
class Terminal:
    folder: Path
    variables: dict

    def run(self, *commands, swap=None, **variables):
        """Returns what they print in one shell. `swap` replaces addresses and keys."""
        script = swapped("\n".join(commands), swap or {})
        assert set(re.findall(r"https?://([\w.-]+)", script)) <= {"127.0.0.1"}, script
        (self.folder / ".curlrc").write_text(_CURLRC)
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        result = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=self.folder,
            env=environment(PATH=path, CURL_HOME=self.folder, **self.variables | variables),
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout


def swapped(text, replacements):
    for shown, real in replacements.items():
        assert shown in text, f"The example no longer has {shown}."
        text = text.replace(shown, real)
    return text
