"""A sample of rows that is the same in whatever order they come."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..recipe import Floats

_ODD = np.uint64(0x9E3779B97F4A7C15)


def shuffled(values: Floats, names: Sequence[str], most: int) -> NDArray[np.intp]:
    """The positions of up to `most` rows, in an order that looks random but follows from their values."""
    keys = np.zeros(len(values), dtype=np.uint64)
    for name, column in zip(names, values.T, strict=True):
        bits = np.where(np.isnan(column), np.nan, column + 0.0).view(np.uint64)
        bits += np.uint64(zlib.crc32(name.encode(errors="replace")))
        for _ in range(2):
            bits = (bits ^ (bits >> np.uint64(32))) * _ODD
        keys += bits
    # Even steps, so that copies of a row, which lie together, get their fair share.
    count = min(most, len(keys))
    return np.argsort(keys)[np.arange(count) * len(keys) // count]
