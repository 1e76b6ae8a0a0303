"""`segment` with no options: how good its answer is, how often its grade misleads, and what it costs.

Run `python -m benchmarks.answers PART [DATA_FOLDER]`, where PART is one of `PARTS`.
"""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import RandomState
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import scale

from algorithms._pace import UNWATCHED
from algorithms.choosing_k._candidates import Candidate
from algorithms.choosing_k._contest import Contest
from algorithms.choosing_k._links import LinkedPoints
from algorithms.choosing_k._sample import draw
from algorithms.choosing_k._score import Weights
from data import prepare
from segments import segment

from .common import BatterySet, battery, in_fresh_process, print_table, timed
from .generated import COLUMN_KINDS, Points, Shapes, clustered, table_without_groups

UNSEEN_SEED = 2024  # The rule was developed on other seeds.
TABLES_OF_EACH_SIZE = {15: 20, 30: 15, 100: 10, 500: 6, 3000: 4, 20_000: 3}

cpu = partial(timed, clock=time.process_time)


def labelled(folder: Path) -> Iterator[tuple[str, pd.DataFrame, pd.Series]]:
    for path in sorted((folder / "labelled").glob("*.csv.gz")):
        frame = pd.read_csv(path)
        yield path.name.removesuffix(".csv.gz"), frame.drop(columns="label"), frame["label"]


def silhouette_loop(Z: Points) -> np.ndarray:
    cuts = (KMeans(k, n_init=10, random_state=0).fit_predict(Z) for k in range(2, 21))
    return max(cuts, key=lambda labels: silhouette_score(Z, labels))


def tables(folder: Path) -> None:
    rows = {}
    for name, frame, truth in labelled(folder):
        Z, k = scale(frame), truth.nunique()
        Z = PCA(50, random_state=0).fit_transform(Z) if Z.shape[1] > 50 else Z
        (found, ours), (looped, theirs) = cpu(partial(segment, frame)), cpu(partial(silhouette_loop, Z))
        plain = KMeans(k, n_init=10, random_state=0).fit_predict(Z)
        cuts = found.labels.fillna(-1), looped, segment(frame, k=k).labels.fillna(-1), plain
        rows[name] = [*(adjusted_rand_score(truth, np.asarray(cut, int)) for cut in cuts), ours, theirs]
    header = [
        "`segment`",
        "Silhouette loop",
        "`segment`, k given",
        "k-means, k given",
        "CPU-s",
        "Loop, CPU-s",
    ]
    table = pd.DataFrame.from_dict(rows, orient="index", columns=header)
    table.loc["Mean"] = table.mean()
    print_table(["ARI", *header], table.map("{:.3f}".format).itertuples())


def _frame(values: Points) -> pd.DataFrame:
    return pd.DataFrame(values).add_prefix("v")


def false_alarms() -> None:
    random, rows = RandomState(UNSEEN_SEED), []
    for n, count in TABLES_OF_EACH_SIZE.items():
        grades = (
            [segment(_frame(table_without_groups(kind, n, random))).grade for _ in range(count)]
            for kind in COLUMN_KINDS
        )
        rows.append([f"{n:,}", *(f"{count - each.count('arbitrary')} of {count}" for each in grades)])
    print_table(["Rows", *COLUMN_KINDS], rows)


def planted() -> None:
    """Three round groups in four columns. Found means k = 3 and a grade above arbitrary."""
    gaps, count, draws, rows = (6, 5, 4, 3, 2), 8, Shapes(UNSEEN_SEED), []
    for size in (20, 100, 500):
        row = [str(3 * size)]
        for gap in gaps:
            centres = gap / np.sqrt(2) * np.eye(3, 4)
            answers = [segment(_frame(np.vstack(draws.blobs(centres, size)))) for _ in range(count)]
            grades = [found.grade for found in answers if found.k == 3 and found.grade != "arbitrary"]
            row.append(f"{len(grades)} ({grades.count('distinct groups')})")
        rows.append(row)
    print_table([f"Rows; found (as distinct) of {count}", *(f"{gap}σ apart" for gap in gaps)], rows)


def _prepared(folder: Path) -> Iterator[BatterySet]:
    for name, frame, truth in labelled(folder):
        prepared = prepare(frame, scaling="auto", missing="auto")
        labels = truth.factorize()[0][prepared.rows] + 1
        yield BatterySet(name, prepared.X, labels, truth.nunique(), frozenset())


@dataclass(frozen=True)
class _Trial(Contest):
    """Trials on one table share the cut search's runs."""

    cuts: dict[int, list[Candidate]] = field(default_factory=dict)

    def latecomers(self, linked: LinkedPoints, k: int, low: int) -> list[Candidate]:
        if k not in self.cuts:
            self.cuts[k] = super().latecomers(linked, k, low)
        return self.cuts[k]


def _without_each_part(each: BatterySet) -> dict[str, float]:
    """The ARI on the rule's own sample."""
    random, high = RandomState(0), max(12, each.k + 4)
    whole = _Trial(draw(each.X, high, random), 0.0, random, UNWATCHED)
    pool, truth = whole.pool(2, high), each.labels[whole.sample.rows]
    trials: dict[str, tuple[Contest, list[Candidate]]] = {"Nothing": (whole, pool)}
    for term in fields(Weights):
        trials[term.name] = replace(whole, weights=Weights(**{term.name: 0})), pool
    for family in ("kmeans", "mixture", "graph", "density"):
        trials[f"{family} candidates"] = whole, [one for one in pool if one.family != family]
    trials["cut search candidates"] = replace(whole, cuts={k: [] for k in range(high + 1)}), pool
    winners = {part: next(contest.rank(rest, 2, high))[1].labels for part, (contest, rest) in trials.items()}
    return {part: adjusted_rand_score(truth[truth > 0], found[truth > 0]) for part, found in winners.items()}


def parts(folder: Path) -> None:
    collections = {
        "labelled": _prepared(folder),
        "shapes": battery(folder, "shapes"),
        "battery": battery(folder),
        "generated": clustered(UNSEEN_SEED),
    }
    means = {name: pd.DataFrame(map(_without_each_part, sets)).mean() for name, sets in collections.items()}
    print_table(["Left out", *collections], pd.DataFrame(means).map("{:.3f}".format).itertuples())


def _answer(rows: int, k: int | None, n_categories: int) -> float:
    """The CPU-seconds of an answer with its grade."""
    random = RandomState(0)
    frame = _frame(random.normal(random.normal(0, 2, (5, 13))[random.randint(5, size=rows)]))
    words = {f"kind {place}": random.choice(list("abcd"), rows) for place in range(n_categories)}
    frame = frame.assign(**words)
    return cpu(lambda: segment(frame, k=k, categories=list(words)).grade)[1]


def growth() -> None:
    cases = [(5000, None, 0), (50_000, None, 0), (50_000, 5, 0), (500_000, None, 0), (500_000, None, 3)]
    measured = ((case, in_fresh_process(_answer, *case)) for case in cases)
    rows = (
        [f"{n:,}", k or "", words, f"{took:.1f}", f"{peak:.0f}"] for (n, k, words), (took, peak) in measured
    )
    print_table(["Rows of 13 numbers", "k given", "Category columns", "CPU-s", "Peak MB"], rows)


PARTS = {"tables": tables, "parts": parts, "false-alarms": false_alarms, "planted": planted, "growth": growth}

if __name__ == "__main__":
    PARTS[sys.argv[1]](*map(Path, sys.argv[2:]))  # type: ignore[operator]
