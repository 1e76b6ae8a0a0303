"""The visitor's k-means runs and their starts. The softmax and TELL pages use the first run's centres."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms import SteppedKMeans, UserError, first_row_order, matching_order
from data.view import sample_rows
from lab import catalog
from lab.settings import SEED, K
from lab.specs import Change, Setting
from ui.jobs.work import fit
from ui.scene.fits import Run
from ui.session.events import Event
from ui.session.lab import Lab

from .. import controls
from ..text import remark

_DRAWN = {"best": ("k-means++", 10), "plus": ("k-means++", 1), "random": ("random", 1)}


@dataclass(frozen=True)
class Start:
    """The settings that make one start."""

    kind: Setting[str]
    seed: Setting[int]
    rows: Setting[tuple[int, ...]]
    centres: Setting[tuple[tuple[float, ...], ...]]

    def at(self, centres: NDArray[Any]) -> tuple[Change, ...]:
        return self.kind.to("hand"), self.centres.to(centres.tolist()), K.to(len(centres))


A = Start(catalog.START, SEED, catalog.ROWS, catalog.CENTRES)
B = Start(catalog.START_B, catalog.SEED_B, catalog.ROWS_B, catalog.CENTRES_B)


def _spare_points(lab: Lab, taken: NDArray[Any]) -> list[int]:
    """Positions of the points that fill those taken up to k. All differ."""
    X, count = lab.dataset.prepared.X, lab.k - len(taken)
    seen, spare = {tuple(point) for point in taken}, list[int]()
    for position in (
        np.random.RandomState(lab[SEED]).permutation(sample_rows(len(X), 20_000)) if count else ()
    ):
        if tuple(X[position]) not in seen:
            seen.add(tuple(X[position]))
            spare.append(int(position))
        if len(spare) == count:
            break
    # If the sample has too few distinct points, any will do: k-means re-seeds an empty cluster.
    return spare + [0] * (count - len(spare))


def _placed_centres(lab: Lab, start: Start) -> NDArray[Any]:
    """Cut or filled up to k."""
    X = lab.dataset.prepared.X
    placed = [centre for centre in lab[start.centres] if len(centre) == X.shape[1]][: lab.k]
    return np.array([*placed, *X[_spare_points(lab, np.array(placed))]])


def chosen_positions(lab: Lab, start: Start) -> list[int]:
    """Cut or filled up to k."""
    prepared, chosen = lab.dataset.prepared, lab[start.rows][: lab.k]
    rows = prepared.rows
    if unused := np.setdiff1d(chosen, rows).tolist():
        raise UserError(
            f"Row {unused[0]} cannot be a start: it is not among the rows in use ({rows[0]} to {rows[-1]}, "
            "less any that were skipped). Choose another."
        )
    positions: list[int] = rows.searchsorted(chosen).tolist()
    return positions + _spare_points(lab, prepared.X[positions])


def kmeans_run(lab: Lab, start: Start = A, match: Run | None = None) -> Run:
    """The run from a start, numbered to `match` another if its centres were drawn at random."""
    kind, k, dataset = lab[start.kind], lab.k, lab.dataset
    if kind in _DRAWN:
        init, tries = _DRAWN[kind]
        fitted = fit(
            dataset, SteppedKMeans, n_clusters=k, init=init, n_init=tries, random_state=lab[start.seed]
        )
    else:
        given = (
            _placed_centres(lab, start)
            if kind == "hand"
            else dataset.prepared.X[chosen_positions(lab, start)]
        )
        fitted = fit(dataset, SteppedKMeans, n_clusters=k, init=given)
    labels = fitted.value.labels_
    # A centre must keep its colour from one drag to the next, and B's their numbers for checking by hand.
    if kind == "hand" or (kind == "rows" and match):
        return Run(fitted, np.arange(k), by_hand=kind == "hand")
    order = matching_order(labels, match.labels, k) if match else first_row_order(labels, k)
    return Run(fitted, order, by_hand=False)


def row_controls(lab: Lab, start: Start = A) -> None:
    rows, shown = lab.dataset.prepared.rows, lab[start.rows]
    if len(shown) < lab.k and np.isin(shown, rows).all():
        shown = tuple(rows[chosen_positions(lab, start)].tolist())
    controls.numbers(start.rows, "Starting rows", True, "Rows count from 0.", shown, count=K)
    if len(shown) > lab.k:
        remark(f"k is {lab.k}, so the rest of these rows are not used.")


def start_controls(lab: Lab, start: Start = A, label: str = "Start") -> None:
    kind = controls.choice(start.kind, label)
    if kind == "rows":
        row_controls(lab, start)
    elif kind != "hand":
        controls.seed(start.seed)


def place_centres(lab: Lab, event: Event) -> None:
    """Take the centres as they now stand on the plot. An untouched one keeps its other coordinates."""
    view, start = lab.dataset.view, B if event.details.get("panel") == "second" else A
    before = _placed_centres(lab, start)
    untouched = {tuple(xy): centre for xy, centre in zip(view.project(before), before, strict=True)}
    places = np.array(event.details["xy"], dtype=float).reshape(-1, 2)
    lab.set(*start.at(np.array([untouched.get(tuple(xy), view.lift(xy)) for xy in places])))
