"""Times a call's placeholder: from the model's last byte of the call until a client has it."""

import argparse
import json
import time
from collections.abc import AsyncIterator
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from bench import measure
from bench.providers import providing
from bench.server import serving
from citewell.cli.api import Api, Json
from citewell.errors import StartupError

TARGET_MILLISECONDS = 50
NOTE = {"title": "Opening hours", "markdown": "We are open from nine to five.\n\n" * 20}


class CallingModel:
    called_at = 0.0

    async def deltas(self, request: Json) -> AsyncIterator[tuple[Json, str | None]]:
        if request["messages"][-1]["role"] == "tool":
            yield {"content": "Here it is."}, "stop"
            return
        function = {"name": "drafting_document", "arguments": json.dumps(NOTE)}
        call = {"index": 0, "id": "call_1", "type": "function", "function": function}
        self.called_at = time.perf_counter()
        yield {"tool_calls": [call]}, None
        yield {}, "tool_calls"


async def time_placeholder(api: Api, model: CallingModel) -> float:
    events = api.events("POST", "/v1/chat", json={"message": "Write me a note"})
    first, *_ = [time.perf_counter() async for name, _ in events if name == "embed"]
    return 1_000 * (first - model.called_at)


async def main(questions: int) -> None:
    model = CallingModel()
    with TemporaryDirectory() as folder:
        async with (
            providing(model.deltas) as variables,
            serving(Path(folder), variables=variables) as server,
            server.client(await server.key_for("placeholders")) as api,
        ):
            project = await api.project_path()
            await api.call("PATCH", project, json={"chat_provider": "openai", "chat_model": "any"})
            await api.call("POST", f"{project}/skills", json={"kind": "drafting"})
            first, *rest = [await time_placeholder(api, model) for _ in range(questions + 1)]
    figures = first, median(rest), quantiles(rest, n=20)[-1], TARGET_MILLISECONDS
    header = ["A server's first", "Median", "95th percentile", "Target"]
    measure.print_table(header, [[f"{milliseconds:.1f} ms" for milliseconds in figures]])
    if figures[2] > TARGET_MILLISECONDS:
        raise StartupError("Placeholders took longer than their target.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=200)
    measure.run(main(parser.parse_args().questions))
