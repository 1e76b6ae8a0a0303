"""The explorer on 100,000 rows of 20 columns, against a display frame, plain Streamlit and `segment`.

Run `python -m benchmarks.explorer`. With `--first-map FOLDER` it times instead the way from a dropped file to
its first map, here and in another checkout. Painting is in software. Each median is given by the clock, and
as the CPU time of all the browser's and the server's processes, which other work on the machine changes less.
"""

import argparse
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser, Locator, Page
from sklearn.datasets import make_blobs

from algorithms.common import Floats
from segments import segment

from .common import print_table
from .serving import ROOT, chromium, serve

ROWS, COLUMNS = 100_000, 20
FRAME = np.full(2, 1000 / 60)
_STREAMLIT = sys.executable, "-m", "streamlit", "run"
_AT_REST = "[data-test-script-state=notRunning]"
_ANY_MAP = ".ex-root:not(.ex-waiting), .js-plotly-plot .scatterlayer .point"
# From the time of the input to the task after the next paint. The explorer has asked for its frame first.
_TIME_MOVES = """() => {
    window.moves = [];
    addEventListener("pointermove", ({ timeStamp, buttons }) => buttons && requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => moves.push(performance.now() - timeStamp);
        port2.postMessage(0);
    }));
}"""
_TIME_RELEASE = """(isDone) => {
    window.answered = new Promise((done) => addEventListener("pointerup", ({ timeStamp }) => {
        const look = () => (eval(isDone) ? done(performance.now() - timeStamp) : requestAnimationFrame(look));
        requestAnimationFrame(look);
    }, { once: true, capture: true }));
}"""


def _clocks() -> Floats:
    """Milliseconds by the clock, and of CPU. Node is Playwright's, and no part of what is measured."""
    cpu = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            cpu += 0 if process.exe().endswith("node") else sum(process.cpu_times()[:2])
    return 1000 * np.array([time.perf_counter(), cpu])


def _release(page: Page) -> Floats:
    """Let go, and wait for what `_TIME_RELEASE` was told to look for."""
    start = _clocks()
    page.mouse.up()
    return np.array([page.evaluate("answered"), (_clocks() - start)[1]])


def _compared(what: str, ours: Floats, other: Floats) -> Iterator[tuple[str, ...]]:
    for clock, one, another in zip(("clock", "CPU"), ours, other, strict=True):
        yield f"{what} ({clock})", f"{one:,.0f} ms", f"{another:,.0f} ms", f"{one / another:.3g}×"


def _table(rows: int, seed: int) -> pd.DataFrame:
    values = make_blobs(rows, COLUMNS, centers=5, cluster_std=3, random_state=seed)[0]
    return pd.DataFrame(values.round(3)).add_prefix("measure ")


def _new_page(browser: Browser) -> Page:
    page = browser.new_context(viewport={"width": 1366, "height": 768}, reduced_motion="reduce").new_page()
    page.set_default_timeout(300_000)
    return page


def _drop(page: Page, url: str, frame: pd.DataFrame) -> Floats:
    """The times until the first map."""
    content = frame.to_csv(index=False).encode()
    page.goto(url)
    page.wait_for_selector(f"{_AT_REST} input[type=file]", state="attached")
    page.wait_for_timeout(3000)  # To find the file.
    start = _clocks()
    page.set_input_files("input[type=file]", {"name": "t.csv", "mimeType": "text/csv", "buffer": content})
    page.wait_for_selector(_ANY_MAP, state="attached")
    return _clocks() - start


def _rest(page: Page) -> None:
    for _ in range(2):
        page.wait_for_timeout(700)
        page.wait_for_selector(_AT_REST)


def _drag(page: Page, on: Locator, path: Sequence[Sequence[float]]) -> None:
    """Along shares of the element's box, and without letting go."""
    box = on.bounding_box()
    assert box
    for at, (x, y) in enumerate(path):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        page.wait_for_timeout(30)
        if not at:
            page.mouse.down()


