"""What users kept in format 3. The samples were made by the release that brought it: never regenerate them.

Automatic choices may improve, so nothing here depends on a suggested partition or an automatic weight.
"""

import json
import runpy
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from benchmarks.serving import ROOT
from data.dataset import open_dataset
from data.writing.packing import labels_from_text
from lab.links import from_file, from_token
from lab.names import name_in, placed
from lab.settings import changed

FROZEN = Path(__file__).parent / "frozen"
VIEWS = json.loads((FROZEN / "format-3-views.json").read_text("utf-8"))
TYPED_NAMES = json.loads((FROZEN / "format-3-typed-names.json").read_text("utf-8"))


def saved(name):
    return from_file((FROZEN / f"format-3-{name}.clusterlab").read_bytes())


def prepared_by(snapshot):
    return open_dataset(snapshot.source, snapshot.preparation).prepared


def as_json(value):
    return json.loads(json.dumps(value))


@pytest.mark.parametrize("name", VIEWS)
def test_a_link_and_a_file_open_whole(name):
    wanted, snapshot = VIEWS[name], saved(name)
    assert from_token(wanted["link"].split("?s=")[1]) == snapshot
    assert (snapshot.page, snapshot.position) == (wanted["page"], wanted["position"])
    assert as_json(changed(snapshot.settings)) == wanted["settings"]
    choices = as_json(asdict(snapshot.preparation))
    for field, value in wanted["preparation"].items():
        assert choices[field] == (choices[field] | value if isinstance(value, dict) else value)

    prepared = prepared_by(snapshot)
    assert len(prepared.X) == wanted["rows"]
    first_rows = pd.DataFrame(prepared.original(prepared.X[:2]), columns=prepared.columns)
    np.testing.assert_allclose(
        first_rows[list(wanted["columns"])], pd.DataFrame(wanted["columns"]), atol=1e-4
    )


def test_what_was_overruled_holds():
    rules = {rule.column: rule for rule in prepared_by(saved("automatic")).recipe.rules}
    assert (rules["Age"].weight, rules["Spend"].curve) == (0.5, "log")


def test_an_outcome_guides_only_if_it_did():
    guided, ranked = prepared_by(saved("outcome")), prepared_by(saved("outcome-unguided"))
    assert (guided.outcome.guides, ranked.outcome.guides) == (True, False)
    assert not {"Left", "Refund"} & set(guided.columns)


def test_a_typed_name_finds_its_segment():
    snapshot = saved("named")
    labels = labels_from_text(snapshot.settings["segment_labels"], 60)
    assert labels.tolist() == [0, 1, 2] * 20
    entries = placed(snapshot.settings["segment_names"], prepared_by(snapshot).rows, labels)
    assert {cluster: name_in(entry) for cluster, entry in entries.items()} == {1: "Regulars, café"}


@pytest.mark.parametrize("name", TYPED_NAMES)
def test_the_page_shows_each_typed_name_on_its_rows(name):
    wanted, app = TYPED_NAMES[name], AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app.query_params["s"] = wanted["token"]
    app.run().switch_page("pages/segments.py").run()
    then = labels_from_text(wanted["labels"], wanted["rows"])
    now, shown = app.session_state.lab.screen.offered.first().labels, [box.value for box in app.text_input]
    entries = from_token(wanted["token"]).settings["segment_names"]
    # The first of them may be a name from an earlier partition.
    for cluster, entry in zip(wanted["named"][::-1], entries[::-1], strict=False):
        old, new = then == cluster, now == shown.index(name_in(entry))
        assert (old & new).sum() / (old | new).sum() > 0.8


def test_a_step_takes_back_the_upload_that_it_lacks():
    course, upload = saved("course").course, saved("automatic").source
    assert [step.missing_file for step in course.steps] == ["members.csv", None]
    assert course.supplied(saved("log").source) == course
    step = course.supplied(upload).ready[0]
    assert (step.question, step.answer, step.moments) == ("How many kinds?", "Three.", (0, -1))
    assert (step.snapshot.source, step.snapshot.preparation) == (upload, saved("automatic").preparation)


@pytest.mark.parametrize("name", ["automatic", "log", "outcome"])
def test_a_downloaded_script_runs(name, tmp_path, monkeypatch):
    upload = saved(name).source
    (tmp_path / upload.name).write_bytes(upload.content)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["script.py"])
    runpy.run_path(str(FROZEN / f"format-3-script-{name}.py.txt"))
    names = pd.read_csv("clustered.csv")["cluster_name"].dropna()
    assert (len(names), set(names)) == (VIEWS[name]["rows"], {"A", "B", "C"})
    if name == "automatic":  # It spells out its weights, and runs k-means.
        assert names.tolist() == ["A", "B", "C"] * 20
    assert Path("clustered-lines.csv").exists() == (name == "log")
