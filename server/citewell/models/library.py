"""Loads each model once, on first use, and imports a heavy library only when a model needs it."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from citewell.errors import ModelUnavailableError
from citewell.models.base import ChatModel, Classifier, Embedder, Endpoint, Reporter, Reranker
from citewell.models.local.export_cache import Kind
from citewell.models.local.loader import LocalLoader, Runtime
from citewell.models.workers import Workers
from citewell.provider import Provider

Model = TypeVar("Model")

_LOCAL = Endpoint(Provider.LOCAL)


class ModelLibrary:
    """Safe to call from several threads. A call blocks while its own model loads, and no other."""

    def __init__(self, cache_dir: Path, runtime: Runtime, report: Reporter) -> None:
        self._workers = Workers()
        self._local = LocalLoader(cache_dir, runtime, report, self._workers)
        self._embedders = _Shelf(self._load_embedder)
        self._rerankers = _Shelf(lambda _, name: self._local.reranker(name))
        self._classifiers = _Shelf(lambda _, name: self._local.classifier(name))
        self._chat_models = _Shelf(self._load_chat_model)

    def embedder(self, endpoint: Endpoint, name: str) -> Embedder:
        return self._embedders.get(endpoint, name)

    def reranker(self, name: str) -> Reranker:
        return self._rerankers.get(_LOCAL, name)

    def classifier(self, name: str) -> Classifier:
        return self._classifiers.get(_LOCAL, name)

    def chat_model(self, endpoint: Endpoint, name: str) -> ChatModel:
        return self._chat_models.get(endpoint, name)

    def is_prepared(self, kind: Kind, name: str) -> bool:
        """Whether a local model would load without a download or an export, which take minutes."""
        return self._local.is_prepared(kind, name)

    def close(self) -> None:
        """Drops queued work and stops exports. Their callers get a `ModelUnavailableError`."""
        self._workers.close()

    def _load_embedder(self, endpoint: Endpoint, name: str) -> Embedder:
        match endpoint.provider:
            case Provider.LOCAL:
                return self._local.embedder(name)
            case Provider.OPENAI:
                from citewell.models.remote.openai import openai_embedder

                return openai_embedder(endpoint, name, self._workers.closed)
            case Provider.OLLAMA:
                from citewell.models.remote.ollama import ollama_embedder

                return ollama_embedder(endpoint, name, self._workers.closed)
            case Provider.ANTHROPIC:
                raise ModelUnavailableError(
                    "Anthropic has no embedding models. Choose a local, OpenAI or Ollama one."
                )

    def _load_chat_model(self, endpoint: Endpoint, name: str) -> ChatModel:
        match endpoint.provider:
            case Provider.LOCAL:
                return self._local.chat_model(name)
            case Provider.OPENAI:
                from citewell.models.remote.openai import OpenAIChat

                return OpenAIChat(endpoint, name)
            case Provider.OLLAMA:
                from citewell.models.remote.ollama import OllamaChat

                return OllamaChat(endpoint, name)
            case Provider.ANTHROPIC:
                from citewell.models.remote.anthropic import AnthropicChat

                return AnthropicChat(endpoint, name)


class _Shelf(Generic[Model]):
    """A cache with a lock for each entry. A failed load is tried again by the next call."""

    def __init__(self, load: Callable[[Endpoint, str], Model]) -> None:
        self._load = load
        self._models: dict[tuple[Endpoint, str], Model] = {}
        self._locks: dict[tuple[Endpoint, str], threading.Lock] = {}
        self._guard = threading.Lock()

    def get(self, endpoint: Endpoint, name: str) -> Model:
        if not name.strip():
            raise ModelUnavailableError("No model is named. Choose one.")
        key = (endpoint, name)
        with self._guard:
            lock = self._locks.setdefault(key, threading.Lock())
        with lock:
            if key not in self._models:
                self._models[key] = self._load(endpoint, name)
            return self._models[key]
