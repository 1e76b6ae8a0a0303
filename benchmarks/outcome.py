"""Segments guided by an outcome: how well they rank, how often they cry wolf, and what they cost.

    python -m benchmarks.outcome [CSV ...]

Each CSV has its outcome in the last column. scikit-learn's own tables and two made-up ones are always run.
"""

import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn import datasets
from sklearn.tree import DecisionTreeRegressor

from data.preparing.guiding import GIVES_AWAY
from data.preparing.outcome import read_outcome
from segments import FoundSegments, segment

from .common import print_table, timed

SPLITS, RANDOM_TABLES = 5, 100


def made_up(n: int, seed: int = 0) -> pd.DataFrame:
    """Ten columns, some skewed, one a flag and one of words."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(n, 8)).round(3), columns=[f"x{at}" for at in range(8)])
    frame[["x6", "x7"]] = np.exp(frame[["x6", "x7"]])
    return frame.assign(flag=random.random(n) < 0.2, plan=random.choice(list("ABCD"), n))


def tables() -> Iterator[tuple[str, pd.DataFrame]]:
    frame, chance = made_up(3000), np.random.default_rng(1).random(3000)
    corners = (frame["x0"] > 1.3) | (frame["flag"] & (frame["x1"] > 0))
    yield "Two corners", frame.assign(y=chance < np.where(corners, 0.6, 0.08))
    yield "A product of two", frame.assign(y=chance < np.where(frame["x0"] * frame["x1"] > 0, 0.5, 0.1))
    yield "Breast cancer", datasets.load_breast_cancer(as_frame=True).frame
    yield "Diabetes", datasets.load_diabetes(as_frame=True).frame
    for path in map(Path, sys.argv[1:]):
        yield path.stem, pd.read_csv(path)


def auc(y: np.ndarray, scores: np.ndarray) -> float:
    """Of the pairs that differ in y, the share that the scores put in order. For yes or no, the AUC."""
    in_order = 0.0
    for score in np.unique(scores):
        lower, own = y[scores < score], y[scores == score]
        in_order += (rankdata(np.append(own, lower))[: len(own)] - rankdata(own)).sum() - len(own) * len(
            lower
        ) / 2
    pairs = (len(y) ** 2 - (np.unique(y, return_counts=True)[1] ** 2).sum()) / 2
    return 0.5 + in_order / pairs


def ranked_by(found: FoundSegments, rows: pd.DataFrame) -> np.ndarray:
    assert found.summary.outcomes is not None
    outcomes = found.summary.outcomes
    rates = np.nan_to_num(np.append(outcomes.means, np.nan), nan=outcomes.overall)
    return rates[found.assign(rows)["cluster"].to_numpy(int, na_value=-1)]


def trees_auc(frame: pd.DataFrame, y: np.ndarray, taught: np.ndarray, held: np.ndarray) -> float:
    usable = [name for name, cells in frame.items() if cells.dtype.kind in "ifb" or cells.nunique() <= 60]
    X = pd.get_dummies(frame[usable]).to_numpy(float)
    tree = DecisionTreeRegressor(max_leaf_nodes=6, random_state=0).fit(X[taught], y[taught])
    return auc(y[held], tree.predict(X[held]))


def ranking() -> Iterator[list[object]]:
    """No tree gets a column that gives the outcome away. The second gets no ID or sensitive one either."""
    means = []
    for name, frame in tables():
        y, columns, scores = read_outcome(frame.iloc[:, -1]).values, frame.iloc[:, :-1], []
        for seed in range(SPLITS):
            taught, held = np.split(np.random.default_rng(seed).permutation(len(y)), [int(0.7 * len(y))])
            found = segment(columns.assign(**{frame.columns[-1]: y}).iloc[taught], outcome=frame.columns[-1])
            profiles = [found.prepared.profiles[column] for column in columns]
            fair = [each.name for each in profiles if each.reason != GIVES_AWAY]
            same = [
                each.name for each in profiles if each.name in fair and each.role not in ("ID", "sensitive")
            ]
            trees = [trees_auc(columns[chosen], y, taught, held) for chosen in (fair, same)]
            scores.append([*trees, auc(y[held], ranked_by(found, columns.iloc[held]))])
        means.append(np.mean(scores, axis=0))
        yield [name, f"{len(y):,}", *(f"{score:.3f}" for score in means[-1])]
    if given := means[len(means) - len(sys.argv[1:]) :]:
        yield ["Mean of the files given", "", *(f"{score:.3f}" for score in np.mean(given, axis=0))]


def false_alarms() -> Iterator[list[object]]:
    kinds = {
        "Yes in 30%": (0.3, lambda random, n: random.random(n) < 0.3),
        "Yes in 5%": (0.05, lambda random, n: random.random(n) < 0.05),
        "A normal number": (0, lambda random, n: random.normal(size=n)),
        "An amount, zero in 70%": (
            0.3 * np.e**0.5,
            lambda random, n: random.lognormal(size=n) * (random.random(n) < 0.3),
        ),
    }
    for name, (truth, draw) in kinds.items():
        alarms, covered = 0, []
        for seed in range(RANDOM_TABLES):
            n = (300, 1000)[seed % 2]
            frame = made_up(n, seed).assign(y=draw(np.random.default_rng(seed + 1000), n))
            outcomes = segment(frame, outcome="y").outcomes
            assert outcomes is not None
            alarms += outcomes["differs"].any()
            covered += list((outcomes["low"] <= truth) & (truth <= outcomes["high"]))
        yield [name, f"{alarms} of {RANDOM_TABLES}", f"{np.mean(covered):.0%}"]


def cost() -> Iterator[list[object]]:
    for n in (300, 5000, 100_000):
        frame = made_up(n)
        frame["y"] = np.random.default_rng(1).random(n) < np.where(frame["x0"] + frame["x1"] > 1, 0.5, 0.1)
        plain, answering = timed(partial(segment, frame.drop(columns="y")), time.process_time)
        without = answering + timed(plain.judgement, time.process_time)[1]
        found, guided = timed(partial(segment, frame, outcome="y"), time.process_time)
        graded = guided + timed(found.judgement, time.process_time)[1]
        yield [f"{n:,}", f"{without:.2f} s", f"{guided / without:.2f}", f"{graded / without:.2f}"]


if __name__ == "__main__":
    print_table(["Table", "Rows", "Tree", "Tree on the same columns", "Segments"], ranking())
    print_table(
        ["Random outcome", "Tables where one differs", "Intervals that hold the truth"], false_alarms()
    )
    print_table(["Rows", "Without an outcome", "With one, as a multiple", "With its grade too"], cost())
