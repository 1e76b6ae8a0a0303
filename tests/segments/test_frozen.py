"""Saved segments of format 2. The release that brought it made the samples: never regenerate them."""

import json
from pathlib import Path

import pandas as pd
import pytest

import clusterlab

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
