"""The app against a plain Streamlit page, as ratios in one run: `python -m benchmarks.speed`."""

import io
import sys
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import plotly
from playwright.sync_api import Browser, Page

from lab.catalog import PAGED
from lab.links import from_record, to_link
from lab.settings import PAGES

from . import kmeans
from .common import peak_megabytes, print_table
from .serving import ROOT, Server, chromium, serve

REPEATS = 13
FRAME = 1000 / 60
PLAYER_STATE = "document.querySelector('.cl-player')?.dataset.position"
SCENE_STATE = "document.querySelector('.cl-player')?.dataset.scene"
PLAIN_STATE = "document.querySelector('.js-plotly-plot .gtitle')?.textContent"

# A message posted from an animation frame arrives once that frame has been painted.
HELPERS = """
window.painted = () => new Promise((done) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => done(performance.now());
    channel.port2.postMessage(0);
});
window.changed = async (state, before) => {
    do await new Promise(requestAnimationFrame); while (state() === before || state() === undefined);
    return painted();
};
"""
_SCRUB = """async () => {
    const slider = document.querySelector('.cl-scrub'), times = [];
    for (let turn = 0; turn < 120; turn++) {
        await new Promise(requestAnimationFrame);
        const began = performance.now();
        slider.value = slider.max > 300 ? 40 + 2 * turn : turn % (Number(slider.max) + 1);
        slider.dispatchEvent(new Event('input'));
        times.push(await painted() - began);
    }
    return times;
}"""
_PLOTLY_HEATMAP = """async () => {
    const times = [], place = document.body.appendChild(document.createElement('div'));
    for (let i = 0; i < 30; i++) {
        const row = (_, y) => Array.from({length: 150}, (_, x) => Math.sin((x + y) / (9 + i)));
        const heatmap = {type: 'heatmap', z: Array.from({length: 120}, row), zsmooth: 'fast'};
        await new Promise(requestAnimationFrame);
        const began = performance.now();
        await Plotly.react(place, [{...heatmap, showscale: false}], {width: 640, height: 520});
        times.push(await painted() - began);
    }
    return times;
}"""


def link(server: Server, page: str, size: int, **settings: Any) -> str:
    record = {"page": page, "source": {"kind": "example", "size": size}, "settings": settings}
    return str(to_link(from_record(record), server.url))


def settle(page: Page, state: str) -> None:
    page.wait_for_function(f"() => {state} !== undefined")
    page.wait_for_timeout(700)
    page.wait_for_selector("[data-test-script-state=notRunning]")


def key_to_paint(page: Page, state: str, keys: list[str]) -> float:
    """Median milliseconds from a real key press until the changed picture is painted."""
    times = []
    for turn, key in enumerate(keys):
        page.evaluate(f"""() => {{
            const before = {state};
            window.lap = new Promise((done) => addEventListener('keydown', async (event) =>
                done(await changed(() => {state}, before) - event.timeStamp), {{once: true, capture: true}}));
        }}""")
        page.keyboard.press(key)
        times.append(page.evaluate("window.lap"))
        # Long enough for a glide to end, and uneven, so that presses fall at every phase of a frame.
        page.wait_for_timeout(520 + 7 * turn % 17)
    return float(median(times[1:]))


def plain_step(page: Page, plain: Server, size: int, k: int) -> float:
    page.goto(f"{plain.url}/?size={size}&k={k}")
    settle(page, PLAIN_STATE)
    page.get_by_role("slider").focus()
    return key_to_paint(page, PLAIN_STATE, ["ArrowRight"] * REPEATS)


def player_step(page: Page, address: str) -> float:
    sent: list[Any] = []
    page.once("websocket", lambda socket: socket.on("framesent", lambda message: sent.append(message)))
    page.goto(address)
    settle(page, PLAYER_STATE)
    before = len(sent)
    time = key_to_paint(page, PLAYER_STATE, (["ArrowRight"] * 5 + ["ArrowLeft"] * 5) * 3)
    if len(sent) > before:
        raise RuntimeError("Stepping sent a message to the server.")
    return time


def frame_cost(page: Page, address: str) -> float:
    """Milliseconds of script and paint that nine in ten of a run's steps stay within."""
    page.goto(address)
    settle(page, PLAYER_STATE)
    return float(np.quantile(page.evaluate(_SCRUB), 0.9))


def first_paint(browser: Browser, address: str, state: str) -> float:
    """Median milliseconds from navigation to the picture, in new tabs of a browser that has been there."""
    context, times = browser.new_context(viewport={"width": 1366, "height": 768}), []
    context.add_init_script(f"{HELPERS} window.lap = changed(() => {state});")
    for _ in range(REPEATS):
        page = context.new_page()
        page.goto(address)
        times.append(page.evaluate("window.lap"))
        page.close()
    context.close()
    return float(median(times[1:]))


