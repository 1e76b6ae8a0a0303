"""What a map of places is drawn over: coasts and borders, and cities to find one's way by."""

import gzip
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from algorithms.common import Floats

from ..outputs.coasts import coasts_around

_MOST_CITIES = 600


@cache
def _cities() -> pd.DataFrame:
    """GeoNames', as deploy/cities.js packed them: the largest first."""
    packed = gzip.decompress(Path(__file__).with_name("cities.json.gz").read_bytes())
    return pd.DataFrame(msgspec.json.decode(packed)["cities"], columns=["name", "east", "north"])


def surroundings(longitudes: Floats, latitudes: Floats) -> dict[str, Any]:
    """The layers of `coasts_around`, and the largest cities among these places."""
    places = np.column_stack([longitudes, latitudes])
    places = places[~np.isnan(places).any(axis=1)]
    if not len(places):
        return {}
    cities, (low, high) = _cities(), np.quantile(places, [0.001, 0.999], axis=0)
    degrees = cities[["east", "north"]].to_numpy(copy=True)
    if high[0] > 180:  # Some tables count longitudes from 0 to 360.
        degrees[:, 0] %= 360
    margin = 0.1 + (high - low) / 50
    near = np.flatnonzero(((degrees > low - margin) & (degrees < high + margin)).all(axis=1))[:_MOST_CITIES]
    named = {"city names": cities["name"].iloc[near].tolist(), "city places": degrees[near].ravel()}
    return {**coasts_around(longitudes, latitudes), **(named if len(near) else {})}
