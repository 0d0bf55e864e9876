"""HTTP calls from skills: through the address guard, size-limited, with the secret redacted."""

import json
import logging
from functools import partial
from typing import Any

import httpx2

from citewell.outbound.failures import plain_cause
from citewell.outbound.guarded import async_client
from citewell.outbound.response import Response
from citewell.skills.protocol import Configured, InDoubtError, SkillError

log = logging.getLogger(__name__)

MAX_REPLY_BYTES = 1_000_000
MAX_REPLY_DEPTH = 100

_SHORTEST_SECRET_PART = 8
_BEFORE_SENDING = (
    httpx2.ConnectError,
    httpx2.ConnectTimeout,
    httpx2.InvalidURL,
    httpx2.LocalProtocolError,
)


async def send(
    skill: Configured[Any], method: str, url: str, max_bytes: int = MAX_REPLY_BYTES, **options: Any
) -> Response:
    """Sends one request, with no retries and no redirects."""
    body = bytearray()
    try:
        async with (
            async_client(skill.environment.guard) as client,
            client.stream(method, url, **options) as response,
        ):
            async for piece in response.aiter_bytes():
                body += piece
                if len(body) > max_bytes:
                    raise InDoubtError(f"The reply is larger than {max_bytes / 1e6:g} MB.")
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise transport_error(error) from None
    return Response(url, response.status_code, response.headers, bytes(body))


def transport_error(error: Exception) -> SkillError:
    """Converts a transport error. Its message is dropped, because it can quote a header."""
    is_safe_to_log = isinstance(error, httpx2.NetworkError)
    log.warning("A skill's request failed: %r", error if is_safe_to_log else type(error))
    cause = f"The request failed: {plain_cause(error)}."
    if isinstance(error, _BEFORE_SENDING):
        return SkillError("The service could not be reached.", cause)
    return InDoubtError("The service's reply did not arrive whole.", cause)


def json_of(skill: Configured[Any], response: Response) -> Any:
    try:
        return without_secret(skill, json.loads(response.body))
    except (ValueError, RecursionError):
        raise SkillError("The service's reply is not JSON.") from None


def without_secret(skill: Configured[Any], value: Any, depth: int = 0) -> Any:
    """Redacts the secret, which some services echo, and replaces lone surrogates."""
    if depth > MAX_REPLY_DEPTH:  # The TOON encoder is recursive too.
        raise SkillError(f"The reply is nested more than {MAX_REPLY_DEPTH} levels deep.")
    inner = partial(without_secret, skill, depth=depth + 1)
    if isinstance(value, dict):
        return {inner(name): inner(item) for name, item in value.items()}
    if isinstance(value, list):
        return [inner(item) for item in value]
    if not isinstance(value, str):
        return value
    for secret in _secrets(skill):
        value = value.replace(secret, "[secret]")
    return value.encode(errors="replace").decode()


def holds_secret(skill: Configured[Any], data: bytes) -> bool:
    return any(secret.encode() in data for secret in _secrets(skill))


def _secrets(skill: Configured[Any]) -> list[str]:
    # In `Bearer abc`, the last word is a secret by itself.
    parts = (part for part in skill.secret.split() if len(part) >= _SHORTEST_SECRET_PART)
    return list(filter(None, [skill.secret, *parts]))
