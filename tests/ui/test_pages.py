"""Every view of every page, on awkward data, without a browser."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from benchmarks.serving import ROOT
from data.dataset import Preparation
from data.sources import Drawing, ExampleSource, Upload
from lab.catalog import PAGED
from lab.course import Snapshot
from lab.lessons import LESSONS
from lab.links import to_token
from lab.script import reproducing_script
from lab.settings import LESSON, complete
from ui.panels.shell import results
from ui.scene.parts import labels_at
from ui.session.address import arrive
from ui.session.events import Event

# Every view of the catalog, and some settings that lead down other paths.
VIEWS = [
    *(
        (name, {page.view.name: view} if page.view else {})
        for name, (_, page) in PAGED.items()
        for view in (page.view.spec.options if page.view else [None])
        if view != "draw"
    ),
    ("kmeans", {"kmeans_view": "two", "start": "hand", "start_b": "rows", "tables": True}),
    ("softmax", {"heat": "one", "heat_cluster": 9, "row": 999, "held_centres": [[0, 0], [5, 5]]}),
    ("hierarchy", {"linkage": "complete", "tables": True}),
    ("dbscan", {"eps": 1.5, "min_samples": 3, "row": 999, "tables": True}),
    ("mixture", {"covariance": "tied", "mixture_start": "rows", "tables": True}),
    ("choose_k", {"form": "kernel", "clusterer": "spectral"}),
    ("ercan", {"ercan_view": "why", "neighbours": 3, "eta": 1e-6, "manual": True, "moves": "DH"}),
    ("ercan", {"cut_decides": False}),
]
QUICK = {"tries": 5, "k_max": 5}
RANDOM = np.random.default_rng(0)
CLOUD = RANDOM.normal(size=(24, 2)) + np.repeat([[0], [8]], 12, axis=0)


def as_upload(points):
    frame = pd.DataFrame(points).add_prefix("v")
    return Upload(frame.to_csv(index=False).encode(), "points.csv"), Preparation(columns=tuple(frame))


def run(page, source, preparation, dialog=None, **settings):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
    lab = arrive(page, {"s": to_token(Snapshot(page, source, preparation, complete(QUICK | settings)))})
    lab.screen.dialog = dialog if page != "dataset" else None
    app.session_state.lab = lab
    assert not app.switch_page(f"pages/{page}.py").run().exception
    assert lab.state.page == page
    assert app.session_state.lab.dataset.source == source
    return app


def results_at(position):
    return Event({"type": "results", "position": position})


def offered(app, position):
    lab = app.session_state.lab
    return [make(position) for make in lab.screen.offered.makers] if lab.screen.offered else []


def errors(app):
    return [html.proto.body for html in app.get("html") if "cl-error" in html.proto.body]


@pytest.mark.parametrize(
    ("points", "k", "refusal"),
    [
        pytest.param([[1.0, 2.0]], 1, "distinct", id="one point"),
        pytest.param([[3.0, 3.0]] * 6, 2, "distinct", id="identical"),
        pytest.param([[0.0, 0.0], [1.0, 1.0]], 2, "distinct", id="two points"),
        pytest.param([[i, 2.0 * i] for i in range(9)], 3, None, id="collinear"),
        pytest.param(CLOUD[:, :1], 2, None, id="one column"),
        pytest.param(CLOUD + 1e9, 1, None, id="far away, k = 1"),
        pytest.param(
            np.where(RANDOM.random((24, 5)) < 0.05, np.nan, RANDOM.normal(size=(24, 5))), 2, None, id="gaps"
        ),
    ],
)
def test_every_view_gives_a_result_or_a_plain_message(points, k, refusal):
    for page, settings in VIEWS:
        app = run(page, *as_upload(points), results_at(1), k=k, **settings)
        for error in errors(app):
            assert refusal is not None, (page, settings, error)
            assert refusal in error, (page, settings, error)
        has_player = page != "segments" and settings.get("data_view") != "table"
        assert not has_player or app.session_state.lab.screen.handlers[0] == page, settings


def test_a_start_on_a_missing_row_is_explained():
    app = run("kmeans", ExampleSource("six"), Preparation(), k=2, start="rows", rows=(0, 6))
    assert "Row 6 cannot be a start" in errors(app)[0]


def test_controls_show_the_shared_settings_after_a_page_switch():
    app = run("kmeans", ExampleSource("six"), Preparation(), k=3)
    assert app.switch_page("pages/ercan.py").run().number_input(key="ercan_control_k").value == 3


@pytest.mark.parametrize("name", LESSONS)
def test_lessons_open(name):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
    app.query_params["lesson"] = name
    lab = app.run().session_state.lab
    assert (lab.state.page, lab[LESSON], errors(app)) == (LESSONS[name].snapshot.page, name, [])


def test_the_first_lesson_really_has_two_endings():
    lesson = LESSONS["start"].snapshot
    first, second = offered(run("kmeans", lesson.source, lesson.preparation, **lesson.settings), 0)
    assert np.mean(first.labels != second.labels) > 0.1


def test_k_above_the_distinct_points_is_capped_with_the_reason():
    app = run("kmeans", ExampleSource("twenty"), Preparation(), k=25)
    assert any("only 19 distinct points" in html.proto.body for html in app.get("html"))
    assert offered(app, 0)[0].labels.max() == 18


@pytest.mark.parametrize(
    ("page", "settings"),
    [("kmeans", {"start": "random"}), ("mixture", {"mixture_start": "random"}), ("dbscan", {})],
)
def test_the_clusters_on_screen_in_the_middle_of_a_run_come_first(page, settings):
    lab = run(
        page, ExampleSource("uniform" if page != "dbscan" else "blobs"), Preparation(), **settings
    ).session_state.lab
    scene = lab.screen.scene()
    middle, last = len(scene.captions) // 2 if page == "dbscan" else 2, len(scene.captions) - 1
    shown, ending = results.results_at(lab, lab.screen.offered, middle)
    assert np.array_equal(shown.labels, labels_at(scene, middle))
    assert not np.array_equal(shown.labels, ending.labels)
    assert [each.summary for each in results.results_at(lab, lab.screen.offered, last)] == [ending.summary]


def test_points_that_dbscan_has_not_yet_reached_are_not_called_noise():
    app = run("dbscan", ExampleSource("blobs"), Preparation(), results_at(20))
    assert app.dataframe[0].value["name"].iloc[-1] == "Not yet reached"
    assert any("Cluster -1 is not yet reached" in html.proto.body for html in app.get("html"))
    assert "Describe as segments" not in [button.label for button in app.button]
    assert app.selectbox[0].select_index(1).run().dataframe[0].value["name"].iloc[-1] == "Noise"


def test_only_a_user_error_is_shown_as_advice(monkeypatch, caplog):
    def broken(*arguments):
        raise ValueError("shapes do not match")

    monkeypatch.setattr("ui.panels.teaching.starts.kmeans_run", broken)
    (error,) = errors(run("kmeans", ExampleSource("six"), Preparation()))
    assert "on our side" in error
    assert "shapes do not match" in caplog.text
    assert "Traceback" in caplog.text


def test_scripts_reproduce_the_labels_of_every_page(tmp_path):
    found = []
    file = Upload(as_upload(CLOUD)[0].content, 'it\'s "mine".csv')
    (tmp_path / file.name).write_bytes(file.content)
    sources = [
        file,
        ExampleSource("twenty"),
        Drawing.of_points(CLOUD, ("x", "y"), False),
        Upload(file.content, "Pasted", typed=True),
    ]
    for turn, (page, settings) in enumerate(VIEWS[3:]):
        app = run(page, sources[turn % 4], Preparation(), k=3, **settings)
        found += [(app.session_state.lab.dataset, each) for each in offered(app, 2)]
    assert len(found) >= len(VIEWS)

    # One interpreter runs them all, since starting one costs more than the scripts do.
    for number, (dataset, result) in enumerate(found):
        (tmp_path / f"{number}.py").write_text(reproducing_script(dataset, result.code), "utf-8")
    runner = f"""import os, runpy, sys
