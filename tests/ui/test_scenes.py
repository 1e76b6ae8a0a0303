import importlib
import json
import shutil
import subprocess
from dataclasses import FrozenInstanceError

import numpy as np
import pytest

from algorithms import (
    ERCAN,
    TELL,
    DeterministicAnnealing,
    SteppedDBSCAN,
    SteppedGaussianMixture,
    SteppedKMeans,
    UserError,
)
from data.dataset import Preparation, open_dataset
from data.sources import ExampleSource, Upload
from ui.scene import assets, offline, typescript, wire
from ui.scene.compare import side_by_side
from ui.scene.fits import Fit, Standing, Standings
from ui.scene.marks import Line, Points
from ui.scene.parts import plane, points, with_names
from ui.scene.stage import Scene, Sheet

VIEW = open_dataset(ExampleSource("twenty"), Preparation()).view


def test_the_browsers_types_are_those_of_python():
    for name, text in typescript.files().items():
        assert (assets.WEB / name).read_text("utf-8") == text, "Run `python -m ui.scene.typescript`."


def test_a_misspelt_channel_or_area_fails_at_construction():
    with pytest.raises(TypeError, match="dahsed"):
        Line(VIEW.xy, dahsed=True)
    with pytest.raises(FrozenInstanceError):
        Line(VIEW.xy).dahsed = True
    with pytest.raises(LookupError, match="mian"):
        Scene([""], [Sheet("mian", "")])


def test_the_browser_unpacks_every_frame_as_it_was_packed(require):
    random = np.random.default_rng(0)
    frames = [random.integers(0, 3, 100)]
    for value in (1, 2, 300, -1, 70_000):  # Small patches, some of which need a wider type.
        frames += [np.where(np.arange(100) == random.integers(100), value, frames[-1])] * 2
    script = f"""
        import {{ readFileSync }} from "node:fs";
        import {{ unpackScene }} from "{(assets.WEB / "player/wire.js").as_uri()}";
        const {{ xy, labels }} = unpackScene(readFileSync(0));
        console.log(JSON.stringify([xy, ...labels.values].map((array) => [...array])));"""
    node = [require(shutil.which("node"), "Node.js"), "--input-type=module", "--eval", script]
    packed = wire.pack(Points(VIEW.xy, wire.Track(frames)))
    unpacked = json.loads(subprocess.run(node, input=packed, capture_output=True, check=True).stdout)
    assert unpacked == [array.ravel().tolist() for array in (VIEW.xy, *frames)]


@pytest.mark.parametrize(
    ("page", "estimator"),
    [
        ("kmeans", SteppedKMeans(3, random_state=1)),
        ("dbscan", SteppedDBSCAN(0.55, min_samples=4)),
        ("mixture", SteppedGaussianMixture(3, random_state=1)),
        ("annealing", DeterministicAnnealing(3, random_state=1)),
        ("ercan", ERCAN(3, random_state=1)),
        ("tell", TELL(3, random_state=1)),
        ("tell", TELL(3, autoencoder=True, random_state=1)),
    ],
)
def test_a_fitted_estimator_plays_up_to_its_own_labels(page, estimator):
    scene = importlib.import_module(f"ui.scene.{page}").play(
        VIEW, Fit("", "", estimator.fit(VIEW.prepared.X))
    )
    labels = [mark for mark in scene.panels[0].layers if isinstance(mark, Points)][-1].labels
    last = labels.values[-1] if isinstance(labels, wire.Track) else labels
    assert last.tolist() == estimator.labels_.tolist()
    assert len(scene.captions) > 1
    assert wire.pack(scene)


def test_points_carry_the_names_of_their_rows_and_clusters():
    upload = Upload(b"name,x,y\nAda,1,2\nBo,,\nCy,3,5\nDee,4,1\n", "people.csv")
    view = open_dataset(upload, Preparation(columns=("x", "y"), row_names="name")).view
    scene = Scene([""], [plane(view, "", points(view, among=np.array([0, -1])))])
    (plot,) = with_names(scene, ["Low", "High"]).panels
    assert (plot.layers[0].row_names, plot.layers[0].names) == (["Ada", "Dee"], ["Low", "High"])
    assert plot.legend == [(0, "Low"), (1, "High")]


def compared(*labellings):
    entries = {f"m{i}": Standing(f"Method {i}", labels) for i, labels in enumerate(labellings)}
    return side_by_side(VIEW, Standings("", entries, False), "m0", "m0")


@pytest.mark.parametrize(
    ("count", "shape"), [(1, (1, 2)), (4, (2, 3)), (7, (2, 4)), (10, (3, 4)), (16, (4, 5))]
)
def test_compare_gives_any_number_of_methods_a_cell_each(count, shape):
    scene = compared(*[np.arange(20) % 2] * count)
    cells = np.array([row.split()[:-1] for row in scene.grid.areas])
    assert cells.shape == shape
    assert cells[cells != "."].tolist() == [panel.area for panel in scene.panels[1:]]


def test_compare_speaks_of_noise_only_where_there_is_some():
    clean = np.arange(20) % 2
    assert "noise" not in compared(clean, clean).note
    assert "of Method 1 and Method 2 are noise" in compared(clean, clean - 1, clean - 1).note


def test_compare_says_who_did_not_converge_and_whose_silhouette_leaves_out_noise():
    labels = np.arange(20) % 2
    entries = {
        "a": Standing("ERCAN", labels, silhouette=0.5, converged=False),
        "b": Standing("DBSCAN", np.where(np.arange(20) < 5, -1, labels), silhouette=0.9),
    }
    scores = side_by_side(VIEW, Standings("", entries, 0), "a", "b").panels[0]
    assert [(row[0], row[-2]) for row in scores.rows] == [("ERCAN†", "0.50"), ("DBSCAN", "*0.90")]
    assert "25.0% of the rows for DBSCAN" in scores.foot
    assert "† ERCAN did not converge" in scores.foot


@pytest.mark.parametrize(("unit", "equal"), [(1, True), (1e4, False), (1e-12, False), (0, True)])
def test_columns_in_unlike_units_get_scales_of_their_own(unit, equal):
    rows = "x,y\n" + "\n".join(f"{x},{y * unit}" for x, y in VIEW.xy)
    view = open_dataset(Upload(rows.encode(), "a.csv"), Preparation(columns=("x", "y"), scaling="none")).view
    assert plane(view, "").equal == equal


@pytest.mark.parametrize("frames", [None, [], [{"png": "bm8=", "milliseconds": 100}]])
def test_frames_that_make_no_gif_get_a_message_for_the_visitor(frames):
    with pytest.raises(UserError, match="GIF could not be made"):
        offline.animation(frames)
