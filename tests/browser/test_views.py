"""Every view of every page draws its marks."""

import json
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from lab.catalog import PAGED
from ui.scene import assets, offline, wire
from ui.scene.marks import Line, Points, Rings
from ui.scene.stage import Axis, Plot, Scene

FROZEN = json.loads((Path(__file__).parents[1] / "data/frozen/format-1-views.json").read_text("utf-8"))[
    "links"
]
INSPECT = Path(__file__).with_name("inspect.js").read_text("utf-8")


def view_of(name, settings):
    setting = PAGED[name][1].view
    return name, setting and settings.get(setting.name, setting.spec.default)


def assert_drawn(visitor, name, view):
    expect(visitor.app.locator("h1")).to_have_text(PAGED[name][1].title)
    expect(visitor.app.locator(".cl-error")).to_have_count(0)
    plays = view == "watch" or (assets.WEB.parent / "scene" / f"{name}.py").exists()
    if (name, view) == ("dataset", "table") or not plays:
        still = visitor.app.locator(
            "[data-testid=stDataFrame] canvas, [data-testid=stPlotlyChart] .trace, .ex-map, .cl-columns"
        )
        expect(still.filter(visible=True).first).to_be_visible()
        return
    selector = ".cl-pad" if view == "draw" else ".cl-player"
    visitor.app.wait_for_selector(f"{selector} canvas:visible")
    assert visitor.app.evaluate(INSPECT, selector) == []


FROZEN_VIEWS = {key: view_of(key.split("-")[0], frozen["settings"]) for key, frozen in FROZEN.items()}
NEED_ROWS = {("segments", "new"), ("segments", "changes")}
OTHER_VIEWS = [
    (name, view)
    for name, (_, page) in PAGED.items()
    for view in (page.view.spec.options if page.view else [None])
    if (name, view) not in FROZEN_VIEWS.values()
]


# Views that have a frozen link are opened by it, below. One is repeated, so that this list is never empty.
@pytest.mark.parametrize(("name", "view"), [*OTHER_VIEWS, ("kmeans", "one")])
def test_a_view_of_the_catalog_draws(visitor, name, view):
    visitor.open_state(name, size=120, **({PAGED[name][1].view.name: view} if view else {}))
    if (name, view) in NEED_ROWS:
        rows = "".join(f"{n % 7}.5,{n % 5}.25\n" for n in range(40))
        visitor.give("with the same columns", "later.csv", f"x,y\n{rows}".encode())
    assert_drawn(visitor, name, view)


@pytest.mark.parametrize("key", FROZEN)
def test_a_frozen_link_opens_at_its_position_and_draws(visitor, key):
    visitor.open(FROZEN[key]["link"].lstrip("/"))
    if FROZEN[key]["position"] is not None:
        assert visitor.position == FROZEN[key]["position"]
    assert_drawn(visitor, *FROZEN_VIEWS[key])


def play_offline(visitor, folder, *marks):
    scene = Scene(["A sentence."], [Plot("main", "Title", Axis((0, 1)), Axis((0, 1)), marks)])
    cue = wire.with_length({"scene": "scene", "run": "run", "start": 0, "large": False})
    (folder / "run.html").write_bytes(offline.offline_page("Run", cue + wire.pack(scene)))
    visitor.page.goto((folder / "run.html").as_uri())


def test_the_inspection_notices_a_mark_that_draws_nothing(visitor, tmp_path):
    play_offline(visitor, tmp_path, Rings(np.full((1, 2), 0.5)), Rings(np.full((1, 2), 9.0)))
    assert visitor.app.evaluate(INSPECT, ".cl-player") == [
        f"rings 1 of main drew nothing at the {step} step" for step in ("first", "last")
    ]


def test_the_player_says_what_it_does_not_know(visitor, tmp_path):
    line = Line(np.eye(2))
    vars(line)["wavy"] = True
    play_offline(visitor, tmp_path, line)
    visitor.says("This picture cannot be drawn")
    visitor.shows("“wavy” of “line”")
    assert "wavy" in visitor.errors.pop()


def test_a_tip_gives_the_names_of_its_row_and_cluster_as_text(visitor, tmp_path):
    dot = Points(np.full((1, 2), 0.5), np.array([0]), row_names=["<b>Ada</b>"], names=["Regulars"])
    play_offline(visitor, tmp_path, dot)
    visitor.page.mouse.move(*visitor.pixel(0.5, 0.5))
    expect(visitor.app.locator(".cl-tip")).to_have_text("<b>Ada</b> at (0.5, 0.5) Regulars")


def test_a_widget_outlives_the_cleanup_of_an_overtaken_mount(visitor):
    visitor.open_state("kmeans", "six")
    left = visitor.app.evaluate("""async () => {
        const { mount } = await clusterLab;
        const parentElement = document.body.appendChild(document.createElement("div"));
        const [early, kept, late] = await Promise.all(["early", "kept", "late"].map((text) =>
            mount("copyable", { parentElement, data: { text } })));
        early(), late();
        const shown = parentElement.querySelector("code").textContent;
        parentElement.remove(), kept();
        return [shown, parentElement.childElementCount];
    }""")
    assert left == ["kept", 0]
