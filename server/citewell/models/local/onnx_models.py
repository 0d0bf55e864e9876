"""Exported models on ONNX Runtime.

Each call reads one unpadded sequence on one thread. No time goes on padding, and a text's result
does not depend on its neighbours, as it would in a batch that is quantised together.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as status

from citewell.models.base import Vectors
from citewell.models.local.input_encoder import InputEncoder, ModelInput
from citewell.models.vectors import unit_rows
from citewell.models.workers import ModelPools, Pool

GRAPH_FILE = "model.onnx"
# ONNX Runtime's exceptions have no base class of their own.
RUNTIME_ERRORS: tuple[type[Exception], ...] = (
    status.Fail,
    status.InvalidArgument,
    status.InvalidGraph,
    status.InvalidProtobuf,
    status.NoSuchFile,
    status.NotImplemented,
    status.RuntimeException,
)


class _Graph:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # Memory plans are kept for each input length, and nearly every text has its own.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH_FILE,
            options,
            providers=["CPUExecutionProvider"],
            # On a CPU the fused operator is slower than the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        self._input_names = [node.name for node in self._session.get_inputs()]

    def run(self, tokens: ModelInput) -> Vectors:
        inputs = tokens._asdict()
        feed = {name: np.array([inputs[name]], np.int64) for name in self._input_names}
        output: Vectors = self._session.run(None, feed)[0]
        return output


class OnnxEmbedder:
    def __init__(self, folder: Path, workers: ModelPools) -> None:
        self._encoder = InputEncoder.load(folder)
        self._graph = _Graph(folder)
        self._workers = workers
        self.max_tokens = self._encoder.max_tokens
        self.count_tokens = self._encoder.splitter.count

    def embed_queries(self, texts: Sequence[str]) -> Vectors:
        return self._embed(self._workers.questions, self._encoder.query_prompt, texts)

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        return self._embed(self._workers.indexing, self._encoder.passage_prompt, texts)

    def _embed(self, pool: Pool, prompt: str, texts: Sequence[str]) -> Vectors:
        def embed(text: str) -> Vectors:
            return self._graph.run(self._encoder.encode(prompt + text))

        return unit_rows(pool.map(embed, texts))


class OnnxClassifier:
    def __init__(self, folder: Path, workers: ModelPools) -> None:
        self._encoder = InputEncoder.load(folder)
        self._graph = _Graph(folder)
        self._workers = workers

    def logits(self, query: str, passages: Sequence[str], *, urgent: bool = False) -> Vectors:
        pool = self._workers.questions if urgent else self._workers.indexing
        query = self._encoder.clip_query(query)

        def classify(passage: str) -> Vectors:
            return self._graph.run(self._encoder.encode_pair(query, passage)).ravel()

        # Longest first, so that no core is left with a long passage while the others idle.
        by_length = sorted(dict.fromkeys(passages), key=len, reverse=True)
        rows = dict(zip(by_length, pool.map(classify, by_length), strict=True))
        return np.array([rows[passage] for passage in passages])


class OnnxReranker(OnnxClassifier):
    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        return [row.item() for row in self.logits(query, passages, urgent=True)]
