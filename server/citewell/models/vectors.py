from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from citewell.models.base import Vectors


def unit_rows(batches: Sequence[ArrayLike]) -> Vectors:
    """Stacks batches of vectors and scales each to length 1. A zero vector stays zero."""
    if not batches:
        return np.empty((0, 0), np.float32)
    rows = np.vstack(batches, dtype=np.float32)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    rows /= np.maximum(lengths, 1e-12)
    return rows
