"""Anthropic's Messages API."""

import contextlib
from collections.abc import AsyncGenerator, Iterator

import anthropic
import httpx2
from anthropic.types import MessageParam

from citewell.models.base import Endpoint, Prompt, Turn, Usage
from citewell.models.failures import CUT_SHORT, FILTERED, TOO_LONG, failure
from citewell.models.remote import calls

_VENDOR = "Anthropic"
_VENDOR_URL = "https://api.anthropic.com"
_UNFINISHED = {
    "max_tokens": TOO_LONG,
    "model_context_window_exceeded": TOO_LONG,
    "refusal": FILTERED,
}
_INPUT_COUNTERS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class AnthropicChat:
    def __init__(self, endpoint: Endpoint, name: str) -> None:
        self._endpoint = endpoint
        self._name = name
        with _translated(endpoint):
            self._clients = calls.Clients(self._client)
        # The SDK imports a resource on first use, which must not happen on the event loop.
        _ = self._clients.main.messages

    def _client(self) -> anthropic.AsyncAnthropic:
        return anthropic.AsyncAnthropic(
            api_key=calls.PLACEHOLDER_KEY,
            base_url=self._endpoint.base_url or _VENDOR_URL,
            max_retries=0,
            timeout=httpx2.Timeout(calls.SILENCE_SECONDS, connect=calls.CONNECT_SECONDS),
            open_telemetry=False,
            http_client=httpx2.AsyncClient(**calls.http_options(self._endpoint, asynchronous=True)),
        )

    def stream(self, prompt: Prompt) -> AsyncGenerator[str | Usage, None]:
        return calls.while_talking(_VENDOR, self._pieces(prompt))

    async def _pieces(self, prompt: Prompt) -> AsyncGenerator[str | Usage, None]:
        counters: dict[str, int] = {}
        stop_reason, stopped = "", False
        with _translated(self._endpoint):
            async with self._clients.borrowed() as client:
                events = await client.messages.create(
                    model=self._name,
                    system=prompt.system,
                    messages=[_message(turn) for turn in prompt.turns],
                    max_tokens=prompt.max_output_tokens,
                    stream=True,
                )
                async with events:
                    async for event in events:
                        if event.type == "content_block_delta":
                            yield event.delta.text if event.delta.type == "text_delta" else ""
                        elif event.type == "message_start":
                            counters |= _counters(event.message.usage)
                        elif event.type == "message_delta":
                            counters |= _counters(event.usage)
                            stop_reason = event.delta.stop_reason or stop_reason
                        elif event.type == "message_stop":
                            stopped = True
        if not stopped:
            raise failure(_VENDOR, CUT_SHORT)
        input_tokens = sum(counters.get(name, 0) for name in _INPUT_COUNTERS)
        yield Usage(input_tokens, counters.get("output_tokens", 0))
        if stop_reason in _UNFINISHED:
            raise failure(_VENDOR, _UNFINISHED[stop_reason])


def _message(turn: Turn) -> MessageParam:
    if turn.role == "user":
        return {"role": "user", "content": turn.text}
    return {"role": "assistant", "content": turn.text}


def _counters(usage: object) -> dict[str, int]:
    """Counts are cumulative, and an event leaves out those that it does not update."""
    names = (*_INPUT_COUNTERS, "output_tokens")
    return {name: count for name in names if (count := getattr(usage, name, None)) is not None}


@contextlib.contextmanager
def _translated(endpoint: Endpoint) -> Iterator[None]:
    # The causes are dropped because they can quote the key, and would reach the log.
    try:
        yield
    except anthropic.APIStatusError as error:
        raise calls.refusal(_VENDOR, endpoint, error.status_code, error.body) from None
    except (anthropic.APITimeoutError, httpx2.TimeoutException):
        raise failure(_VENDOR, calls.SILENT) from None
    except (anthropic.APIConnectionError, httpx2.RequestError):
        raise failure(_VENDOR, calls.UNREACHABLE) from None
    # The SDK does not validate replies, so one of another shape fails where it is read.
    except (anthropic.AnthropicError, ValueError, AttributeError, httpx2.InvalidURL):
        raise failure(_VENDOR, calls.UNREADABLE) from None
