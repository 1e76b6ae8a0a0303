"""`segment` with no options: how good its answer is, how often its grade misleads, and what it costs.

Run `python -m benchmarks.answers PART [DATA_FOLDER]`, where PART is one of `PARTS`.
"""

import sys
import time
from collections.abc import Iterator
from copy import copy
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import RandomState
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.mixture import GaussianMixture

from algorithms import UserError
from algorithms._pace import UNWATCHED
from algorithms.selection._run import Run
from algorithms.selection._sample import shuffled_rows
from algorithms.selection._score import Weights
from algorithms.selection._table import Table
from algorithms.selection._weighed import Request
from algorithms.variables import check_known, check_variables
from data import prepare
from segments import FoundSegments, segment

from .common import battery, in_fresh_process, print_table, timed
from .generated import COLUMN_KINDS, WORD_KINDS, Points, Shapes, frame_without_groups
from .one_cloud import CLOUD_KINDS, one_cloud

UNSEEN_SEED = 2024  # The search was developed on other seeds.
TABLES_OF_EACH_SIZE = {15: 6, 30: 6, 100: 5, 500: 3, 3000: 1, 20_000: 1}
COLLECTIONS = ("labelled", "mixed")

cpu = partial(timed, clock=time.process_time)


def labelled(folder: Path, collection: str = "labelled") -> Iterator[tuple[str, pd.DataFrame, pd.Series]]:
    for path in sorted((folder / collection).glob("*.csv.gz")):
        frame = pd.read_csv(path)
        yield path.name.removesuffix(".csv.gz"), frame.drop(columns="label"), frame["label"]


def agreement(truth: pd.Series, found: FoundSegments) -> float:
    return float(adjusted_rand_score(truth, found.labels.fillna(-1).astype(int)))


def for_peers(frame: pd.DataFrame) -> Points:
    """Z-scores and one-hot columns, on at most 50 principal components."""
    numbers = frame.select_dtypes("number")
    Z = pd.get_dummies(frame.assign(**((numbers - numbers.mean()) / numbers.std()).fillna(0)), dtype=float)
    return PCA(50, random_state=0).fit_transform(Z) if Z.shape[1] > 50 else Z.to_numpy(float)


def silhouette_loop(Z: Points) -> np.ndarray:
    cuts = (KMeans(k, n_init=10, random_state=0).fit_predict(Z) for k in range(2, min(21, len(Z))))
    return max(cuts, key=lambda labels: silhouette_score(Z, labels))


def measures(frame: pd.DataFrame, truth: pd.Series) -> dict[str, float]:
    Z, k = for_peers(frame), truth.nunique()
    (found, first), (looped, theirs) = cpu(partial(segment, frame)), cpu(partial(silhouette_loop, Z))
    grade, grading = cpu(lambda: found.grade)
    score = agreement(truth, found)
    mixture = GaussianMixture(k, reg_covar=0.1, n_init=3, random_state=0).fit_predict(Z)
    return {
        "`segment`": score,
        "Silhouette loop": adjusted_rand_score(truth, looped),
        "Best of three": max(agreement(truth, each) for each in [found, *found.alternatives()]),
        "k given": agreement(truth, segment(frame, k=k)),
        "Mixture, k given": adjusted_rand_score(truth, mixture),
        "Missed": grade == "arbitrary" if score >= 0.5 else np.nan,
        "CPU-s": first,
        "With the grade": first + grading,
        "Loop, CPU-s": theirs,
    }


def tables(folder: Path, *collections: Path) -> None:
    """A missed table is one that is graded arbitrary although its ARI is 0.5 or more."""
    for collection in map(str, collections or COLLECTIONS):
        rows = {name: measures(frame, truth) for name, frame, truth in labelled(folder, collection)}
        table = pd.DataFrame.from_dict(rows, orient="index").astype(float)
        table.loc["Mean"] = table.mean()
        print_table([collection, *table], table.map("{:.3f}".format).itertuples())


def _frame(values: Points) -> pd.DataFrame:
    return pd.DataFrame(values).add_prefix("v")


