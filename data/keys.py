"""Keys made from content, under which computed results are shared."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import msgspec
import numpy as np

_PLAIN = {type(None), bool, int, float, str}
"""Those whose repr says all. An array's does not: NumPy leaves out the middle of a large one."""


def digest(*parts: Any) -> str:
    """A key that differs wherever the parts do, however deep. Raises for what it cannot see into."""
    hasher = hashlib.sha256()
    for chunk in _chunks(parts):
        content = chunk.encode(errors="surrogatepass") if isinstance(chunk, str) else chunk
        hasher.update(b"%d:" % len(content))
        hasher.update(content)
    return hasher.hexdigest()[:32]


def _chunks(part: Any) -> Iterator[Any]:
    if type(part) in _PLAIN or isinstance(part, np.generic | range):
        yield repr(part)
    elif isinstance(part, bytes):
        yield from ("bytes", part)
    elif isinstance(part, np.ndarray) and part.dtype != object:
        yield from (f"{part.dtype}{part.shape}", np.ascontiguousarray(part).reshape(-1).view(np.uint8))
    elif isinstance(part, list | tuple) and set(map(type, part)) <= _PLAIN:
        yield repr(tuple(part))
    elif isinstance(part, list | tuple):
        yield f"{len(part)} parts"
        for each in part:
            yield from _chunks(each)
    elif isinstance(part, Mapping):
        yield from _chunks(("mapping", *part.items()))
    elif "<" not in getattr(part, "__qualname__", "<"):  # A class or function; a closure hides its content.
        yield f"{part.__module__}.{part.__qualname__}"
    elif is_dataclass(part):
        yield from _chunks((type(part), *(getattr(part, each.name) for each in fields(part))))
    elif isinstance(part, msgspec.Struct):
        yield from _chunks((type(part), *msgspec.structs.astuple(part)))
    elif hasattr(part, "get_params"):
        yield from _chunks((type(part), part.get_params(deep=False)))
    else:
        raise TypeError(f"No key can be made from a {type(part).__name__}.")
