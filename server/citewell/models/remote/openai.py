"""OpenAI, or any server that speaks its protocol."""

import contextlib
import json
import threading
from collections.abc import AsyncGenerator, Iterator
from typing import Any

import httpx2
import openai
from openai.types.chat import ChatCompletionMessageParam
from openai.types.chat.chat_completion_chunk import ChoiceDelta, ChoiceDeltaToolCall

from citewell.models.base import Embedder, Endpoint, Piece, Prompt, ToolCall, ToolStep, Usage
from citewell.models.failures import CUT_SHORT, FILTERED, TOO_LONG, failure
from citewell.models.remote import calls, tool_calls
from citewell.models.remote.embedder import RemoteEmbedder
from citewell.surrogates import mended

_VENDOR = "OpenAI"
_VENDOR_URL = "https://api.openai.com/v1"
_UNFINISHED = {None: CUT_SHORT, "length": TOO_LONG, "content_filter": FILTERED}


class OpenAIChat:
    def __init__(self, endpoint: Endpoint, name: str) -> None:
        self._endpoint = endpoint
        self._name = name
        with _translated(endpoint):
            self._clients = calls.Clients(self._client)
        # The SDK imports a resource on first use, which must not happen on the event loop.
        _ = self._clients.main.chat.completions

    def _client(self) -> openai.AsyncOpenAI:
        http = httpx2.AsyncClient(**calls.http_options(self._endpoint, asynchronous=True))
        return openai.AsyncOpenAI(http_client=http, **_options(self._endpoint))

    def stream(self, prompt: Prompt) -> AsyncGenerator[Piece, None]:
        return calls.while_talking(_VENDOR, self._pieces(prompt))

    async def _pieces(self, prompt: Prompt) -> AsyncGenerator[Piece, None]:
        finish_reason: str | None = None
        usage = None
        content = _Content(prompt)
        with _translated(self._endpoint):
            async with self._clients.borrowed() as client:
                chunks = await client.chat.completions.create(
                    model=self._name,
                    messages=_messages(prompt),
                    max_completion_tokens=prompt.max_output_tokens,
                    stream=True,
                    stream_options={"include_usage": True},
                    **_tool_options(prompt),
                )
                async with chunks:
                    async for chunk in chunks:
                        usage = chunk.usage or usage
                        for choice in chunk.choices or ():
                            finish_reason = choice.finish_reason or finish_reason
                            # Azure's filter reports arrive as choices with no delta.
                            for piece in content.read(choice.delta or ChoiceDelta()):
                                yield piece
        if finish_reason not in _UNFINISHED:
            for call in content.calls.rest():
                yield call
        if usage:
            yield Usage(usage.prompt_tokens, usage.completion_tokens)
        if finish_reason in _UNFINISHED:
            raise failure(_VENDOR, _UNFINISHED[finish_reason])


class _Content:
    """Follows a reply's deltas, and keeps the reasoning that compatible servers want back."""

    def __init__(self, prompt: Prompt) -> None:
        self.calls = tool_calls.Assembly(_VENDOR, prompt)
        self._by_index: dict[int | None, tool_calls.OpenCall] = {}
        self._reasoning = ""

    def read(self, delta: ChoiceDelta) -> Iterator[Piece]:
        yield delta.content or ""
        self._reasoning += getattr(delta, "reasoning_content", None) or ""
        for part in delta.tool_calls or ():
            call = self._call_of(part)
            if extra := getattr(part, "extra_content", None):
                call.echo["extra_content"] = extra
            yield from self.calls.extend(call, (part.function and part.function.arguments) or "")

    def _call_of(self, part: ChoiceDeltaToolCall) -> tool_calls.OpenCall:
        """Some servers give every call one index, or none, so a new id begins a call too."""
        call = self._by_index.get(part.index)
        name = part.function.name if part.function else None
        if call is None or (name and (part.id != call.id if part.id else call.is_released)):
            call = self._by_index[part.index] = self.calls.begin(part.id, name)
            call.echo["reasoning"], self._reasoning = self._reasoning, ""
        return call


def openai_embedder(endpoint: Endpoint, name: str, closed: threading.Event) -> Embedder:
    with _translated(endpoint):
        http = httpx2.Client(**calls.http_options(endpoint, asynchronous=False))
        embeddings = openai.OpenAI(http_client=http, **_options(endpoint)).embeddings

    def request(texts: list[str]) -> list[list[float]]:
        with _translated(endpoint):
            items = embeddings.create(model=name, input=texts).data
            return [item.embedding for item in sorted(items, key=lambda item: item.index or 0)]

    return RemoteEmbedder(_VENDOR, request, closed)


def _options(endpoint: Endpoint) -> dict[str, Any]:
    return {
        "api_key": calls.PLACEHOLDER_KEY,
        "base_url": endpoint.base_url or _VENDOR_URL,
        "max_retries": 0,
        "timeout": httpx2.Timeout(calls.SILENCE_SECONDS, connect=calls.CONNECT_SECONDS),
    }


def _messages(prompt: Prompt) -> list[ChatCompletionMessageParam]:
    messages: list[ChatCompletionMessageParam] = [{"role": "system", "content": prompt.system}]
    for turn in prompt.turns:
        if turn.role == "user":
            messages.append({"role": "user", "content": turn.text})
        else:
            messages.append({"role": "assistant", "content": turn.text})
    for step in prompt.steps:
        messages.append(_said(step))
        for result in step.results:
            text = tool_calls.marked_text(result)
            messages.append({"role": "tool", "tool_call_id": result.call.id, "content": text})
    return messages


def _said(step: ToolStep) -> Any:
    made = [result.call for result in step.results]
    message = {"role": "assistant", "content": step.text, "tool_calls": list(map(_call, made))}
    if reasoning := "".join(call.echo.get("reasoning", "") for call in made):
        message["reasoning_content"] = mended(reasoning)
    return message


def _call(call: ToolCall) -> dict[str, Any]:
    # Servers that fill a chat template parse the arguments, and refuse broken ones.
    arguments = json.dumps(tool_calls.arguments_of(call), ensure_ascii=False)
    function = {"name": call.name, "arguments": arguments}
    extra = {"extra_content": call.echo["extra_content"]} if "extra_content" in call.echo else {}
    return {"id": call.id, "type": "function", "function": function, **extra}


def _tool_options(prompt: Prompt) -> dict[str, Any]:
    if not prompt.tools:
        return {}
    return {
        "tools": [tool_calls.as_function(tool) for tool in prompt.tools],
        "tool_choice": "auto" if prompt.may_call_tools else "none",
    }


@contextlib.contextmanager
def _translated(endpoint: Endpoint) -> Iterator[None]:
    # The causes are dropped because they can quote the key, and would reach the log.
    try:
        yield
    except openai.APIStatusError as error:
        raise calls.refusal(_VENDOR, endpoint, error.status_code, error.body) from None
    except (openai.APITimeoutError, httpx2.TimeoutException):
        raise failure(_VENDOR, calls.SILENT) from None
    except (openai.APIConnectionError, httpx2.RequestError):
        raise failure(_VENDOR, calls.UNREACHABLE) from None
    except openai.APIError as error:
        raise calls.refusal(_VENDOR, endpoint, 200, error.body) from None
    # The SDK does not validate replies, so one of another shape fails where it is read.
    except (ValueError, AttributeError, TypeError, httpx2.InvalidURL):
        raise failure(_VENDOR, calls.UNREADABLE) from None
