"""Runs one tool within its limits, and words what came of it for a model."""

import asyncio
import logging

import toon_format

from citewell.embeds.skills.protocol import Invocation, Output, SkillError, Tool
from citewell.errors import CitewellError
from citewell.telemetry.logs import without_message

log = logging.getLogger(__name__)

MAX_MODEL_CHARACTERS = 8_000


def check_identity(tool: Tool, invocation: Invocation) -> None:
    if tool.needs_identity and not invocation.subject:
        raise SkillError("This needs a visitor who is signed in to the site.")


async def call(tool: Tool, invocation: Invocation) -> Output:
    """Every failure is a `SkillError`."""
    check_identity(tool, invocation)
    try:
        async with asyncio.timeout(tool.time_limit_seconds):
            return await tool.run(invocation)
    except TimeoutError:
        raise SkillError(f"It took more than {tool.time_limit_seconds:g} seconds.") from None
    except SkillError:
        raise
    except CitewellError as error:
        raise SkillError("It failed.", str(error)) from None
    except Exception as error:  # noqa: BLE001 - A skill's fault ends its own call alone.
        log.error("The call %s failed. %s", invocation.id, without_message(error))
        raise SkillError("It failed.", "The server's log has the cause.") from None


def for_model(output: Output) -> str:
    text = output.data if isinstance(output.data, str) else toon_format.encode(output.data)
    if len(text) > MAX_MODEL_CHARACTERS:
        return f"{text[:MAX_MODEL_CHARACTERS]}\n(The rest is cut off.)"
    return text
