"""Whatever saves also loads, holds no row, and gives its own table the same segments."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, make_moons

import clusterlab
from algorithms import UserError
from data import read_table
from segments import Segments

COLUMNS = {
    "groups": lambda random, n: random.normal(9 * (np.arange(n) % 3)),
    "tiny": lambda random, n: random.normal(np.arange(n) % 2 * 9) * 1e-120,
    "huge": lambda random, n: random.normal(np.arange(n) % 2 * 9) * 1e120,
    "far from zero": lambda random, n: random.normal(1e12, 1, n),
    "heavy": lambda random, n: random.pareto(0.9, n),
    "holes": lambda random, n: np.where(random.random(n) < 0.3, np.nan, random.normal(size=n)),
    "same": lambda random, n: np.full(n, 7),
    "mostly 0": lambda random, n: (random.random(n) < 0.1) * random.integers(99, size=n),
    "ticked": lambda random, n: np.where(random.random(n) < 0.4, "x", None),
    "flag": lambda random, n: random.random(n) < 0.5,
    "=word\n😀": lambda random, n: random.choice(["é", '"a"', "<b>", None], n),
    "rating": lambda random, n: random.choice(["Low", "Medium", "High"], n),
    "tags": lambda random, n: [", ".join(random.choice(list("abcde"), 2, replace=False)) for _ in range(n)],
    "Last order": lambda random, n: pd.Timestamp("2024") + pd.to_timedelta(random.integers(700, size=n), "D"),
    "Hour": lambda random, n: random.integers(24, size=n),
    "Latitude": lambda random, n: random.normal(50, 2, n),
    "Longitude": lambda random, n: random.normal(9, 2, n),
}
OPTIONS = [
    {},
    {},
    {"k": 2},
    {"missing": "skip"},
    {"scaling": "robust", "missing": "impute"},
    {"outcome": "y"},
]


@pytest.mark.parametrize("seed", range(30))
def test_any_odd_table_saves_loads_and_keeps_its_segments(seed):
    random = np.random.default_rng(seed)
    n = random.choice([3, 8, 40, 150])
    names = random.choice(list(COLUMNS), random.integers(1, 7), replace=False).tolist()
    frame, options = pd.DataFrame({name: COLUMNS[name](random, n) for name in names}), OPTIONS[seed % 6]
    if "outcome" in options:
        frame["y"] = np.where(random.random(n) < 0.2, np.nan, random.normal(size=n))
    try:
        found = clusterlab.segment(frame, **options)
    except UserError:
        return
    content = found.to_bytes()
    loaded = Segments.from_bytes(content)
    assert loaded.to_bytes() == content
    pd.testing.assert_frame_equal(loaded.profiles, found.profiles)
    assert (loaded.names, loaded.verdict) == (found.names, found.verdict)
    pd.testing.assert_series_equal(loaded.assign(frame).cluster, found.labels)


def lists_of_numbers(node):
    if isinstance(node, list) and node and all(isinstance(each, int | float) for each in node):
        yield np.array(node, float)
    elif isinstance(node, list | dict):
        for each in node.values() if isinstance(node, dict) else node:
            yield from lists_of_numbers(each)


@pytest.mark.parametrize(
    "frame",
    [load_breast_cancer(as_frame=True).data, pd.DataFrame(make_moons(900, noise=0.11, random_state=3)[0])],
)
def test_no_row_is_in_the_file(frame):
    found = clusterlab.segment(frame)
    saved = list(lists_of_numbers(json.loads(found.split(0, k=2).to_bytes())))
    for rows in (frame.to_numpy(), found.prepared.X):
        alike = [each for each in saved if len(each) == rows.shape[1]]
        assert not any(np.isclose(rows, each, atol=1e-5).all(axis=1).any() for each in alike)


@pytest.mark.parametrize(
    "draw",
    [
        lambda random: random.normal(size=(60, 200)),
        lambda random: random.lognormal(0, 2, (3000, 4)),
        lambda random: random.standard_t(2, (2000, 12)),
    ],
)
def test_a_wide_or_heavy_tailed_table_is_not_unlike_itself(draw):
    frame, later = (pd.DataFrame(draw(np.random.default_rng(seed))) for seed in (0, 1))
    found = clusterlab.segment(frame, k=3)
    assert not found.assign(frame).unlike.any()
    assert found.assign(later).unlike.mean() < 0.05


def leaves(node):
    if isinstance(node, list | dict):
        for each in node.values() if isinstance(node, dict) else node:
            yield from leaves(each)
    else:
        yield node


@pytest.mark.parametrize("n", [40, 400])
@pytest.mark.parametrize("options", [{}, {"outcome": "y"}, {"leave_out": ["ZQ 2"]}])
def test_no_name_and_no_extreme_value_of_a_row_is_in_the_file(n, options):
    random, kind = np.random.default_rng(n), np.arange(n) % 2
    frame = pd.DataFrame(
        {name: COLUMNS[name](random, n) for name in ("heavy", "Latitude", "Longitude", "tags")}
    )
    frame = frame.assign(Name=[f"ZQ {row}" for row in range(n)], y=random.normal(kind))
    frame = frame.assign(income=random.normal(5e4 + 4e4 * kind, 5e3), spend=random.normal(9 * kind))
    frame.loc[3, ["income", "y"]] = 987_654_321.5
    typed = frame.astype({"spend": object})
    typed.loc[9, "spend"] = "ask ZQ"
    found = clusterlab.segment(read_table(typed.to_csv(index=False).encode(), "a.csv"), **options)
    assert "ask ZQ" in " ".join(found.warnings)
    saved = list(leaves(json.loads(found.with_segment("Some", np.arange(n) % 7 == 1).to_bytes())))
    assert not [each for each in saved if isinstance(each, str) and re.search("ZQ|987,?654", each)]
    numbers = np.array([each for each in saved if isinstance(each, float)])
    for _, column in frame.select_dtypes("number").items():
        for extreme in (*column.nsmallest(2), *column.nlargest(2)):
            assert not np.isclose(numbers, extreme, rtol=1e-9, atol=0).any()
