"""Reading, preparing and exporting large tables, and refusing those past the limits.

python -m benchmarks.tables [DATA_FOLDER]
"""

import gzip
import io
import os
import resource
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from data import MAX_BYTES, MAX_ROWS, labelled_csv, labelled_xlsx, prepare, read_table, table_from_frame

from .common import in_fresh_process, print_table, timed

SIZES = (100_000, 1_000_000)
SHARED = "xl/sharedStrings.xml"
SHEET = "xl/worksheets/sheet1.xml"


def cpu_time() -> float:
    """With that of the process that reads a workbook."""
    return sum(os.times()[:4])


def seconds(work: Callable[[], Any]) -> tuple[Any, float]:
    return timed(work, cpu_time)


def points(n_rows: int, n_columns: int = 2, decimals: int = 5) -> pd.DataFrame:
    values = np.random.default_rng(0).uniform(0, 9, (n_rows, n_columns)).round(decimals)
    return pd.DataFrame(values).add_prefix("v")


def csv(frame: pd.DataFrame, **options: Any) -> bytes:
    return frame.to_csv(index=False, **options).encode()


def xlsx(frame: pd.DataFrame) -> bytes:
    table = table_from_frame(frame, "points")
    return labelled_xlsx(table, prepare(table), np.zeros(len(frame), dtype=int))


def messy(n_rows: int) -> bytes:
    frame = points(n_rows, decimals=2) * [1000.1, 1]
    amounts = [f"{value:_.2f} €".replace(".", ",").replace("_", ".") for value in frame["v0"]]
    frame = frame.assign(v0=amounts, code=[f"{row:07}" for row in range(n_rows)], shop='Café "Nord"')
    frame.loc[::100, "v1"] = np.nan
    return frame.to_csv(index=False, sep=";", decimal=",", na_rep="n/a").encode("cp1252")


FORMS: dict[str, Callable[[int], bytes]] = {
    "CSV, 2 columns": lambda n: csv(points(n)),
    "CSV, 10 columns": lambda n: csv(points(n, 10, decimals=2)),
    "CSV with quotes, codes and 1.234,50 €, 4 columns": messy,
    "xlsx, 3 columns": lambda n: xlsx(points(n)),
    "Parquet, 2 columns": lambda n: points(n).to_parquet(),
    "JSON records, 2 columns": lambda n: points(n).to_json(orient="records").encode(),
}


def whole_job(path: Path) -> list[float]:
    content = path.read_bytes()
    table, reading = seconds(lambda: read_table(content, path.name))
    prepared, preparing = seconds(lambda: prepare(table))
    arguments = table, prepared, np.arange(len(prepared.X)) % 5
    return [reading, preparing, seconds(lambda: labelled_csv(*arguments))[1]]


def growth(path: Path) -> Iterable[list[object]]:
    for form, make in FORMS.items():
        totals = []
        for size in SIZES:
            megabytes = path.write_bytes(make(size)) / 1e6
            times, peak = in_fresh_process(whole_job, path)
            totals.append(sum(times))
            ratio = f"{totals[-1] / totals[0]:.1f}" if len(totals) > 1 else ""
            yield [
                form,
                f"{size:,}",
                f"{megabytes:.0f}",
                *(f"{each:.2f}" for each in times),
                ratio,
                f"{peak:.0f}",
            ]


def against_pandas() -> Iterable[list[object]]:
    frame = points(SIZES[0])
    text, book = csv(frame), xlsx(frame)
    table = read_table(text, "points.csv")
    arguments = table, prepare(table), np.zeros(len(frame), dtype=int)
    labelled = frame.assign(cluster=0)
    jobs: dict[str, tuple[Callable[[], Any], Callable[[], Any]]] = {
        "Read CSV": (lambda: read_table(text, "a"), lambda: pd.read_csv(io.BytesIO(text))),
        "Read xlsx": (
            lambda: read_table(book, "a"),
            lambda: pd.read_excel(io.BytesIO(book), engine="calamine"),
        ),
        "Write CSV": (lambda: labelled_csv(*arguments), lambda: csv(labelled)),
        "Write xlsx": (
            lambda: labelled_xlsx(*arguments),
            lambda: labelled.to_excel(io.BytesIO(), index=False, engine="xlsxwriter"),
        ),
    }
    for job, pair in jobs.items():
        ours, theirs = (seconds(work)[1] for work in pair)
        yield [job, f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.2f}"]


