"""From dropping a file on the first screen to its answer, against `segment` alone.

Run `python -m benchmarks.way_in`. Times are wall-clock seconds. Each drop is a new table in a new browser
profile, so nothing is cached; the first also finds the server cold. A file that is chosen comes three seconds
after a click on the box, and one that is dropped comes with no warning.
"""

import time
from collections.abc import Iterator
from functools import partial
from itertools import product

import pandas as pd
from playwright.sync_api import Browser
from sklearn.datasets import make_blobs

from segments import segment

from .common import print_table, timed
from .serving import chromium, serve

ROWS, COLUMNS = 5000, 13
_IS_ANSWERED = """document.querySelector(".cl-card")
    && !document.querySelector(".cl-answer").innerText.includes("Checking")"""
_WATCH_PROGRESS = """new MutationObserver(() => {
    window.sawProgress ||= Boolean(document.querySelector("[role=progressbar]"));
}).observe(document.body, { childList: true, subtree: true })"""


def _drop(browser: Browser, url: str, content: bytes, browsing: bool) -> tuple[float, float, bool]:
    """The seconds until the names and the grade show, until the map does too, and whether progress did."""
    with browser.new_context(viewport={"width": 1366, "height": 768}, reduced_motion="reduce") as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(url)
        page.wait_for_selector("[data-test-script-state=notRunning] .cl-player")
        if browsing:
            with page.expect_file_chooser():
                page.get_by_test_id("stFileUploaderDropzone").click()
        page.wait_for_timeout(3000)  # To find the file.
        page.evaluate(_WATCH_PROGRESS)
        start = time.perf_counter()
        page.set_input_files("input[type=file]", {"name": "t.csv", "mimeType": "text/csv", "buffer": content})
        page.wait_for_function(_IS_ANSWERED)
        named = time.perf_counter() - start
        page.wait_for_function("document.querySelector('.js-plotly-plot .xtick')")
        return named, time.perf_counter() - start, page.evaluate("window.sawProgress")


def measure() -> Iterator[tuple[str, ...]]:
    segment(pd.DataFrame(make_blobs(200, 3, random_state=0)[0]))
    with serve() as server, chromium() as browser:
        for seed, (spread, browsing) in enumerate([(1, False), *product((1, 8), (False, True))]):
            rows = make_blobs(ROWS, COLUMNS, centers=5, cluster_std=spread, random_state=seed)[0]
            frame = pd.DataFrame(rows.round(3)).add_prefix("measure ")
            alone = timed(partial(segment, frame))[1]
            content = frame.to_csv(index=False).encode()
            named, mapped, progress = _drop(browser, server.url, content, browsing)
            seconds = (f"{each:.2f} s" for each in (alone, 1.5 * alone + 1, named, mapped))
            yield (
                f"Spread {spread}, {'chosen' if browsing else 'dropped'}" + ", cold" * (not seed),
                *seconds,
                "yes" if progress else "no",
            )


if __name__ == "__main__":
    print_table(
        ("5,000 × 13", "`segment`", "Target", "Names and grade", "With the map", "Progress"), measure()
    )
