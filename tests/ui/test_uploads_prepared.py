"""An upload opens prepared as the function prepares it, and saved segments have the page to themselves."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import clusterlab
from benchmarks.serving import ROOT
from data.dataset import FOR_UPLOADS
from data.sources import ExampleSource, Upload
from lab.links import from_file, to_file
from lab.script import reproducing_script
from lab.segment_settings import SEGMENTS_VIEW
from ui.panels.data.column_grid import edit_columns
from ui.session.events import Event

from .test_way_in import go, press, start, text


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


def edit(app, *columns, **change):
    """As the grid of columns reports it."""
    edit_columns(app.session_state.lab, Event({"type": "columns", "columns": list(columns), **change}))
    return go(app).session_state.lab.dataset.prepared


def test_the_grid_changes_roles_and_a_refused_change_leaves_them(path):
    app, lab = uploaded(path.read_bytes(), path.name)
    go(app, "dataset")
    assert edit(app, "age", role="describing").chosen == ("sales", "staff")
    assert edit(app, "age", role="clustered", alone=True).chosen == ("age",)
    assert edit(app, "name", role="unused").row_names is None
    assert edit(app, "name", role="ID").row_names.name == "name"
    assert edit(app, "gone", role="clustered").chosen == ("age",)

    edit_columns(lab, Event({"columns": ["age"], "role": "unused"}))
    assert "Choose at least one column" in text(app.run())
    assert lab.dataset.prepared.chosen == ("age",)

    assert edit(app, "sales", role="outcome").outcome.column == "sales"
    assert edit(app, "sales", role="clustered").outcome is None


def test_the_grid_changes_an_examples_columns_and_keeps_their_scaling():
    app = start()
    app.session_state.lab.use(ExampleSource("iris"))
    before = go(app).session_state.lab.dataset.prepared
    after = edit(app, *before.chosen[:2], role="describing")
    assert (after.chosen, after.scaling) == (before.chosen[2:], before.scaling)
    assert edit(app, before.truth_column, role="describing").truth is None


def test_amounts_in_two_currencies_wait_until_the_visitor_says_how():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(50, 5, (80, 3)).round(2), columns=["price", "weight", "length"])
    frame["currency"] = np.resize(["EUR", "EUR", "USD"], 80)
    app, lab = uploaded(frame.to_csv(index=False).encode(), "parts.csv")
    assert "price" not in lab.dataset.prepared.chosen
    assert text(app).count("currencies") == 1
    press(app, "Use only the rows in EUR")
    assert (lab.dataset.prepared.chosen, len(lab.dataset.prepared.X)) == (("price", "weight", "length"), 54)
    assert "currencies" not in text(app)


def test_page_and_function_agree_and_an_override_reaches_links_and_the_script(path):
    app, lab = uploaded(path.read_bytes(), path.name)
    assert lab.screen.offered.first().labels.tolist() == clusterlab.segment(path).clusters.tolist()
    assert "may be a code" not in text(app)

    go(app, "dataset")
    edit(app, "age", weight=0.5)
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