def sheet_of(cells: str, n_rows: int, shared: str = "") -> bytes:
    """A workbook whose rows all hold these cells."""
    file = io.BytesIO()
    with (
        ZipFile(io.BytesIO(xlsx(points(1)))) as model,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for name in set(model.namelist()) - {SHEET, SHARED}:
            book.writestr(name, model.read(name))
        book.writestr(SHARED, f"<sst><si><t>{shared}</t></si></sst>")
        with book.open(SHEET, "w") as sheet:
            sheet.write(b"<worksheet><sheetData>")
            for start in range(0, n_rows, 1000):
                sheet.write(f"<row>{cells}</row>".encode() * min(1000, n_rows - start))
            sheet.write(b"</sheetData></worksheet>")
    return file.getvalue()


def parquet(columns: dict[str, Any], **options: Any) -> bytes:
    pq.write_table(pa.table(columns), file := io.BytesIO(), compression="zstd", **options)
    return file.getvalue()


def repeated(text: str, n_rows: int) -> Any:
    return pa.chunked_array([pa.array([text] * 100, pa.large_string())] * (n_rows // 100))


ONE = "<c><v>1</v></c>"
PAST_LIMITS: dict[str, Callable[[], bytes]] = {
    "CSV, one byte over 50 MB": lambda: b"1" * (MAX_BYTES + 1),
    "CSV, 13,000,000 rows": lambda: b"1,2\n" * 13_000_000,
    "CSV with quotes, 1,000,001 rows": lambda: b'"1","2"\n' * (MAX_ROWS + 1),
    "CSV, one line of 25,000,000 columns": lambda: b"1," * 25_000_000,
    "CSV with quotes, 25,000,000 cells": lambda: (b'"1"' + b",1" * 99 + b"\n") * 250_000,
    "Spaces, 25,000,000 cells": lambda: (b"1 " * 99 + b"1\n") * 250_000,
    "JSON, 6,000,000 records": lambda: b"[" + b'{"x":1},' * 6_000_000 + b"{}]",
    "JSON, 2,400,000 records": lambda: b"[" + b'{"x":1,"y":2,"z":3},' * 2_400_000 + b"{}]",
    "JSON, a record of 4,000,000 keys": lambda: (
        b"[{" + b",".join(b'"%d":1' % n for n in range(4_000_000)) + b"}]"
    ),
    "JSON, 25,000,000 cells": lambda: b"[" + (b"[" + b"1," * 99 + b"1],") * 250_000 + b"[]]",
    "xlsx, 1,000,001 rows": lambda: sheet_of(ONE * 2, MAX_ROWS + 1),
    "xlsx, 1,001 columns": lambda: sheet_of(ONE * 1001, 5000),
    "xlsx, 10,000,100 cells": lambda: sheet_of(ONE * 100, 100_001),
    "xlsx, 1 GB of markup": lambda: sheet_of(ONE + " " * 1000, MAX_ROWS),
    "xlsx, 30 GB of repeated text": lambda: sheet_of('<c t="s"><v>0</v></c>', MAX_ROWS, "a" * 30_000),
    "xlsx, a cell at XFD1048576": lambda: sheet_of(f'{ONE}<c r="XFD1048576"><v>1</v></c>', 1),
    "gzip of 2 GB": lambda: gzip.compress(b"1,2\n" * 2**18) * 2000,
    "Parquet, 50,000,000 rows": lambda: parquet({"x": np.zeros(50_000_000, np.int8)}),
    "Parquet, 20,000,000 cells": lambda: parquet({f"v{n}": np.zeros(200_000) for n in range(100)}),
    "Parquet, 3 GB of repeated text": lambda: parquet({"x": repeated("a" * 30_000, 100_000)}),
}


def refusal(path: Path) -> tuple[str, float, float]:
    content, start, message = path.read_bytes(), cpu_time(), "NOT REFUSED"
    try:
        read_table(content, path.name)
    except ValueError as error:
        message = str(error).partition(", which")[0].partition(". ")[0]
    return message, cpu_time() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000


def refusals(path: Path) -> Iterable[list[object]]:
    for case, make in PAST_LIMITS.items():
        megabytes = path.write_bytes(make()) / 1e6
        (message, took, child_peak), peak = in_fresh_process(refusal, path)
        yield [case, f"{megabytes:.2f}", f"{took:.2f}", f"{max(peak, child_peak):.0f}", message]


def penguins(folder: Path) -> Iterable[list[object]]:
    # Imported here to keep it out of the measured processes.
    from sklearn.cluster import KMeans
    from sklearn.metrics import adjusted_rand_score

    table = read_table((folder / "tables" / "penguins.csv").read_bytes(), "penguins.csv")
    prepared = prepare(table)
    fit = KMeans(3, n_init=30, random_state=0).fit(prepared.X)
    sizes = ", ".join(map(str, sorted(np.bincount(fit.labels_), reverse=True)))
    exported = len(pd.read_csv(io.BytesIO(labelled_csv(table, prepared, fit.labels_))))
    score = adjusted_rand_score(prepared.truth, fit.labels_)
    yield [len(prepared.X), f"{fit.inertia_:.2f}", sizes, f"{score:.3f}", exported]


def main() -> None:
    if len(sys.argv) > 1:
        print_table(["Penguins used", "SSE", "Sizes", "ARI", "Rows exported"], penguins(Path(sys.argv[1])))
    print_table(["100,000 rows", "Cluster Lab, s", "pandas, s", "Ratio"], against_pandas())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        steps = ["Read, s", "Prepare, s", "To CSV, s"]
        print_table(["File", "Rows", "MB", *steps, "Time × for 10× rows", "Peak MB"], growth(path))
        print_table(["File", "MB", "Refused in, s", "Peak MB", "Message"], refusals(path))


if __name__ == "__main__":
    main()
