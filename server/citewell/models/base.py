"""The interfaces and value types of models. Every failure is a `ModelUnavailableError`."""

from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from citewell.settings import Provider

Vectors = NDArray[np.float32]
# Wraps a slow first step, such as a download, in a progress message.
Reporter = Callable[[str], AbstractContextManager[None]]


@dataclass(frozen=True)
class Endpoint:
    """Where a provider's requests go. Adapters use these values and never the environment's."""

    provider: Provider
    base_url: str = ""
    api_key: str = field(default="", repr=False)


class Embedder(Protocol):
    """A thread-safe embedding model. It returns one unit-length row for each text."""

    @property
    def max_tokens(self) -> int:
        """The longest text that is not truncated, as `count_tokens` counts it."""

    @property
    def count_tokens(self) -> Callable[[str], int]:
        """A picklable token counter, which loads no model in the process that receives it."""

    def embed_queries(self, texts: Sequence[str]) -> Vectors:
        """Embeds questions, at high priority. Text past `max_tokens` is truncated."""

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        """Embeds passages for indexing, at a lower priority than questions."""


class Classifier(Protocol):
    """A thread-safe model that labels pairs of texts."""

    def logits(self, query: str, passages: Sequence[str], *, urgent: bool = False) -> Vectors:
        """Returns a row for each passage, with a column for each of the model's labels.

        It runs at the priority of indexing or, if it is `urgent`, of questions.
        """


class Reranker(Protocol):
    """A thread-safe model that scores passages against a query."""

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        """Returns a relevance logit for each passage."""


@dataclass(frozen=True)
class ChatTurn:
    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True)
class ToolDefinition:
    name: str
    description: str
    parameters: Mapping[str, Any]  # A JSON Schema of an object.


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # As the model wrote them, which may not be JSON.
    # What the vendor wants back with the call, such as signed reasoning. Only its adapter reads it.
    echo: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True)
class ToolResult:
    call: ToolCall
    text: str
    is_error: bool = False


@dataclass(frozen=True)
class ToolStep:
    """A reply in which the model called tools, with the result of each call."""

    text: str
    results: Sequence[ToolResult]


@dataclass(frozen=True)
class Prompt:
    system: str
    turns: Sequence[ChatTurn]  # They alternate, beginning and ending with the user's.
    max_output_tokens: int
    tools: Sequence[ToolDefinition] = ()
    # Steps follow the last turn. Anthropic refuses a step if anything before it has changed.
    steps: Sequence[ToolStep] = ()
    may_call_tools: bool = True
    # The timeout for the first token. None means the same timeout as between later tokens.
    first_token_seconds: float | None = None


@dataclass(frozen=True)
class Usage:
    input_tokens: int
    output_tokens: int


Piece = str | ToolCall | Usage


class ChatModel(Protocol):
    def stream(self, prompt: Prompt) -> AsyncGenerator[Piece, None]:
        """Yields text, each tool call as soon as it is complete, and then the usage if known.

        Closing the generator cancels the call. A reply that is cut short, reaches
        `max_output_tokens` or is stopped by a filter raises after its last text.
        """
