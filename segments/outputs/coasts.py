"""Land, lakes and borders to draw places on. They are Natural Earth's, as deploy/coasts.js packed them."""

import gzip
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

_CORNERS_ACROSS = 1000
"""Around the rows, a corner is kept if it is about this small a part of their extent, or more."""
_COARSE = -3
"""Elsewhere, if its triangle has at least 2 to this power square degrees."""


@cache
def _layers() -> dict[str, NDArray[np.float32]]:
    """For each corner its longitude, latitude, weight and line."""
    packed = gzip.decompress(Path(__file__).with_name("coasts.json.gz").read_bytes())
    stored, layers = msgspec.json.decode(packed), {}
    for name, lines in stored["layers"].items():
        triples = [np.reshape(line, (-1, 3)) for line in lines]
        degrees = (
            np.concatenate([line[:, :2].cumsum(axis=0) for line in triples]) / stored["steps_per_degree"]
        )
        weights = np.concatenate([line[:, 2] for line in triples])
        numbers = np.repeat(np.arange(len(lines)), [len(line) for line in triples])
        layers[name] = np.column_stack([degrees, weights, numbers]).astype(np.float32)
    return layers


def coasts_around(longitudes: NDArray[Any], latitudes: NDArray[Any]) -> dict[str, NDArray[np.float32]]:
    """The world, in detail near these places. Each layer is pairs of degrees, with NaNs before each line."""
    places = np.column_stack([longitudes, latitudes])
    places = places[~np.isnan(places).any(axis=1)]
    if not len(places):
        return {}
    low, high = np.quantile(places, [0.01, 0.99], axis=0)
    extent = max(float((high - low).max()), 2)
    finest = min(2 * np.log2(extent / _CORNERS_ACROSS), _COARSE)
    drawn = {}
    for name, corners in _layers().items():
        is_near = ((corners[:, :2] > low - extent) & (corners[:, :2] < high + extent)).all(axis=1)
        kept = corners[corners[:, 2] >= np.where(is_near, finest, _COARSE)]
        if name in ("land", "lakes"):  # Of a small, far island only the ends of its outline are left.
            lines = kept[:, 3].astype(np.intp)
            kept = kept[np.bincount(lines)[lines] > 3]
        starts = np.flatnonzero(np.diff(kept[:, 3], prepend=-1))
        drawn[name] = np.insert(kept[:, :2], starts, np.nan, axis=0).ravel()
    return drawn
