"""Any sentence-transformers model on torch, on the GPU if there is one."""

import contextlib
import logging
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError
from sentence_transformers import CrossEncoder, SentenceTransformer

from citewell.errors import ModelUnavailableError
from citewell.models.base import Vectors
from citewell.models.failures import unavailable
from citewell.models.local.input_encoder import InputEncoder
from citewell.models.vectors import unit_rows
from citewell.models.workers import ModelPools, Pool

# Some models read thousands of tokens, but a passage that long is no use as a citation.
_MAX_WINDOW = 512
# A question waits for the batch that holds the model, so batches are small.
_CPU_BATCH, _GPU_BATCH = 8, 64


@contextlib.contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Silences the libraries, and turns their many ways to reject a model into one line."""
    transformers.logging.set_verbosity(logging.ERROR)
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
    try:
        yield
    except (
        OSError, ValueError, TypeError, KeyError, ImportError, RuntimeError, SafetensorError
    ) as error:  # fmt: skip
        raise unavailable(
            f"Cannot load the model in {folder}. Download it again, or choose another model.", error
        ) from error


@contextlib.contextmanager
def running() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise unavailable("The local model failed, and may lack memory.", error) from error


class TorchEmbedder:
    def __init__(self, folder: Path, workers: ModelPools, **options: Any) -> None:
        with loading(folder):
            self.model = SentenceTransformer(
                str(folder), local_files_only=True, trust_remote_code=False, **options
            )
            self.encoder = _encoder(self.model)
        self.max_tokens = self.encoder.max_tokens
        self._workers = workers
        self._batch_size = _CPU_BATCH if self.model.device.type == "cpu" else _GPU_BATCH
        # transformers reconfigures its tokenizer on each call, which is not safe across threads.
        self._lock = threading.Lock()
        self.count_tokens = self.encoder.splitter.count

    def embed_queries(self, texts: Sequence[str]) -> Vectors:
        return self._embed(self._workers.questions, "query", self.encoder.query_prompt, texts)

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        return self._embed(self._workers.indexing, "document", self.encoder.passage_prompt, texts)

    def _embed(self, pool: Pool, task: str, prompt: str, texts: Sequence[str]) -> Vectors:
        def embed(start: int) -> Any:
            batch = list(texts[start : start + self._batch_size])
            with self._lock, running():
                return self.model.encode(
                    batch, prompt=prompt, task=task, batch_size=len(batch), show_progress_bar=False
                )

        # One batch is queued at a time, so that a question is next in line for the lock.
        starts = range(0, len(texts), self._batch_size)
        return unit_rows([pool.map(embed, [start])[0] for start in starts])


class TorchClassifier:
    def __init__(self, folder: Path, **options: Any) -> None:
        with loading(folder):
            self.model = CrossEncoder(
                str(folder), local_files_only=True, trust_remote_code=False, **options
            )
            self.encoder = _encoder(self.model)
        self._lock = threading.Lock()

    def logits(self, query: str, passages: Sequence[str], *, urgent: bool = False) -> Vectors:
        query = self.encoder.clip_query(query)
        with self._lock, running():
            logits = self.model.predict(
                [(query, passage) for passage in passages],
                activation_fn=torch.nn.Identity(),
                show_progress_bar=False,
            )
        return np.asarray(logits, np.float32).reshape(-1, self.model.num_labels)


class TorchReranker(TorchClassifier):
    def __init__(self, folder: Path, **options: Any) -> None:
        super().__init__(folder, **options)
        if self.model.num_labels != 1:
            raise ModelUnavailableError(
                f"The model in {folder} is a classifier. Choose a cross-encoder with one score."
            )

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        return [row.item() for row in self.logits(query, passages)]


def _encoder(model: SentenceTransformer | CrossEncoder) -> InputEncoder:
    window = min(model.max_seq_length or _MAX_WINDOW, _MAX_WINDOW)
    model.max_seq_length = window
    # transformers sets both again on each call.
    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()

    def prompt(*names: str | None) -> str:
        return next(filter(None, (model.prompts.get(name or "") for name in names)), "")

    return InputEncoder.of(
        tokenizer,
        window,
        query_prompt=prompt("query", model.default_prompt_name),
        passage_prompt=prompt("document", "passage", "corpus", model.default_prompt_name),
    )