def _ours(browser: Browser, frame: pd.DataFrame) -> tuple[Floats, Floats, Floats]:
    """The times for a move of the lasso, for one of a range, and from letting go to the words."""
    with serve() as server:
        page, sent = _new_page(browser), list[object]()
        page.on("websocket", lambda socket: socket.on("framesent", lambda message: sent.append(message)))
        _drop(page, server.url, frame)
        page.evaluate(_TIME_MOVES)

        def stroke(on: Locator, path: Sequence[Sequence[float]]) -> tuple[Floats, Floats]:
            _rest(page)
            before = len(sent)
            page.evaluate(_TIME_RELEASE, "document.querySelector('.ex-traits')")
            start = _clocks()
            _drag(page, on, path)
            cpu = (_clocks() - start)[1]
            assert len(sent) == before, "A move sent a message to the server."
            words, moves = _release(page), page.evaluate("moves.splice(0)")
            page.get_by_role("button", name="Remove").click()
            return np.array([np.median(moves), cpu / len(moves)]), words

        turns = np.linspace(0, 2 * np.pi, 40)
        circles = [0.5 + np.column_stack([np.cos(turns), np.sin(turns)]) * r for r in (0.36, 0.4, 0.44)]
        lassos = [stroke(page.locator(".ex-map"), circle.tolist()) for circle in circles]
        lines = [[(x, 0.5) for x in np.linspace(start, 0.85, 40)] for start in (0.1, 0.2)]
        ranges = [stroke(page.locator(".ex-chart canvas").first, line) for line in lines]
        page.context.close()
    lasso, slide = (np.median([move for move, _ in strokes], axis=0) for strokes in (lassos, ranges))
    return lasso, slide, np.median([words for _, words in lassos + ranges], axis=0)


def _baseline(browser: Browser, frame: pd.DataFrame) -> Floats:
    """The times from letting go of a box until the last histogram shows it. It shows nothing sooner."""
    title = "[...document.querySelectorAll('.gtitle')].at(-1).textContent"
    with TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "t.csv"), index=False)
        command = *_STREAMLIT, str(ROOT / "benchmarks" / "plain_explorer.py")
        with serve(command, environment={"TABLE": str(path)}) as server:
            page, times = _new_page(browser), []
            page.goto(server.url)
            page.wait_for_function(f"document.querySelectorAll('.gtitle').length === {COLUMNS}")
            for start in (0.4, 0.3, 0.2):
                _rest(page)
                page.evaluate(_TIME_RELEASE, f"{title} !== {page.evaluate(title)!r}")
                _drag(page, page.locator(".nsewdrag").first, [(start, start), (0.6, 0.6), (0.7, 0.7)])
                times.append(_release(page))
            page.context.close()
    return np.asarray(np.median(times, axis=0))


def measure() -> Iterator[tuple[str, ...]]:
    frame = _table(ROWS, 0)
    segment(frame[:200])
    start = np.array([time.perf_counter(), time.process_time()])
    segment(frame)
    alone = 1000 * (np.array([time.perf_counter(), time.process_time()]) - start)
    with chromium("--enable-unsafe-swiftshader") as browser:  # Plotly needs WebGL.
        baseline = _baseline(browser, frame)
    with chromium() as browser:
        lasso, slide, words = _ours(browser, frame)
    for what, ours, other in (
        ("A move of the lasso, against a 60 Hz frame", lasso, FRAME),
        ("A move of a range, against a 60 Hz frame", slide, FRAME),
        ("The slower of those, against Streamlit and Plotly", np.maximum(lasso, slide), baseline),
        ("From letting go to the words, against `segment`", words, alone),
    ):
        yield from _compared(what, ours, other)


def first_maps(other: Path) -> Iterator[tuple[str, ...]]:
    """Each drop is a new table in a new browser profile. The first warms the server, and is not counted."""
    sizes, medians = (500, 5000, 5000, 5000, ROWS), []
    for folder in (ROOT, other):
        command = *_STREAMLIT, str(folder / "app.py")
        with serve(command, folder=folder, environment={"PYTHONPATH": ""}) as server, chromium() as browser:
            times = []
            for seed, rows in enumerate(sizes):
                times.append(_drop(page := _new_page(browser), server.url, _table(rows, seed)))
                _rest(page)
                page.context.close()
        medians.append((np.median(times[1:-1], axis=0), times[-1]))
    for rows, ours, theirs in zip(sizes[-2:], *medians, strict=True):
        yield from _compared(f"The first map of {rows:,} rows", ours, theirs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-map", type=Path, metavar="FOLDER")
    folder = parser.parse_args().first_map
    print_table(("", "Ours", "Other", "Ratio"), first_maps(folder.resolve()) if folder else measure())
