"""Records the README's animation and the pictures of docs/start.md: `python -m benchmarks.record_demo`."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from lab.links import from_record, to_link
from ui.scene.offline import gif

from .serving import ROOT, chromium, serve

WIDTH = 1000
_BLOBS = {"kind": "example", "name": "blobs"}
_SURVEY = {"kind": "example", "name": "survey"}
# Each run: a state, the key presses to film, and milliseconds a frame.
_RUNS = (
    ({"page": "kmeans", "source": _BLOBS, "settings": {"start": "random"}}, 7, 600),
    ({"page": "latent_classes", "source": _SURVEY, "settings": {"k": 3, "classes_start": "random"}}, 10, 350),
    ({"page": "hierarchy", "source": _BLOBS, "settings": {"k": 12}}, 8, 350),
)


class Film:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.times: list[int] = []

    def wait_for(self, selector: str) -> None:
        for _ in range(2):  # The slow parts of an answer each run the page again.
            self.page.wait_for_selector(f"[data-test-script-state=notRunning] {selector}")
            self.page.wait_for_timeout(2000)

    def shoot(self, milliseconds: int, saved_as: str = "") -> None:
        picture = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        if saved_as:
            picture.quantize(256).save(ROOT / "docs" / "pictures" / f"{saved_as}.png", optimize=True)
        picture.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
        self.frames.append(picture)
        self.times.append(milliseconds)

    def press(self, name: str) -> None:
        self.page.get_by_role("button", name=name).first.click()


def _segment_and_steer(film: Film) -> None:
    page = film.page
    film.wait_for(".cl-player")
    film.shoot(1500)
    film.press("Gym members")
    film.wait_for(".ex-map")
    page.mouse.move(0, 0)
    film.shoot(3000, "answer")

    box = page.locator(".ex-map").bounding_box()
    assert box
    for corner, angle in enumerate(np.linspace(0, 2 * np.pi, 25)):
        x, y = 0.85 + 0.14 * np.cos(angle), 0.68 + 0.17 * np.sin(angle)
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        if corner == 0:
            page.mouse.down()
        elif corner % 6 == 0:
            film.shoot(300)
    page.mouse.up()
    page.mouse.move(0, 0)
    film.wait_for(".ex-map")
    film.shoot(3000, "selection")

    film.press("Make a segment")
    film.wait_for(".ex-map")
    page.get_by_label("Name of segment 5").fill("Almost every day")
    page.keyboard.press("Enter")
    page.mouse.move(0, 0)
    film.wait_for(".ex-map")
    film.shoot(3000, "steered")


def main() -> None:
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
        page.set_default_timeout(120_000)
        page.goto(server.url)
        _segment_and_steer(film := Film(page))
        for record, presses, milliseconds in _RUNS:
            page.goto(str(to_link(from_record(record), server.url)))
            film.wait_for(".cl-player")
            for _ in range(presses):
                film.shoot(milliseconds)
                page.keyboard.press("ArrowRight")
            film.shoot(1800)
    (ROOT / "docs" / "demo.gif").write_bytes(gif(film.frames, film.times))


if __name__ == "__main__":
    main()
