"""A new seed to its first frame, beside an earlier commit: `python -m benchmarks.seed [COMMIT]`."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from .common import print_table
from .serving import ROOT, chromium, serve
from .speed import HELPERS, REPEATS, SCENE_STATE, key_to_paint, link, settle

RELEASED = "3bf0e27"
TURNS = 5
# The release's requirements do not bring uvloop, which Streamlit uses wherever it finds it.
_WITHOUT_UVLOOP = "import sys; sys.modules['uvloop'] = None; from streamlit.web.cli import main; main()"


def _lap(page: Page, address: str, first_seed: int) -> float:
    page.goto(address)
    settle(page, SCENE_STATE)
    page.get_by_role("spinbutton", name="Seed").fill(str(first_seed))
    page.keyboard.press("Enter")
    settle(page, SCENE_STATE)
    return key_to_paint(page, SCENE_STATE, ["ArrowUp"] * REPEATS)


def main(commit: str = RELEASED) -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        with (
            serve() as app,
            serve([sys.executable, "-c", _WITHOUT_UVLOOP, "run", "app.py"], folder=Path(folder)) as old,
            serve([sys.executable, "-m", "streamlit", "run", "app.py"], folder=Path(folder)) as helped,
            chromium() as browser,
        ):
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.add_init_script(HELPERS)
            # The same picture in all: the earlier one cannot read today's links, but opens on the defaults.
            addresses = link(app, "kmeans", 400), f"{old.url}/kmeans", f"{helped.url}/kmeans"
            laps = [[_lap(page, each, 100 * turn + 100) for each in addresses] for turn in range(TURNS)]
    ours, *others = map(median, zip(*laps, strict=True))
    baselines = zip((commit, f"{commit} with uvloop"), others, ("0.6", ""), strict=True)
    rows = [
        (name, f"{ours:.0f} ms", f"{time:.0f} ms", f"{ours / time:.2f}", goal)
        for name, time, goal in baselines
    ]
    print_table(("A new seed, against", "Ours", "Baseline", "Ratio", "Goal"), rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
