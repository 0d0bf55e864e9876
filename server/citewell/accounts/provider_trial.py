"""One small call that shows whether a provider's address, key and model work."""

import asyncio
import time
from contextlib import aclosing
from dataclasses import dataclass

from citewell.accounts.project_models import ProjectModels
from citewell.accounts.providers import Purpose
from citewell.errors import InvalidArgumentError, ModelUnavailableError
from citewell.models.base import Endpoint, Prompt, Turn
from citewell.provider import Provider

_GREETING = Prompt("Reply with one word.", [Turn("user", "Hello")], max_output_tokens=256)


@dataclass
class Trial:
    model: str
    error: str = ""
    milliseconds: float = 0


async def try_model(
    models: ProjectModels, purpose: Purpose, provider: Provider, name: str
) -> Trial:
    trial, started = Trial(name), time.perf_counter()

    def choose() -> tuple[Endpoint, str]:
        with models.database.read() as session:
            _, chosen = models.providers.checked_choice(session, purpose, provider, name)
            return models.providers.endpoint(session, provider), chosen

    try:
        endpoint, trial.model = await asyncio.to_thread(choose)
        if purpose == "embedding":
            embedder = await asyncio.to_thread(models.library.embedder, endpoint, trial.model)
            await asyncio.to_thread(embedder.embed_queries, ["Hello"])
        else:
            model = await asyncio.to_thread(models.library.chat_model, endpoint, trial.model)
            async with aclosing(model.stream(_GREETING)) as reply:
                await anext(reply, None)
    except (InvalidArgumentError, ModelUnavailableError) as error:
        trial.error = str(error)
    trial.milliseconds = round(1_000 * (time.perf_counter() - started), 1)
    return trial
