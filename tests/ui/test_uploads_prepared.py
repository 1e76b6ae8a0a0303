"""An upload opens prepared as the function prepares it, and saved segments have the page to themselves."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import clusterlab
from benchmarks.serving import ROOT
from data.dataset import FOR_UPLOADS
from data.script import reproducing_script
from data.sources import Upload
from lab.catalog import SEGMENTS_VIEW
from lab.links import from_file, to_file

from .test_way_in import go, start, text


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    random, kind = np.random.default_rng(0), np.arange(150) % 3
    frame = pd.DataFrame(
        {
            "name": [f"Shop {number}" for number in range(150)],
            "sales": random.lognormal(3 + 2 * kind, 0.3).round(),
            "staff": random.normal(30 + 20 * (kind == 1), 2).round(1),
            "age": random.uniform(1, 40, 150).round(),
        }
    )
    frame.loc[:2, "staff"] = [np.nan, -999, -999]
    frame.to_csv(path := tmp_path_factory.mktemp("shops") / "shops.csv", index=False)
    return path


def uploaded(content, name):
    app = start()
    app.session_state.lab.use_file(content, name)
    return go(app), app.session_state.lab


def test_page_and_function_agree_and_an_override_reaches_links_and_the_script(path):
    app, lab = uploaded(path.read_bytes(), path.name)
    assert lab.screen.offered.first().labels.tolist() == clusterlab.segment(path).clusters.tolist()
    assert "may be a code" not in text(app)

    go(app, "dataset")
    app.selectbox(key="overruled_column").select("age").run()
    next(box for box in app.number_input if box.label == "Weight").set_value(0.5).run()
    assert from_file(to_file(lab.state)).preparation.weights == (("age", 0.5),)
    script = reproducing_script(lab.dataset, "labels = (X[:, 0] > 0) * 1\nprint(X.sum(axis=1).tolist())")
    assert "'age': 0.5}, curves={'sales': 'log'}" in script
    printed = subprocess.check_output(
        [sys.executable, "-c", script, path], cwd=path.parent, env={"PYTHONPATH": ROOT}
    )
    assert printed.decode().strip() == str(lab.dataset.prepared.X.sum(axis=1).tolist())

    next(button for button in app.button if button.label == "Back to automatic").click().run()
    assert lab.state.preparation == FOR_UPLOADS


def test_saved_segments_show_their_own_answer_and_list_flagged_rows_first(path):
    found = clusterlab.segment(path, k=3).rename({0: "<i>Small</i>"})
    app, lab = uploaded(found.to_bytes(), "renamed.json")
    assert "3 segments in 150 rows" in text(app)
    assert "&lt;i&gt;Small" in text(app)

    later = b"age,staff,sales,name\n5,30,20,Usual\n5,30,-900,Odd\n"
    lab.change(lab.state.attaching("later_rows", Upload(later, "later.csv")).having(SEGMENTS_VIEW.to("new")))
    shown = go(app).dataframe[0].value
    assert (list(shown)[:4], shown["name"].tolist()) == (
        ["name", "segment", "unlike", "why"],
        ["Odd", "Usual"],
    )

    next(button for button in app.button if button.label == "Close these segments").click().run()
    assert "in 150 rows" not in text(app)
