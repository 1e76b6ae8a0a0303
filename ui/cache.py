"""One bounded store for everything computed, shared by all visitors.

Keys are digests of the full input, so a visitor can only reach a result whose data they already hold.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

Value = TypeVar("Value")


def size_of(value: Any, seen: set[int] | None = None) -> int:
    """Roughly the bytes that a result holds."""
    seen = set() if seen is None else seen
    if id(value) in seen or callable(value):
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage().sum())
    if isinstance(value, bytes | str):
        return len(value)
    parts = value if isinstance(value, list | tuple | Mapping) else getattr(value, "__dict__", ())
    return 64 + sum(size_of(part, seen) for part in (parts.values() if isinstance(parts, Mapping) else parts))


@contextmanager
def holding(lock: threading.Semaphore, while_waiting: Callable[[], None]) -> Iterator[None]:
    while not lock.acquire(timeout=0.25):
        while_waiting()
    try:
        yield
    finally:
        lock.release()


@dataclass
class _Entry:
    value: Any
    size: int
    used: float


class Cache:
    """Drops the least recently used results past a size, a count or an age."""

    def __init__(self, max_bytes: int, max_entries: int, max_seconds: float) -> None:
        self._limits = max_bytes, max_entries, max_seconds
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._making: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._guard = threading.Lock()

    def get(
        self, key: str, make: Callable[[], Value], while_waiting: Callable[[], None] = lambda: None
    ) -> Value:
        """The stored value, made now if need be. Of many who ask at once, one makes it and the rest wait."""
        with self._guard:
            entry = self._touch(key)
            turn = self._making.setdefault(key, threading.Semaphore())
        if entry is None:
            with holding(turn, while_waiting):
                with self._guard:
                    entry = self._touch(key)
                if entry is None:
                    value = make()
                    entry = _Entry(value, size_of(value), time.monotonic())
                    with self._guard:
                        self._entries[key] = entry
                        self._trim()
        found: Value = entry.value
        return found

    def _touch(self, key: str) -> _Entry | None:
        entry = self._entries.get(key)
        if entry:
            entry.used = time.monotonic()
            self._entries.move_to_end(key)
        return entry

    def _trim(self) -> None:
        max_bytes, max_entries, max_seconds = self._limits
        total = sum(entry.size for entry in self._entries.values())
        # The newest stays even if it is too large alone, or its page would compute it on every click.
        while len(self._entries) > 1:
            oldest = next(iter(self._entries.values()))
            fresh = time.monotonic() - oldest.used <= max_seconds
            if fresh and total <= max_bytes and len(self._entries) <= max_entries:
                break
            total -= self._entries.popitem(last=False)[1].size


CACHE = Cache(max_bytes=256_000_000, max_entries=400, max_seconds=1800)
