"""Chooses the runtime for each local model."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from citewell.errors import ModelUnavailableError
from citewell.models.base import ChatModel, Classifier, Embedder, Reporter, Reranker
from citewell.models.failures import unavailable
from citewell.models.local.export_cache import ExportCache, ModelKind
from citewell.models.local.onnx_models import (
    RUNTIME_ERRORS,
    OnnxClassifier,
    OnnxEmbedder,
    OnnxReranker,
)
from citewell.models.workers import ModelPools

Runtime = Literal["auto", "onnx", "torch"]
Model = TypeVar("Model")

# SentencePiece raises the RuntimeError.
_DAMAGED_EXPORT: tuple[type[Exception], ...] = (OSError, ValueError, RuntimeError, *RUNTIME_ERRORS)

log = logging.getLogger(__name__)


class LocalModel(NamedTuple):
    kind: ModelKind | Literal["chat"]
    name: str


class LocalLoader:
    def __init__(
        self, cache_dir: Path, runtime: Runtime, report: Reporter, workers: ModelPools
    ) -> None:
        self._runtime = runtime
        self._report = report
        self._workers = workers
        self._exports = ExportCache(cache_dir, report, workers.closed, prefer_gpu=runtime == "auto")

    def embedder(self, name: str) -> Embedder:
        if exported := self._exported("embedder", name, OnnxEmbedder):
            return exported
        folder = self._source(name)
        from citewell.models.local.torch_models import TorchEmbedder

        return TorchEmbedder(folder, self._workers)

    def reranker(self, name: str) -> Reranker:
        if exported := self._exported("reranker", name, OnnxReranker):
            return exported
        folder = self._source(name)
        from citewell.models.local.torch_models import TorchReranker

        return TorchReranker(folder)

    def classifier(self, name: str) -> Classifier:
        if exported := self._exported("classifier", name, OnnxClassifier):
            return exported
        folder = self._source(name)
        from citewell.models.local.torch_models import TorchClassifier

        return TorchClassifier(folder)

    def chat_model(self, name: str) -> ChatModel:
        folder = self._source(name)
        from citewell.models.local.chat import TransformersChat

        return TransformersChat(folder, self._workers.closed)

    def is_prepared(self, model: LocalModel) -> bool:
        kind, name = model
        if kind != "chat" and self._runtime != "torch":
            if not self._exports.holds(kind, name):
                return False
            if self._exports.prepared(kind, name)[1].form != "torch":
                return True
        from citewell.models.local.download import is_on_disk

        return is_on_disk(name)

    def prepare(self, model: LocalModel) -> None:
        kind, name = model
        if kind != "chat" and self._runtime != "torch":
            self._exports.prepared(kind, name)
        if not self.is_prepared(model):
            self._source(name)
        if not self.is_prepared(model):
            raise ModelUnavailableError(f"{name} has no weights that can be read. Choose another.")

    def forget_attempts(self, model: LocalModel) -> None:
        if model.kind != "chat":
            self._exports.forget_attempts(model.kind, model.name)

    def _source(self, name: str) -> Path:
        from citewell.models.local.download import model_folder

        return model_folder(name, self._report, self._workers.closed)

    def _exported(
        self, kind: ModelKind, name: str, load: Callable[[Path, ModelPools], Model]
    ) -> Model | None:
        """Loads a model's ONNX export, or returns None if the model runs on torch."""
        if self._runtime == "torch":
            return None
        folder, verdict = self._exports.prepared(kind, name)
        if verdict.form == "torch" and self._runtime == "onnx":
            raise ModelUnavailableError(f"{name} needs the torch runtime: {verdict.problem}.")
        if verdict.problem:
            log.warning("%s runs more slowly, on %s: %s.", name, verdict.form, verdict.problem)
        if verdict.form == "torch":
            return None
        try:
            return load(folder, self._workers)
        except _DAMAGED_EXPORT as error:
            raise unavailable(
                f"Cannot load {name}. Delete {folder} to prepare it again.", error
            ) from error
