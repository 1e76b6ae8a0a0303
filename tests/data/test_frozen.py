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
from data.links import from_file, from_token
from data.settings import changed

FROZEN = Path(__file__).parent / "frozen"
FORMAT_1 = json.loads((FROZEN / "format-1-views.json").read_text("utf-8"))


def saved(name):
    return from_file((FROZEN / f"format-1-{name}.clusterlab").read_bytes())


@pytest.mark.parametrize("name", FORMAT_1["links"])
def test_a_link_to_each_view_opens(name):
    wanted = FORMAT_1["links"][name]
    snapshot = from_token(wanted["link"].split("?s=")[1])
    assert (snapshot.page, snapshot.position) == (name.split("-")[0], wanted["position"])
    assert json.loads(json.dumps(changed(snapshot.settings))) == wanted["settings"]
    assert len(open_dataset(snapshot.source, snapshot.preparation).prepared.X) == wanted["rows"]


@pytest.mark.parametrize("name", FORMAT_1["files"])
def test_a_saved_upload_opens_with_the_same_columns(name):
    wanted, snapshot = FORMAT_1["files"][name], saved(name)
    prepared = open_dataset(snapshot.source, snapshot.preparation).prepared
    assert list(prepared.columns) == wanted["columns"]
    assert (prepared.scaling, prepared.truth_column) == (wanted["scaling"], wanted["truth"])
    np.testing.assert_allclose(prepared.X * prepared.scale + prepared.offset, wanted["values"], atol=1e-5)


@pytest.mark.parametrize("where", ["checkout", "wheel"])
def test_a_downloaded_script_runs(where, tmp_path, installed):
    upload = saved("csv").source
    (tmp_path / upload.name).write_bytes(upload.content)
    environment = {**os.environ, "PYTHONPATH": str(installed if where == "wheel" else FROZEN.parents[2])}
    subprocess.run(
        [sys.executable, FROZEN / "format-1-script.py.txt"], cwd=tmp_path, env=environment, check=True
    )
    rows = pd.read_csv(tmp_path / "clustered.csv", sep=None, engine="python")
    assert rows["cluster"].tolist() == FORMAT_1["script_labels"]
