"""Tables to check a hierarchy, DBSCAN or a mixture by hand."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors

from algorithms import SteppedDBSCAN, SteppedGaussianMixture
from data import Prepared
from lab.homework import MOST_LISTED, point_text
from lab.settings import TABLES
from ui.scene.hierarchy import Tree, linkage_distances

from .. import controls
from ..text import remark
from ..visit import current
from .homework import MOST_ROWS, show_table

_MOST_NUMBERS = 200_000
"""Covariances are listed whole, so those of many columns are listed for fewer steps."""

Tables = Iterator[tuple[str, str, pd.DataFrame]]
"""Each with its title and the name of its file."""


def offer(about: str, make: Callable[..., Tables], *arguments: Any) -> None:
    """`make(prepared, *arguments)` runs only once they are opened."""
    lab = current()
    with controls.expander(TABLES, f"Tables: {about}"):
        if not lab[TABLES]:
            return
        if len(lab.dataset.prepared.X) > MOST_LISTED:
            remark(
                f"A table has at most {MOST_ROWS} lines.",
                f"Distances and members need {MOST_LISTED} rows or fewer.",
            )
        for title, name, frame in make(lab.dataset.prepared, *arguments):
            show_table(title, name, frame)


def _listed(prepared: Prepared, positions: NDArray[Any]) -> str:
    few = len(prepared.X) <= MOST_LISTED
    return ", ".join(map(str, np.sort(prepared.rows[positions]))) if few else f"{len(positions):,} of them"


def _square(names: list[str], values: NDArray[Any]) -> pd.DataFrame:
    return pd.DataFrame({"rows": names, **dict(zip(names, values.T, strict=True))})


def _distances(prepared: Prepared) -> Tables:
    if len(prepared.X) <= MOST_LISTED:
        names = list(map(str, prepared.rows))
        yield "Distances between the points", "distances", _square(names, cdist(prepared.X, prepared.X))


def hierarchy(prepared: Prepared, tree: Tree) -> Tables:
    model = tree.fitted.value
    merges = [
        (number, *(_listed(prepared, rows) for rows in tree.halves(step)), step.height, step.n_clusters)
        for number, step in list(enumerate(model.history_))[1:][-MOST_ROWS:]
    ]
    yield (
        "Merges",
        "merges",
        pd.DataFrame(merges, columns=["merge", "rows", "with rows", "distance", "clusters"]),
    )
    yield from _distances(prepared)
    if len(prepared.X) <= MOST_LISTED:
        groups = tree.groups(tree.k)
        between = _square(
            [_listed(prepared, rows) for rows in groups], linkage_distances(prepared.X, groups, model.linkage)
        )
        yield f"Distances between the {tree.k} clusters", "cluster-distances", between


def dbscan(prepared: Prepared, model: SteppedDBSCAN) -> Tables:
    labels = model.labels_[:MOST_ROWS]
    core = np.isin(np.arange(len(labels)), model.core_sample_indices_)
    kinds = np.where(core, "core", np.where(labels < 0, "noise", "border"))
    each = pd.DataFrame({"row": prepared.rows[:MOST_ROWS], "kind": kinds, "cluster": labels})
    if len(prepared.X) <= MOST_LISTED:
        # The search that DBSCAN itself uses, so that a point exactly ε away falls the same way.
        near = NearestNeighbors().fit(prepared.X).radius_neighbors(prepared.X, model.eps_)[1]
        each.insert(1, "within ε", [_listed(prepared, rows) for rows in near])
        each.insert(2, "count", list(map(len, near)))
    yield "Points", "points", each
    steps = [
        (number, step.kind, "" if step.cluster < 0 else str(step.cluster), _listed(prepared, step.rows))
        for number, step in enumerate(model.history_[:MOST_ROWS])
    ]
    yield "Steps", "steps", pd.DataFrame(steps, columns=["step", "action", "cluster", "rows"])
    yield from _distances(prepared)


def mixture(prepared: Prepared, model: SteppedGaussianMixture, order: NDArray[Any]) -> Tables:
    by_number, tied = order.argsort(), model.covariance_type == "tied"
    fitted = [step for step in model.history_ if step.kind != "E"]
    most = max(2, min(MOST_ROWS // len(order), _MOST_NUMBERS // (len(order) * prepared.X.shape[1] ** 2)))
    parameters = [
        (
            step.iteration,
            number,
            step.weights[j],
            point_text(step.means[j]),
            point_text(np.atleast_1d(step.covariances if tied else step.covariances[j])),
            step.log_likelihood,
        )
        for step in [*fitted[:-1][: most - 1], fitted[-1]]
        for number, j in enumerate(by_number)
    ]
    columns = ["M step", "Gaussian", "weight", "mean", "covariance", "log-likelihood"]
    title = "The start, and each M step" if len(fitted) <= most else "The first M steps, and the last"
    yield title, "steps", pd.DataFrame(parameters, columns=columns)
    for which, step in (("first", fitted[0]), ("last", fitted[-1])):
        shares = pd.DataFrame(step.responsibilities(prepared.X[:MOST_ROWS])[:, by_number]).add_prefix(
            "Gaussian "
        )
        shares.insert(0, "row", prepared.rows[:MOST_ROWS])
        yield f"Responsibilities at the {which} E step", f"responsibilities-{which}", shares