def million_rows(page: Page) -> float:
    """Peak MB of a fresh server that takes 1,000,000 × 2 through every page and hands the rows back."""
    random, content = np.random.default_rng(0), io.BytesIO()
    X = random.normal(size=(1_000_000, 2)) + 7 * random.integers(0, 2, (1_000_000, 2))
    np.savetxt(content, X, "%.6f", ",", header="x,y", comments="")
    with serve() as server:
        page.goto(server.url)
        page.locator("input[type=file]").set_input_files(
            {"name": "a.csv", "mimeType": "", "buffer": content.getvalue()}
        )
        page.wait_for_selector("[data-test-script-state=notRunning] .cl-card")
        for name in (*(name for name in PAGES[1:] if name not in ("segments", "kmeans")), "kmeans"):
            scene = page.evaluate(SCENE_STATE)
            if group := PAGED[name][1].group:
                page.get_by_test_id("stTopNavSection").filter(has_text=group).last.click()
            page.get_by_role("menuitem" if group else "link", name=PAGED[name][0].name, exact=True).click()
            page.wait_for_function(f"(old) => ![old, undefined].includes({SCENE_STATE})", arg=scene)
            settle(page, SCENE_STATE)
            if page.locator(".cl-error").count():
                raise RuntimeError(f"{name}: {page.locator('.cl-error').inner_text()}")
            if name == "kmeans":
                page.get_by_role("button", name="Results").click()
                with page.expect_download() as download:
                    page.get_by_role("button", name="Rows as CSV").click()
                assert download.value.path().read_bytes().count(b"\n") == 1_000_001
        return peak_megabytes(server.pid)


def main() -> None:
    rows: list[tuple[str, ...]] = []

    def compare(what: str, ours: float, baseline: float, goal: str) -> None:
        ratio = f"{baseline / ours:.0f}× faster" if "faster" in goal else f"{ours / baseline:.2f}×"
        rows.append((what, f"{ours:.1f} ms", f"{baseline:,.1f} ms", ratio, goal))

    baseline = [sys.executable, "-m", "streamlit", "run", str(ROOT / "benchmarks" / "plain_page.py")]
    with chromium("--enable-unsafe-swiftshader") as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(300_000)
        page.add_init_script(HELPERS)
        with serve() as app, serve(baseline) as plain:
            steps = {
                size: player_step(page, link(app, "kmeans", size, k=5, start="random"))
                for size in (1000, 10_000, 100_000)
            }
            compare("A step, 10,000 points", steps[10_000], plain_step(page, plain, 10_000, 5), "15× faster")
            compare(
                "A step, 100,000 points", steps[100_000], plain_step(page, plain, 100_000, 5), "60× faster"
            )
            compare("A step at 100,000 against one at 1,000", steps[100_000], steps[1000], "at most 2×")

            for name in ("hierarchy", "dbscan", "mixture"):
                cost = frame_cost(page, link(app, name, 100_000))
                compare(f"A step of {name}, 100,000 points, against a 60 Hz frame", cost, FRAME, "at most 1×")

            tau = player_step(page, link(app, "softmax", 2000, k=5))
            compare(
                "Dragging τ: script and paint, against a 60 Hz frame",
                median(page.evaluate(_SCRUB)),
                FRAME,
                "at most 1×",
            )
            compare("Moving τ, 2,000 points, k = 5", tau, plain_step(page, plain, 2000, 5), "20× faster")

            page.goto(link(app, "kmeans", 400))
            settle(page, SCENE_STATE)
            page.get_by_role("spinbutton", name="Seed").focus()
            setting = key_to_paint(page, SCENE_STATE, ["ArrowUp"] * REPEATS)
            compare(
                "A new seed to its first frame, against a plain step",
                setting,
                plain_step(page, plain, 400, 4),
                "at most 1×",
            )
            plain_paint = first_paint(browser, f"{plain.url}/?size=400&k=4", PLAIN_STATE)
            compare("Warm first paint", first_paint(browser, app.url, SCENE_STATE), plain_paint, "at most 2×")

        page.goto("about:blank")
        page.add_script_tag(path=Path(plotly.__file__).parent / "package_data" / "plotly.min.js")
        compare(
            "For comparison, Plotly.js redrawing one heatmap",
            median(page.evaluate(_PLOTLY_HEATMAP)),
            FRAME,
            "",
        )
        print_table(("", "Ours", "Baseline", "Ratio", "Goal"), rows)
        print(
            f"\nPeak memory of the server on 1,000,000 × 2: {million_rows(page):,.0f} MB (goal: under 1,500)."
        )
    print_table(("", "Ours", "Baseline", "Ratio"), kmeans.measure())


if __name__ == "__main__":
    main()
