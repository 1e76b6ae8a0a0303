import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from algorithms import SteppedKMeans, first_row_order, renumber, soft_membership, squared_distances
from data.examples import EXAMPLES
from tests.browser.driver import PLOT

TWENTY = {"example": "twenty", "k": 3, "start": "rows", "rows": [0, 1, 14]}


def test_playing_stepping_scrubbing_and_zooming_need_no_server(visitor):
    visitor.open_state("kmeans", start="rows", rows=[35, 102, 130, 362])
    X = EXAMPLES["blobs"].rows()[["x", "y"]].to_numpy()
    history = SteppedKMeans(4, init=X[[35, 102, 130, 362]]).fit(X).history_
    order = first_row_order(history[-1].labels)
    traffic = len(visitor.sent), len(visitor.requests)

    for step in history[1:]:
        assert (
            visitor.key("ArrowRight").layer("points", "labels").tolist()
            == renumber(step.labels, order).tolist()
        )
    assert visitor.key("PageUp", "ArrowLeft").position == len(history) - 3
    visitor.page.get_by_role("slider", name="Step").fill("2")
    expect(visitor.page.locator(".cl-code [aria-current]")).to_contain_text("Update")
    visitor.page.get_by_label("Speed").select_option("4")
    visitor.key(" ").says("Done")

    visitor.page.mouse.move(*visitor.pixel(*X[0]))
    visitor.shows("Row 0 at")
    width = visitor.pixel(1, 0)[0] - visitor.pixel(0, 0)[0]
    visitor.press("Zoom in")
    assert visitor.pixel(1, 0)[0] - visitor.pixel(0, 0)[0] == pytest.approx(1.5 * width)
    assert (len(visitor.sent), len(visitor.requests)) == traffic


def test_a_new_seed_keeps_the_canvas_and_the_zoom_and_draws_the_new_run(visitor):
    visitor.open_state("kmeans").press("Zoom in")
    canvas, corner = visitor.page.query_selector("[data-area=main] canvas"), visitor.pixel(1, 1)
    centres = visitor.layer("centres", "xy").tolist()
    visitor.type("Seed", 5)
    assert canvas.evaluate("(canvas) => canvas.isConnected")
    assert visitor.pixel(1, 1) == corner
    assert visitor.layer("centres", "xy").tolist() != centres


def test_softmax_follows_the_drag_and_equals_python(visitor):
    visitor.open_state("softmax", row=17, **TWENTY)
    sent, box = len(visitor.sent), visitor.page.locator(".cl-scrub").bounding_box()
    visitor.page.mouse.move(box["x"] + 20, box["y"] + 17)
    visitor.page.mouse.down()
    pictures = set()
    for share in (0.3, 0.5, 0.7):
        visitor.page.mouse.move(box["x"] + share * box["width"], box["y"] + 17)
        pictures |= set(
            visitor.page.evaluate(
                "[...document.querySelectorAll(':not(.cl-bare) > canvas')].map((c) => c.toDataURL())"
            )
        )
    visitor.page.mouse.up()
    assert len(pictures) == 6
    assert len(visitor.sent) == sent

    X, centres = visitor.layer("points", "xy").reshape(-1, 2), visitor.layer("centres", "xy").reshape(-1, 2)
    for tau in (1e-12, 1e12, 0.5):
        visitor.type("Exact τ", tau)
        shown = visitor.page.evaluate(f"Array.from(({PLOT})('main').moment.soft.memberships)")
        assert np.allclose(np.reshape(shown, (-1, 3)), soft_membership(X, centres, tau), atol=1e-6)
    visitor.shows("0.382456")
    visitor.click_at(*X[3]).shows("Row 3 (ringed)")
    assert visitor.position == 0.5


