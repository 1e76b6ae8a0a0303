"""What the workbook, the report and the deck cost, each against a baseline in the same run.

Run `python -m benchmarks.outputs`, or add `workbooks`, `pictures` or `help` for one table.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits
from xlsxwriter import Workbook

from segments import segment

from .common import in_fresh_process, print_table, timed

_BASELINE_SHARE = 10
"""XlsxWriter's time is in proportion to the rows, so it writes one part in this many."""


def _wide() -> pd.DataFrame:
    return pd.DataFrame(make_blobs(200_000, 30, centers=5, random_state=0)[0].round(3)).add_prefix("m")


def _log() -> pd.DataFrame:
    random, n = np.random.default_rng(0), 1_000_000
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(365, size=n), unit="D")
    customers = pd.Series(random.integers(100_000, size=n)).map("C{:06}".format)
    return pd.DataFrame({"Customer": customers, "Date": days, "Amount": random.lognormal(3, 0.6, n).round(2)})


def _workbook(path: Path, by: str | None) -> tuple[float, float]:
    """The seconds of the workbook, with its grade at hand, and the longest wait for progress."""
    pa.set_cpu_count(1)
    with threadpool_limits(1):
        found = segment(path, by=by)
        found.judgement()
        reports = [time.process_time()]
        found.workbook(lambda *_: reports.append(time.process_time()))
    return time.process_time() - reports[0], float(np.diff(reports).max())


def _by_xlsxwriter(sheets: list[pd.DataFrame], path: Path) -> None:
    with Workbook(path, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        for frame in sheets:
            sheet = book.add_worksheet()
            for row, cells in enumerate(frame[: len(frame) // _BASELINE_SHARE].itertuples(index=False)):
                sheet.write_row(row, 0, cells)


def workbooks() -> Iterator[tuple[str, ...]]:
    """The baseline writes only the table's own columns, and not the ones that the segments add."""
    for what, make, by in (("200,000 × 30", _wide, None), ("A log of 1,000,000 lines", _log, "Customer")):
        with tempfile.TemporaryDirectory() as folder:
            (frame := make()).to_csv(path := Path(folder, "table.csv"), index=False)
            (seconds, wait), peak = in_fresh_process(_workbook, path, by)
            start = time.process_time()
            _by_xlsxwriter([frame], Path(folder, "plain.xlsx"))
            baseline = (time.process_time() - start) * _BASELINE_SHARE
        yield (
            what,
            f"{seconds:.1f} s",
            f"{baseline:.1f} s",
            f"{seconds / baseline:.2f}",
            f"{peak:.0f} MB",
            f"{wait:.1f} s",
        )


def _categories(n_rows: int, n_columns: int, n_levels: int, n_numbers: int) -> pd.DataFrame:
    """Four kinds of rows, each with its own favourite levels and means."""
    random = np.random.default_rng(0)
    kinds, columns = random.integers(4, size=n_rows), {}
    for column in range(n_columns):
        odds = random.dirichlet(np.full(n_levels, 0.5), 4).cumsum(axis=1)
        levels = (random.random((n_rows, 1)) > odds[kinds, :-1]).sum(axis=1)
        columns[f"choice {column}"] = [f"option {level}" for level in levels]
    for column in range(n_numbers):
        columns[f"amount {column}"] = random.normal(random.normal(0, 1.5, 4)[kinds]).round(2).tolist()
    return pd.DataFrame(columns)


def pictures() -> Iterator[tuple[str, ...]]:
    """Each output is made from a new result. The grade is timed apart, as the page has it by then."""
    warm = segment(_categories(200, 3, 3, 2))
    warm.report(), warm.slides()
    tables = {
        "2,000 rows × 20 categories of 50 levels": _categories(2000, 20, 50, 0),
        "7,000 rows × 16 categories of 3 levels and 3 numbers": _categories(7000, 16, 3, 3),
    }
    for what, frame in tables.items():
        for output in ("report", "slides"):
            found, first = timed(lambda frame=frame: segment(frame), time.process_time)  # type: ignore[misc]
            grade = timed(found.judgement, time.process_time)[1]
            seconds = timed(getattr(found, output), time.process_time)[1]
            ratios = f"{seconds / first:.1f}", f"{(grade + seconds) / first:.1f}"
            yield f"`{output}()`, {what}", f"{first:.2f} s", f"{seconds:.2f} s", *ratios


def the_help() -> Iterator[tuple[str, ...]]:
    """Each in a fresh process, by the clock, the least of three."""
    programs = (
        "from clusterlab.command import main; main(['segment', '--help'])",
        "import clusterlab.pipeline",
    )
    runs = (partial(subprocess.check_output, [sys.executable, "-c", each]) for each in programs)
    helping, importing = (min(timed(run)[1] for _ in range(3)) for run in runs)
    yield f"{helping:.2f} s", f"{importing:.2f} s", f"{helping / importing:.2f}"


if __name__ == "__main__":
    parts = sys.argv[1:] or ["workbooks", "pictures", "help"]
    pa.set_cpu_count(1)
    with threadpool_limits(1):
        if "workbooks" in parts:
            print_table(
                ("Workbook", "Ours", "XlsxWriter", "Ratio", "Peak", "Longest without progress"), workbooks()
            )
        if "pictures" in parts:
            print_table(("Output", "`segment`", "Output", "Ratio", "Ratio with the grade"), pictures())
    if "help" in parts:
        print_table(("`clusterlab segment --help`", "Importing everything", "Ratio"), the_help())
