"""What users kept from earlier releases. The samples were made by those releases: never regenerate them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from data.dataset import open_dataset
from lab.links import from_file, from_token
from lab.settings import changed

FROZEN = Path(__file__).parent / "frozen"
VIEWS = {n: json.loads((FROZEN / f"format-{n}-views.json").read_text("utf-8")) for n in (1, 2)}


def each(kind):
    return [(version, name) for version, views in VIEWS.items() for name in views[kind]]


def saved(version, name):
    return from_file((FROZEN / f"format-{version}-{name}.clusterlab").read_bytes())


@pytest.mark.parametrize(("version", "name"), each("links"))
def test_a_link_to_each_view_opens(version, name):
    wanted = VIEWS[version]["links"][name]
    snapshot = from_token(wanted["link"].split("?s=")[1])
    assert (snapshot.page, snapshot.position) == (name.split("-")[0], wanted["position"])
    assert json.loads(json.dumps(changed(snapshot.settings))) == wanted["settings"]
    assert len(open_dataset(snapshot.source, snapshot.preparation).prepared.X) == wanted["rows"]


@pytest.mark.parametrize(("version", "name"), each("files"))
def test_a_saved_upload_opens_with_the_same_columns(version, name):
    wanted, snapshot = VIEWS[version]["files"][name], saved(version, name)
    prepared = open_dataset(snapshot.source, snapshot.preparation).prepared
    assert list(prepared.columns) == wanted["columns"]
    assert (prepared.scaling, prepared.truth_column) == (wanted["scaling"], wanted["truth"])
    np.testing.assert_allclose(prepared.original(prepared.X), wanted["values"], atol=1e-5)


@pytest.mark.parametrize(("version", "where"), [(1, "checkout"), (1, "wheel"), (2, "wheel")])
def test_a_downloaded_script_runs(version, where, tmp_path, installed):
    upload = saved(version, "csv").source
    (tmp_path / upload.name).write_bytes(upload.content)
    environment = {**os.environ, "PYTHONPATH": str(installed if where == "wheel" else FROZEN.parents[2])}
    script = FROZEN / f"format-{version}-script.py.txt"
    subprocess.run([sys.executable, script], cwd=tmp_path, env=environment, check=True)
    rows = pd.read_csv(tmp_path / "clustered.csv", sep=None, engine="python")
    assert rows["cluster"].dropna().tolist() == VIEWS[version]["script_labels"]
