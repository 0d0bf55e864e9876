"""Vectors as a chunk's row stores them, on either backend."""

from collections.abc import Sequence

import numpy as np

from citewell.errors import ModelUnavailableError
from citewell.models.base import Vectors
from citewell.models.vectors import unit_rows


def pack_vector(vector: Vectors) -> bytes:
    return vector.astype("<f2").tobytes()


def shortened(vectors: Vectors, dimensions: int) -> Vectors:
    """Keeps the leading dimensions and normalises again, as vendors do. Zero keeps all."""
    if dimensions > vectors.shape[1]:
        raise ModelUnavailableError(
            f"{dimensions} dimensions are set, and the model has only {vectors.shape[1]}."
        )
    return unit_rows(list(vectors[:, :dimensions])) if dimensions else vectors


def unpack_vectors(packed: Sequence[bytes]) -> Vectors:
    return np.frombuffer(b"".join(packed), dtype="<f2").reshape(len(packed), -1).astype(np.float32)
