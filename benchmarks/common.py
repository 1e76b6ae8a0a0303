"""What the benchmarks share: timing, peak memory, the reference battery and Markdown tables."""

import csv
import multiprocessing
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Result = TypeVar("Result")


def timed(work: Callable[[], Result], clock: Callable[[], float] = time.perf_counter) -> tuple[Result, float]:
    start = clock()
    return work(), clock() - start


def peak_megabytes(pid: int) -> float:
    """The most memory that a process has held. Linux only: elsewhere the peak would include the parent's."""
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def _with_peak(work: Callable[..., Result], *arguments: Any) -> tuple[Result, float]:
    return work(*arguments), peak_megabytes(os.getpid())


def in_fresh_process(work: Callable[..., Result], *arguments: Any) -> tuple[Result, float]:
    """Run a module-level function in a new interpreter; give its result and that process's peak MB."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *arguments).result()


@dataclass(frozen=True)
class BatterySet:
    name: str
    X: NDArray[np.float64]
    labels: NDArray[np.int64]
    """0 is noise: cluster those rows, leave them out of the score."""
    k: int
    accepted_k: frozenset[int]


def battery(data_folder: Path, name: str = "battery") -> Iterator[BatterySet]:
    folder = data_folder / name
    for entry in csv.DictReader((folder / "index.csv").read_text().splitlines()):
        rows = np.loadtxt(folder / f"{entry['name']}.csv", delimiter=",", skiprows=1)
        X = rows[:, :-1]
        if entry["standardise"] == "1":
            X = (X - X.mean(axis=0)) / X.std(axis=0)
        accepted = frozenset(map(int, entry["accepted_k"].split()))
        yield BatterySet(entry["name"], X, rows[:, -1].astype(np.int64), int(entry["k"]), accepted)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
