"""Records the README's animation from the real app: `python -m benchmarks.record_demo`."""

import io

from PIL import Image

from data.example_tables import TABLES
from lab.links import from_record, to_link
from ui.scene.offline import gif

from .serving import ROOT, chromium, serve

WIDTH = 1000
_BLOBS = {"kind": "example", "name": "blobs"}
# Each shot: a state, the key presses to film, and milliseconds a frame.
_SHOTS = (
    (from_record({"page": "kmeans", "source": _BLOBS, "settings": {"start": "random"}}), 7, 650),
    (from_record({"page": "hierarchy", "source": _BLOBS, "settings": {"k": 12}}), 8, 350),
    (from_record({"page": "choose_k", "source": {"kind": "example", "name": "rings"}}), 0, 0),
)


def main() -> None:
    frames, times = [], []
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
        page.set_default_timeout(120_000)

        def film(presses: int, milliseconds: int, hold: int, showing: str = ".cl-player") -> None:
            page.wait_for_selector(f"[data-test-script-state=notRunning] {showing}")
            page.wait_for_timeout(3000)
            for press in range(presses + 1):
                picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
                picture.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
                frames.append(picture)
                times.append(hold if press == presses else milliseconds)
                page.keyboard.press("ArrowRight")

        page.goto(server.url)
        film(4, 500, 1200)
        table = TABLES[0].upload()
        page.set_input_files(
            "input[type=file]", {"name": table.name, "mimeType": "text/csv", "buffer": table.content}
        )
        film(0, 0, 4500, ".js-plotly-plot")
        for snapshot, presses, milliseconds in _SHOTS:
            page.goto(str(to_link(snapshot, server.url)))
            film(presses, milliseconds, 2200)
    (ROOT / "docs" / "demo.gif").write_bytes(gif(frames, times))


if __name__ == "__main__":
    main()
