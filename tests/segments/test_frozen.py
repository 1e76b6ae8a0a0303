"""Saved segments of every format. The release that brought each made its samples: never regenerate them."""

import json
from pathlib import Path

import pandas as pd
import pytest

import clusterlab
from segments import Model

FROZEN = Path(__file__).parent / "frozen"
ANSWERS = ["cluster", "name", "unlike"]


def saved(name):
    return FROZEN / f"format-2-{name}.segments.json"


@pytest.mark.parametrize("name", ["messy", "log", "outcome", "curved"])
def test_new_rows_get_the_same_segments(name, tmp_path):
    loaded, wanted = clusterlab.load(saved(name)), pd.read_csv(FROZEN / f"format-2-{name}.csv")
    rows = wanted.drop(columns=ANSWERS)
    rows.to_csv(tmp_path / "later.csv", index=False)
    for later in (rows, tmp_path / "later.csv"):
        assert loaded.assign(later)[ANSWERS].to_numpy().tolist() == wanted[ANSWERS].to_numpy().tolist()


@pytest.mark.parametrize("name", ["messy", "log", "outcome"])
def test_what_the_file_says_is_kept(name):
    loaded, record = clusterlab.load(saved(name)), json.loads(saved(name).read_bytes())
    assert (loaded.names, loaded.grade) == (record["names"], record["grade"])
    assert (loaded.warnings, loaded.judgement().reason) == (record["warnings"], record["reasons"][0])
    assert loaded.stability.tolist() == record["stability"]


def test_the_outcomes_are_kept():
    outcomes = clusterlab.load(saved("outcome")).outcomes
    assert outcomes["mean"].tolist() == pytest.approx([10 / 144, 43 / 56])
    assert (outcomes["measured_on"].tolist(), outcomes["differs"].tolist()) == ([144, 56], [True, True])


def test_anchors_that_are_single_rows_are_known_as_such():
    rows = pd.read_csv(FROZEN / "format-2-curved.csv").drop(columns=ANSWERS)
    assigned = clusterlab.load(saved("curved")).assign(rows)
    assert assigned.index[assigned.borderline].tolist() == [4, 21, 22]


def test_a_file_that_holds_rows_says_so_even_when_saved_again(tmp_path):
    added = json.loads(saved("curved").read_bytes())["added_anchors"]
    clusterlab.load(saved("curved")).save(again := tmp_path / "again.segments.json")
    assert f"saved these segments with {added} row" in clusterlab.load(again).warnings[0]


@pytest.mark.parametrize("scaling", ["log", "robust"])
def test_the_first_format_opens(scaling):
    loaded = clusterlab.load(FROZEN / f"format-1-{scaling}.segments.json")
    wanted = pd.read_csv(FROZEN / f"format-1-{scaling}.csv")
    assigned = loaded.assign(wanted.drop(columns=["cluster", "name", "unlike"]))
    assert (
        assigned.iloc[:, :3].to_numpy().tolist() == wanted[["cluster", "name", "unlike"]].to_numpy().tolist()
    )
    assert loaded.figure().layout.title.text == "How the segments differ"


@pytest.mark.parametrize(
    "name", ["mixed", "edited", "guided", "log", "elsewhere", "numbers", "part", "orders", "codes"]
)
def test_the_third_format_opens_whole(name, tmp_path):
    path = FROZEN / f"format-3-{name}.segments.json"
    wanted = pd.read_csv(FROZEN / f"format-3-{name}.csv", dtype={"cluster": "Int64", "name": "string"})
    loaded, record, said = (
        clusterlab.load(path),
        json.loads(path.read_bytes()),
        [*ANSWERS, "borderline", "filled"],
    )
    assert (loaded.names, len(loaded.edits)) == (record["names"], len(record["model"]["edits"]))
    assert len(loaded.warnings) == len(record["provenance"]["notices"])
    assert loaded.profiles["size"].tolist() == record["summary"]["sizes"]
    wanted.drop(columns=said).to_csv(tmp_path / "later.csv", index=False)
    pd.testing.assert_frame_equal(
        loaded.assign(tmp_path / "later.csv")[said].astype(object), wanted[said].astype(object)
    )


def test_the_text_of_a_model_of_the_third_format_opens():
    model = Model.from_text((FROZEN / "format-3-edited.model.txt").read_text().strip())
    assert model.to_text() == clusterlab.load(FROZEN / "format-3-edited.segments.json").model.to_text()