def assert_regions_are_those_of_the_nearest_centre(visitor):
    random = np.random.default_rng(0)
    centres, probes = random.uniform(0, 1, (7, 3)), random.uniform(0, 1, (300, 2))
    script = """async (sites) => {
        const { nearestRegion } = (await globalThis.clusterLab).maths;
        return sites.map((_, j) => nearestRegion([[0, 0], [1, 0], [1, 1], [0, 1]], sites, j));
    }"""
    polygons = visitor.page.evaluate(script, [[x, y, z * z] for x, y, z in centres.tolist()])
    nearest = squared_distances(np.column_stack([probes, np.zeros(300)]), centres).argmin(axis=1)
    for j, polygon in enumerate(map(np.array, polygons)):
        inside = np.full(300, len(polygon) > 0)
        for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, -1, axis=0), strict=True):
            inside &= (x1 - x0) * (probes[:, 1] - y0) - (y1 - y0) * (probes[:, 0] - x0) >= 0
        assert inside.tolist() == (nearest == j).tolist()


def test_centres_are_placed_dragged_and_removed_by_hand(visitor):
    visitor.open_state("kmeans", start="hand", k=2, centres=[[-4, 0], [4, 0]])
    assert_regions_are_those_of_the_nearest_centre(visitor)
    visitor.drag([(4, 0), (3, 1), (2, 2)], release=False)
    assert np.allclose(visitor.layer("regions", "xy"), [-4, 0, 2, 2], atol=0.05)
    visitor.page.mouse.up()
    visitor.idle().click_at(0, -3).says("Start: 3 centres")
    visitor.click_at(-4, 0).says("Start: 2 centres")
    assert np.allclose(visitor.layer("centres", "xy"), [2, 2, 0, -3], atol=0.05)


def test_reduced_motion_means_no_gliding_and_a_centre_off_its_mean_raises_sse_by_the_formula(visitor):
    visitor.open_state("kmeans", position=1, **TWENTY)
    script = f"""() => {{
        document.querySelector('.cl-player').widget.step(1);
        return ({PLOT})('main').moment.blend;
    }}"""
    assert visitor.page.evaluate(script) == 1

    visitor.key("End").says("Done")
    visitor.drag([(1.514, 0.257), (2, 0.5), (2.514, 0.257)])
    measured = float(visitor.caption.split("rises by ")[1].split(",")[0])
    assert measured == pytest.approx(7, rel=0.05)
    assert visitor.caption.endswith(f"= {measured:g}.")


def test_clicking_a_local_optimum_replays_it(visitor):
    visitor.open_state("kmeans", "twenty", k=3, kmeans_view="many")
    second_best = visitor.layer("bars", "tips", "optima")[1].split(":")[0]
    assert second_best != "SSE 4.307619"
    visitor.click_at(1, 1, "optima").says(f"Final {second_best}")


def test_ercan_doubles_and_halves_and_can_be_steered(visitor):
    visitor.open("ercan").press("See λ doubled and halved").key("End")
    assert {"×2", "÷2"} <= set(visitor.layer("labels", "texts", "lam"))
    visitor.page.get_by_text("Manual: steer").click()
    visitor.idle().page.get_by_role("button", name="Double λ").dblclick()
    visitor.page.get_by_role("button", name="Halve λ").click()
    # If Streamlit drops a click, the outbox repeats it after a pause in which the app is at rest.
    expect(visitor.page.locator(".cl-player")).to_have_attribute("data-position", "4")
    lams = visitor.idle().layer("line", "xy", "lam")[1::2]
    assert np.allclose(lams / lams[0], [1, 2, 4, 2])
    assert visitor.position == 4


def test_a_run_saves_as_png_gif_and_a_page_that_plays_offline(visitor, arrive, tmp_path):
    visitor.open_state("kmeans", **TWENTY).key("ArrowRight")
    picture = Image.open(io.BytesIO(visitor.save("PNG")))
    assert picture.width > 900
    assert len(picture.getcolors(1 << 20)) > 100
    assert Image.open(io.BytesIO(visitor.save("GIF"))).n_frames > 5

    (tmp_path / "run.html").write_bytes(visitor.save("HTML"))
    offline = arrive(offline=True)
    offline.page.goto((tmp_path / "run.html").as_uri())
    offline.says("Assign 1")
    offline.key("End").says("Final SSE 4.307619")
