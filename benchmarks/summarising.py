"""One row for each customer, against a plain pandas `groupby` of the same measures.

Run `python -m benchmarks.summarising`. Times are CPU seconds, the least of five.
"""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from data import one_row_each

from .common import print_table, timed

LINES, CUSTOMERS = 1_000_000, 100_000


def by_pandas(log: pd.DataFrame) -> pd.DataFrame:
    """What an analyst would write. It counts lines for orders and knows no refunds, which is less work."""
    dates = pd.to_datetime(log["Date"])
    groups = log.assign(Date=dates).groupby("Customer")
    summary = groups.agg(
        last=("Date", "max"),
        first=("Date", "min"),
        frequency=("Amount", "size"),
        total=("Amount", "sum"),
        mean=("Amount", "mean"),
    )
    return summary.assign(
        recency=(dates.max() - summary["last"]).dt.days, tenure=(dates.max() - summary["first"]).dt.days
    )


def measure() -> Iterator[tuple[str, str, str, str]]:
    random = np.random.default_rng(0)
    customers = pd.Series(random.permutation(LINES) % CUSTOMERS)
    moments = pd.Series(
        pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(60_000_000, size=LINES), "s")
    )
    days, amounts = moments.dt.floor("D"), random.lognormal(3, 1, LINES).round(2)
    for what, ids, dates in (
        ("Numbers for IDs, typed dates", customers, days),
        ("Numbers for IDs, dates as text", customers, days.astype(str)),
        ("IDs and dates as text", "C" + customers.astype(str), days.astype(str)),
        ("IDs, dates and times as text", "C" + customers.astype(str), moments.astype(str)),
    ):
        log = pd.DataFrame({"Customer": ids, "Date": dates, "Amount": amounts})
        assert np.allclose(one_row_each(log, "Customer").frame["Total Amount"], by_pandas(log)["total"])
        ours, theirs = (
            min(timed(work, time.process_time)[1] for _ in range(5))
            for work in (partial(one_row_each, log, "Customer"), partial(by_pandas, log))
        )
        yield what, f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}"


if __name__ == "__main__":
    pa.set_cpu_count(1)
    print_table(("1,000,000 lines, 100,000 customers", "Ours", "pandas", "Ratio"), measure())
