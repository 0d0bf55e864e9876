"""Ollama's native API. Its OpenAI-compatible one cannot set the context size."""

import contextlib
import threading
from collections.abc import AsyncGenerator, Iterator, Sequence
from typing import Any, cast

import httpx
import ollama

from citewell.models.base import Embedder, Endpoint, Prompt, Usage
from citewell.models.failures import CUT_SHORT, TOO_LONG, failure
from citewell.models.remote import calls
from citewell.models.remote.embedder import RemoteEmbedder, estimate_tokens

_VENDOR = "Ollama"
_VENDOR_URL = "http://127.0.0.1:11434"
_MIN_CONTEXT = 8192
_TEMPLATE_TOKENS = 256


class OllamaChat:
    def __init__(self, endpoint: Endpoint, name: str) -> None:
        self._endpoint = endpoint
        self._name = name
        with _translated(endpoint):
            self._clients = calls.Clients(
                lambda: ollama.AsyncClient(**_options(endpoint, asynchronous=True))
            )

    def stream(self, prompt: Prompt) -> AsyncGenerator[str | Usage, None]:
        return calls.while_talking(_VENDOR, self._pieces(prompt))

    async def _pieces(self, prompt: Prompt) -> AsyncGenerator[str | Usage, None]:
        messages = [{"role": "system", "content": prompt.system}]
        messages += [{"role": turn.role, "content": turn.text} for turn in prompt.turns]
        options = {"num_ctx": _context_size(prompt), "num_predict": prompt.max_output_tokens}
        last = None
        with _translated(self._endpoint):
            async with self._clients.borrowed() as client:
                reply = await client.chat(self._name, messages, stream=True, options=options)
                # Declared as an iterator, but only closing the generator closes the connection.
                parts = cast("AsyncGenerator[ollama.ChatResponse, None]", reply)
                async with contextlib.aclosing(parts):
                    async for last in parts:
                        yield last.message.content or ""
        if last is None or not last.done:
            raise failure(_VENDOR, CUT_SHORT)
        yield Usage(last.prompt_eval_count or 0, last.eval_count or 0)
        if last.done_reason == "length":
            raise failure(_VENDOR, TOO_LONG)


def ollama_embedder(endpoint: Endpoint, name: str, closed: threading.Event) -> Embedder:
    with _translated(endpoint):
        client = ollama.Client(**_options(endpoint, asynchronous=False))

    def request(texts: list[str]) -> Sequence[Sequence[float]]:
        with _translated(endpoint):
            return client.embed(name, texts).embeddings

    return RemoteEmbedder(_VENDOR, request, closed)


def _context_size(prompt: Prompt) -> int:
    """Ollama silently drops what overflows. It also reloads at each new size, so sizes are few."""
    text = prompt.system + "".join(turn.text for turn in prompt.turns)
    needed = estimate_tokens(text) + _TEMPLATE_TOKENS + prompt.max_output_tokens
    return max(_MIN_CONTEXT, 1 << needed.bit_length())


def _options(endpoint: Endpoint, *, asynchronous: bool) -> dict[str, Any]:
    return {
        "host": endpoint.base_url or _VENDOR_URL,
        "timeout": httpx.Timeout(calls.SILENCE_SECONDS, connect=calls.CONNECT_SECONDS),
        **calls.http_options(endpoint, asynchronous=asynchronous),
    }


@contextlib.contextmanager
def _translated(endpoint: Endpoint) -> Iterator[None]:
    # The causes are dropped because they can quote the key, and would reach the log.
    try:
        yield
    except ollama.ResponseError as error:
        raise calls.refusal(_VENDOR, endpoint, error.status_code, error.error) from None
    except httpx.TimeoutException:
        raise failure(_VENDOR, calls.SILENT) from None
    except (ConnectionError, httpx.RequestError):
        raise failure(_VENDOR, calls.UNREACHABLE) from None
    except (ValueError, AttributeError, TypeError, httpx.InvalidURL):
        raise failure(_VENDOR, calls.UNREADABLE) from None
