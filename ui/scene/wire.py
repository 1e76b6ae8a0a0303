"""Packing a scene for the browser: JSON, with its arrays in one binary block. wire.js unpacks it."""

import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass, is_dataclass
from itertools import pairwise
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np

Value = TypeVar("Value", covariant=True)
_INTEGERS = [np.iinfo(kind) for kind in (np.uint8, np.int8, np.int16, np.uint16, np.int32)]
_NAMES = {np.dtype(name): name for name in ("float64", "float32", *(each.dtype.name for each in _INTEGERS))}
"""NumPy works a type's name out anew each time."""


@dataclass(frozen=True)
class Track(Generic[Value]):
    """One value for each frame; the last one holds after that. Arrays that `glide` move smoothly."""

    values: Sequence[Value]
    glides: bool = False


Varying: TypeAlias = Value | Track[Value]


def is_sent(value: object) -> bool:
    return value is not None and value is not False


def with_length(record: Any, **options: Any) -> bytes:
    text = json.dumps(record, separators=(",", ":"), allow_nan=False, **options).encode()
    return struct.pack("<I", len(text)) + text


def _narrow(array: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """Whole numbers in the smallest type that holds them."""
    if array.dtype.kind == "f":
        return array
    low, high = (int(array.min()), int(array.max())) if array.size else (0, 0)
    return array.astype(next(each.dtype for each in _INTEGERS if each.min <= low and high <= each.max))


def _change(before: Any, after: Any) -> Any:
    """`after`, or its difference from `before` where that is shorter."""
    if not isinstance(before, np.ndarray) or not isinstance(after, np.ndarray) or before.shape != after.shape:
        return after
    changed = (before != after).ravel().nonzero()[0]
    if not len(changed):
        return {"$same": True}
    # The browser patches a copy of `before`, whose type must therefore hold the new values.
    if (
        after.dtype.kind != "f"
        and 8 * len(changed) < after.size
        and _narrow(before).dtype == _narrow(after).dtype
    ):
        return {"$changed": changed, "to": after.ravel()[changed]}
    return after


def pack(scene: object) -> bytes:
    """An array that is used in several places is sent once."""
    block = bytearray()
    places: dict[int, tuple[object, object]] = {}

    def encode(value: Any) -> Any:
        if isinstance(value, Track):
            changes = [_change(before, after) for before, after in pairwise(value.values)]
            return {"$track": [value.values[0], *changes], "glides": value.glides}
        if is_dataclass(value):
            sent = {name: each for name, each in vars(value).items() if is_sent(each)}
            return {"type": type(value).__name__.lower(), **sent}
        if isinstance(value, np.generic):
            return value.item()
        if id(value) not in places:
            array = _narrow(value)
            block.extend(bytes(-len(block) % 8))
            # Holding the array keeps its id from being reused.
            places[id(value)] = value, {"$array": _NAMES[array.dtype], "at": len(block), "length": array.size}
            block.extend(array.tobytes())
        return places[id(value)][1]

    return with_length(scene, default=encode) + block


def with_cue(scene: tuple[str, bytes], name: str, **cue: Any) -> bytes:
    """A packed scene and its key, behind what the player needs to know of this showing."""
    usual = {"scene": scene[0], "run": scene[0], "start": 0, "follow": False, "large": False, "name": name}
    return with_length(usual | cue) + scene[1]


def header_of(packed: bytes) -> dict[str, Any]:
    """All of a packed scene but its arrays."""
    header: dict[str, Any] = json.loads(packed[4 : 4 + int.from_bytes(packed[:4], "little")])
    return header
