"""The visitor's k-means runs and their starts. The softmax and TELL pages use the first run's centres."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms import SteppedKMeans, first_row_order, matching_order
from data.view import sample_rows

from . import controls
from .scene.fits import Run
from .state import Lab
from .text import remark
from .work import fit

_DRAWN = {"best": ("k-means++", 10), "plus": ("k-means++", 1), "random": ("random", 1)}


def _spare_points(lab: Lab, taken: NDArray[Any], count: int) -> list[int]:
    """Positions of some points that differ from each other and from those taken."""
    X = lab.dataset.prepared.X
    seen, spare = {tuple(point) for point in taken}, list[int]()
    for position in np.random.RandomState(lab["seed"]).permutation(sample_rows(len(X), 20_000)):
        if len(spare) == count:
            break
        if tuple(X[position]) not in seen:
            seen.add(tuple(X[position]))
            spare.append(int(position))
    # With too few distinct points, any will do: the fit then says what is wrong.
    return spare + [0] * (count - len(spare))


def _given_centres(lab: Lab, which: str) -> NDArray[Any]:
    """The chosen rows or placed centres, cut or filled up to k."""
    prepared, k = lab.dataset.prepared, lab["k"]
    X, rows = prepared.X, prepared.rows
    if lab[f"start{which}"] == "hand":
        placed = [centre for centre in lab[f"centres{which}"] if len(centre) == X.shape[1]][:k]
        centres = np.array(placed + X[_spare_points(lab, np.array(placed), k - len(placed))].tolist())
        lab.set(**{f"centres{which}": centres.tolist()})
        return centres
    chosen = list(lab[f"rows{which}"][:k])
    if unused := np.setdiff1d(chosen, rows).tolist():
        raise ValueError(
            f"Row {unused[0]} cannot be a start: it is not among the rows in use ({rows[0]} to {rows[-1]}, "
            "less any that were skipped). Choose another."
        )
    positions = rows.searchsorted(chosen).tolist()
    positions += _spare_points(lab, X[positions], k - len(positions))
    # Rows beyond k stay in the list, since k may be lower only for a moment.
    lab.set(**{f"rows{which}": [*rows[positions].tolist(), *lab[f"rows{which}"][k:]]})
    return X[positions]


def kmeans_run(lab: Lab, which: str = "", match: Run | None = None) -> Run:
    """The first run, or with `which="_b"` the second, numbered to `match` the first."""
    start, k = lab[f"start{which}"], lab["k"]
    if start in _DRAWN:
        init, tries = _DRAWN[start]
        seed = lab[f"seed{which}"]
        fitted = fit(lab.dataset, SteppedKMeans, n_clusters=k, init=init, n_init=tries, random_state=seed)
    else:
        fitted = fit(lab.dataset, SteppedKMeans, n_clusters=k, init=_given_centres(lab, which).tolist())
    labels = fitted.value.labels_
    if start == "hand" and not match:  # A centre must keep its colour from one drag to the next.
        return Run(fitted, np.arange(k), by_hand=True)
    order = matching_order(labels, match.labels, k) if match else first_row_order(labels, k)
    return Run(fitted, order, start == "hand")


def start_controls(lab: Lab, which: str = "", label: str = "Start") -> None:
    start = controls.choice(f"start{which}", label)
    if start == "rows":
        # Filling the list up first lets the box show the rows that will be used.
        if (
            len(lab[f"rows{which}"]) != lab["k"]
            and np.isin(lab[f"rows{which}"], lab.dataset.prepared.rows).all()
        ):
            _given_centres(lab, which)
        controls.numbers(f"rows{which}", "Starting rows", True, "Rows count from 0.", count="k")
        if len(lab[f"rows{which}"]) > lab["k"]:
            remark(f"k is {lab['k']}, so the rest of these rows are not used.")
    elif start != "hand":
        controls.seed(f"seed{which}")


def place_centres(lab: Lab, which: str, event: Mapping[str, Any]) -> None:
    """Take the centres as they now stand on the plot. An untouched one keeps its other coordinates."""
    view = lab.dataset.view
    before = np.array(lab[f"centres{which}"]).reshape(-1, len(view.origin))
    untouched = {tuple(xy): centre for xy, centre in zip(view.project(before), before, strict=True)}
    try:
        places = np.array(event.get("xy"), dtype=float).reshape(-1, 2)
    except (TypeError, ValueError):
        return
    centres = [untouched.get(tuple(xy), view.lift(xy)).tolist() for xy in places]
    lab.set(**{f"centres{which}": centres}, k=len(centres))
