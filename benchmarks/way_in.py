"""From dropping a file on the first screen to its map and its grade, against `segment` alone.

Run `python -m benchmarks.way_in`. Each drop is a new table in a new browser profile, so nothing is cached;
the first also finds the server cold.
"""

import time
from collections.abc import Iterator
from functools import partial

import pandas as pd
from playwright.sync_api import Browser
from sklearn.datasets import make_blobs

from segments import segment

from .common import print_table, timed
from .load import cpu_seconds
from .serving import Server, chromium, serve

CASES = ((5000, 13, 1), (5000, 13, 1), (5000, 13, 8), (100_000, 20, 1))
"""Rows, columns and the spread of five groups. At 8 they overlap."""
HAS_MAP = "document.querySelector('.ex-root:not(.ex-waiting)')"
_HAS_GRADE = "document.querySelector('.cl-answer')?.innerText.includes('Checking') === false"


def blobs(rows: int, columns: int, spread: float, seed: int) -> pd.DataFrame:
    values = make_blobs(rows, columns, centers=5, cluster_std=spread, random_state=seed)[0]
    return pd.DataFrame(values.round(3)).add_prefix("measure ")


def drop(browser: Browser, server: Server, frame: pd.DataFrame, has_map: str = HAS_MAP) -> list[float]:
    """The seconds until the map shows, the server's CPU seconds by then, and the seconds until the grade."""
    content = frame.to_csv(index=False).encode()
    with browser.new_context(viewport={"width": 1366, "height": 768}, reduced_motion="reduce") as context:
        page = context.new_page()
        page.set_default_timeout(180_000)
        page.goto(server.url)
        page.wait_for_selector("[data-test-script-state=notRunning] .cl-player")
        page.wait_for_timeout(3000)  # To find the file.
        start, spent = time.perf_counter(), cpu_seconds(server)
        page.set_input_files("input[type=file]", {"name": "t.csv", "mimeType": "text/csv", "buffer": content})
        page.wait_for_function(has_map)
        mapped = [time.perf_counter() - start, cpu_seconds(server) - spent]
        page.wait_for_function(_HAS_GRADE)
        return [*mapped, time.perf_counter() - start]


def measure() -> Iterator[tuple[str, ...]]:
    segment(blobs(200, 3, 1, 0))
    with serve() as server, chromium() as browser:
        for seed, (rows, columns, spread) in enumerate(CASES):
            frame = blobs(rows, columns, spread, seed)
            seconds = timed(partial(segment, frame))[1], *drop(browser, server, frame)
            name = f"{rows:,} × {columns}, spread {spread}{'' if seed else ', cold'}"
            yield name, *(f"{each:.2f} s" for each in seconds)


if __name__ == "__main__":
    print_table(("", "`segment`", "The map", "The server's CPU by then", "The grade"), measure())
