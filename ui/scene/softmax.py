"""Soft membership. The browser takes the softmax of the distances sent here, so τ needs no server."""

import numpy as np

from algorithms import squared_distances, tau_range
from data.view import View, sample_rows

from .fits import Run
from .marks import Centres, Field, Matrix, Regions, Rings
from .parts import cells_axis, plane, points, view_note, with_table
from .stage import Plot, Scene, Sheet, Temperature

MOST_POINTS = 5000
MOST_MEMBERSHIPS = 100_000
ROWS_KEPT_IN_ORDER = 40


def memberships(view: View, run: Run, show: str | int, selected: int) -> Scene:
    centres, prepared = run.centres(), view.prepared
    k = len(centres)
    chosen = min(int(view.drawn.searchsorted(selected)), len(view.drawn) - 1)
    among = np.union1d(sample_rows(len(view.drawn), min(MOST_POINTS, MOST_MEMBERSHIPS // k)), [chosen])
    rows = prepared.rows[view.drawn[among]]
    distances = squared_distances(prepared.X[view.drawn[among]], centres)
    low, high = tau_range(prepared.X, centres)

    in_order = len(among) <= ROWS_KEPT_IN_ORDER
    margins = np.ptp(np.sort(distances)[:, :2], axis=1)
    order = np.arange(len(among)) if in_order else np.lexsort((-margins, distances.argmin(axis=1)))
    row_axis = (
        cells_axis(len(among), "row", downwards=True, names=list(map(str, rows)) if len(rows) <= 24 else None)
        if in_order
        else cells_axis(len(among), "rows, by nearest centre", downwards=True, hidden=True)
    )
    matrix = Plot(
        "matrix",
        f"The {len(among):,} × {k} membership matrix",
        cells_axis(k, "cluster"),
        row_axis,
        [Matrix(order, rows=rows)],
        wide=True,
    )
    titles = {
        "blend": "Membership, all clusters blended",
        "entropy": "Entropy: stronger colour is less certain",
    }
    xy, offsets = view.project(centres), view.off_plane(centres)
    picture = plane(
        view,
        titles.get(str(show), f"Membership of cluster {show}: from 0 (clear) to 1 (full colour)"),
        Field(xy, offsets, show=show),
        Regions(xy, offsets, outline=True),
        points(view, among=among, soft=True, pick="select"),
        Rings(view.xy[chosen]),
        Centres(xy),
    )
    point = int(among.searchsorted(chosen))
    header = ["cluster", "d²", "exp(−d²/τ)", "membership"]
    arithmetic = Sheet("point", f"Row {rows[point]} (ringed)", header=header, point=point)
    return Scene(
        [""],
        [picture, matrix, arithmetic],
        with_table("matrix", "point", max(k, len(among) if in_order else 0)),
        note=view_note(view, regions=True, drawn=len(among)),
        invitation="Click a point to see its arithmetic.",
        temperature=Temperature(low, high, k, distances),
    )
