"""Running a computation for a visitor: cached, queued if heavy, with its progress on the page."""

import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from contextvars import ContextVar
from typing import Any, TypeVar

from streamlit.delta_generator import DeltaGenerator

from data.dataset import Dataset
from data.script import keywords
from data.sources import digest

from .cache import CACHE, holding
from .scene.fits import Fit

Value = TypeVar("Value")
Progress = Callable[[float, str], None]

LARGE_CELLS = 150_000
SLOW_DISTANCES = 1_000_000
"""Cells × clusters × starts, from which a fit takes long enough to queue."""
LARGE_LANE = threading.Semaphore(1)
"""For large data. Small data never queues behind it."""
SLOW_LANE = threading.Semaphore(2)
"""For methods that take seconds even on small data."""
QUIET_SECONDS = 0.3

status_slot: ContextVar[DeltaGenerator | None] = ContextVar("status_slot", default=None)
log = logging.getLogger("clusterlab")


def lane_for(cells: int, slow: bool = False) -> threading.Semaphore | None:
    return LARGE_LANE if cells >= LARGE_CELLS else SLOW_LANE if slow else None


def compute(
    key: str, doing: str, work: Callable[[Progress], Value], lane: threading.Semaphore | None = None
) -> Value:
    """Each report of progress is also where Streamlit can stop work that the visitor no longer wants."""
    slot, began = status_slot.get(), time.monotonic()
    next_report, shown = began + (0 if lane is LARGE_LANE else QUIET_SECONDS), False

    def progress(fraction: float, text: str) -> None:
        nonlocal next_report, shown
        if slot is not None and time.monotonic() >= next_report:
            next_report, shown = time.monotonic() + 0.2, True
            slot.progress(min(max(float(fraction), 0.0), 1.0), text)

    def waiting() -> None:
        progress(0, f"Waiting for other visitors' work to finish ({time.monotonic() - began:.0f} s)")

    def make() -> Value:
        with holding(lane, waiting) if lane else nullcontext():
            progress(0, doing)
            log.debug("Computing %s: %s", key, doing)
            return work(progress)

    try:
        return CACHE.get(key, make, waiting)
    finally:
        if slot is not None and shown:
            slot.empty()


def fit(
    dataset: Dataset, method: Callable[..., Value], *, slow: bool = False, **arguments: Any
) -> Fit[Value]:
    """Run an estimator or a function of `algorithms` on the dataset. Arguments must be plain literals."""
    X, name = dataset.prepared.X, method.__name__
    listed = keywords(arguments)
    estimator = isinstance(method, type)
    code = f"algorithms.{name}({listed}).fit(X)" if estimator else f"algorithms.{name}(X, {listed})"

    def work(progress: Progress) -> Value:
        result: Any = method(**arguments) if estimator else method(X, **arguments, progress=progress)
        return result.fit(X, progress=progress) if estimator else result

    effort = math.prod(arguments.get(name, 1) for name in ("n_clusters", "k_max", "n_init", "n_starts"))
    slow = slow or X.size * effort >= SLOW_DISTANCES
    key = digest(dataset.key, code)
    return Fit(key, code, compute(key, f"Running {name} on {len(X):,} rows", work, lane_for(X.size, slow)))