def _is_graded(frame: pd.DataFrame) -> bool:
    """A tiny table of categories can be refused as free text, which claims no groups."""
    try:
        return segment(frame).grade != "arbitrary"
    except UserError:
        return False


def false_alarms() -> None:
    random = RandomState(UNSEEN_SEED)
    for make, kinds in ((frame_without_groups, [*COLUMN_KINDS, *WORD_KINDS]), (one_cloud, [*CLOUD_KINDS])):
        rows = []
        for n, count in TABLES_OF_EACH_SIZE.items():
            frames = ([make(kind, n, random) for _ in range(count)] for kind in kinds)
            alarms = (sum(map(_is_graded, each)) for each in frames)
            rows.append([f"{n:,}", *(f"{each} of {count}" for each in alarms)])
        print_table(["Rows", *kinds], rows)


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


def _without_each_part(table: Table, truth: np.ndarray) -> dict[str, float]:
    """The ARI of one run's winner, on its own sample. A truth of 0 is noise."""
    random, high = RandomState(0), max(12, int(truth.max()) + 4)
    request = Request(table, np.ones(len(table.variables), dtype=bool), 2, high)
    whole = Run(request, shuffled_rows(table.X, high, random), random, UNWATCHED)
    whole.add_cut_searches(UNWATCHED)
    truth = truth[whole.sample.rows]

    def score(weights: Weights, left_out: str = "") -> float:
        run = copy(whole)
        vars(run).pop("_board", None)
        run.request = replace(request, weights=weights)
        run.pool = [each for each in whole.pool if each.family != left_out]
        return float(adjusted_rand_score(truth[truth > 0], run.contenders(UNWATCHED)[0][1].labels[truth > 0]))

    families = ("kmeans", "mixture", "graph", "density", "cut search")
    return (
        {"Nothing": score(Weights())}
        | {term.name: score(Weights(**{term.name: 0})) for term in fields(Weights)}
        | {f"{family} candidates": score(Weights(), family) for family in families}
    )


def _searched(folder: Path, collection: str) -> Iterator[tuple[Table, np.ndarray]]:
    if collection in COLLECTIONS:
        for _, frame, truth in labelled(folder, collection):
            prepared = prepare(frame, scaling="auto", missing="auto")
            yield (
                Table(prepared.X, prepared.known, prepared.variables),
                truth.factorize()[0][prepared.rows] + 1,
            )
    else:
        for each in battery(folder, collection):
            X = each.X
            yield Table(X, check_known(None, X.shape), check_variables(None, X.shape[1])), each.labels


def parts(folder: Path) -> None:
    means = {
        name: pd.DataFrame(_without_each_part(*each) for each in _searched(folder, name)).mean()
        for name in (*COLLECTIONS, "shapes")
    }
    print_table(["Left out", *means], pd.DataFrame(means).map("{:.3f}".format).itertuples())


def _answer(rows: int, columns: int, levels: int) -> float:
    """The CPU-seconds of an answer with its grade, for five groups in some numbers and three categories."""
    random = RandomState(0)
    groups = random.randint(5, size=rows)
    frame = _frame(random.normal(random.normal(0, 2, (5, columns))[groups]))
    for name in ("kind a", "kind b", "kind c"):
        level = (groups * levels // 5 + random.randint(2 * levels // 5, size=rows)) % levels
        frame[name] = np.char.add("level ", level.astype(str))
    return cpu(lambda: segment(frame).grade)[1]


def growth() -> None:
    cases = [(5000, 13, 5), (50_000, 13, 5), (500_000, 13, 5), (5000, 130, 5), (5000, 13, 50)]
    measured = ((case, in_fresh_process(_answer, *case)) for case in cases)
    rows = ([f"{n:,}", m, levels, f"{took:.1f}", f"{peak:.0f}"] for (n, m, levels), (took, peak) in measured)
    print_table(["Rows", "Numbers", "Levels of each of 3 categories", "CPU-s", "Peak MB"], rows)


PARTS = {"tables": tables, "parts": parts, "false-alarms": false_alarms, "planted": planted, "growth": growth}

if __name__ == "__main__":
    PARTS[sys.argv[1]](*map(Path, sys.argv[2:]))  # type: ignore[operator]
