"""A new seed to its first frame, beside an earlier commit: `python -m benchmarks.seed [COMMIT]`."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from .common import print_table
from .serving import ROOT, chromium, serve
from .speed import HELPERS, REPEATS, SCENE_STATE, key_to_paint, link, settle

RELEASED = "3bf0e27"


def main(commit: str = RELEASED) -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        earlier = serve([sys.executable, "-m", "streamlit", "run", "app.py"], folder=Path(folder))
        with serve() as app, earlier as old, chromium() as browser:
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.add_init_script(HELPERS)
            # The same picture in both: the earlier one cannot read today's links, but opens on the defaults.
            times: dict[str, list[float]] = {link(app, "kmeans", 400): [], f"{old.url}/kmeans": []}
            for turn in range(3):
                for address, laps in times.items():
                    page.goto(address)
                    settle(page, SCENE_STATE)
                    page.get_by_role("spinbutton", name="Seed").fill(str(100 * turn + 100))
                    page.keyboard.press("Enter")
                    settle(page, SCENE_STATE)
                    laps.append(key_to_paint(page, SCENE_STATE, ["ArrowUp"] * REPEATS))
    ours, theirs = map(median, times.values())
    row = (
        "A new seed to its first frame",
        f"{ours:.0f} ms",
        f"{theirs:.0f} ms",
        f"{ours / theirs:.2f}",
        "0.6",
    )
    print_table(("", "Ours", commit, "Ratio", "Goal"), [row])


if __name__ == "__main__":
    main(*sys.argv[1:])
