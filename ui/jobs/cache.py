"""One bounded store for everything computed, shared by all visitors.

Keys are digests of the full input, so a visitor can only reach a result whose data they already hold.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from cachetools import TTLCache

Cache = TTLCache[str, tuple[Any, int]]
"""Each value with its size."""
KEPT_SECONDS = 1800
_SMALL = (int, float, type(None))


def size_of(value: Any, seen: set[int] | None = None) -> int:
    """Roughly the bytes that a result holds."""
    if isinstance(value, _SMALL):
        return 32
    seen = set() if seen is None else seen
    if id(value) in seen or callable(value):
        return 0
    seen.add(id(value))
    if isinstance(value, (np.ndarray, pa.Table)):
        return int(value.nbytes)
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage().sum())
    if isinstance(value, bytes | str):
        return len(value)
    parts = value if isinstance(value, list | tuple | Mapping) else getattr(value, "__dict__", ())
    return 64 + sum(size_of(part, seen) for part in (parts.values() if isinstance(parts, Mapping) else parts))


def new_cache(most_bytes: int) -> Cache:
    # A huge result counts as a third of the room, or its page would compute it again on every click.
    return TTLCache(most_bytes, KEPT_SECONDS, getsizeof=lambda entry: min(entry[1], most_bytes // 3))