sys.path.insert(0, {str(ROOT)!r})
for number in range({len(found)}):
    runpy.run_path(f"{{number}}.py")
    os.rename("clustered.csv", f"{{number}}.csv")"""
    subprocess.run([sys.executable, "-c", runner], cwd=tmp_path, check=True)
    for number, (_, result) in enumerate(found):
        written = pd.read_csv(io.BytesIO((tmp_path / f"{number}.csv").read_bytes()))
        assert written["cluster"].tolist() == result.labels.tolist(), result.summary


def test_a_typo_in_one_start_does_not_change_the_other():
    lesson = LESSONS["homework"].opening
    app = run("kmeans", lesson.source, lesson.preparation, **lesson.settings)
    for typed in ("1, 2", "1, 2, 15"):
        app.text_input[0].set_value(typed).run()
    assert app.text_input(key="kmeans_control_rows_b").value == "0, 1, 6"


def test_the_given_centres_of_start_b_keep_their_numbers():
    lesson = LESSONS["homework"].opening
    app = run("kmeans", lesson.source, lesson.preparation, **{**lesson.settings, "tables": True})
    steps = next(table.value for table in app.dataframe[1:] if "action" in table.value)
    assert steps.filter(like="centre").iloc[0].str[1:4].tolist() == ["1.9", "1.5", "1.7"]
