"""Small plots of several methods, with matched colours."""

import numpy as np

from data.view import View, sample_rows

from .fits import MOST_ROWS, Standings, truth_ari
from .parts import Scene, plane, points, sheet, view_note

MOST_POINTS = 5000


def side_by_side(view: View, standings: Standings, first: str, second: str) -> Scene:
    entries, among = standings.entries, sample_rows(len(view.drawn), MOST_POINTS)
    drawn = view.drawn[among]
    finished = {method: entry.labels for method, entry in entries.items() if entry.labels is not None}
    panels = []
    for method, entry in entries.items():
        if entry.labels is None:
            panels.append(sheet(method, entry.name, rows=[], foot=entry.trouble))
            continue
        score = truth_ari(view.prepared, entry.labels)
        figures = [
            "" if score is None else f"ARI {score:.2f}",
            "" if entry.silhouette is None else f"silhouette {entry.silhouette:.2f}",
            f"{entry.seconds:.2f} s",
        ]
        dots = points(view, entry.labels[drawn], among)
        panels.append(plane(view, entry.name, dots, area=method, bare=True, wide=False))
        panels[-1]["x"]["label"] = " · ".join(filter(None, figures))

    names = f"{entries[first].name} and {entries[second].name}"
    if first in finished and second in finished:
        differs = finished[first] != entries[second].matched_to(finished[first]).labels
        caption = f"{names} disagree on {differs.sum():,} of {len(differs):,} points ({differs.mean():.1%})."
        dots = points(view, np.where(differs[drawn], 5, -1), among, names=["Placed differently"] * 6)
        panels.append(plane(view, "Where they disagree", dots, area="differences", bare=True, wide=False))
        panels[-1]["x"]["label"] = f"crosses: {names}"
    else:
        caption = f"{names} can be compared once both have labels."
    total = len(view.prepared.X)
    sampled = f"All are fitted on the same {MOST_ROWS:,} rows; the rest copy their nearest." * (
        total > MOST_ROWS
    )
    cells = [*entries, "differences"]
    return Scene(
        [caption],
        panels,
        areas=[" ".join(cells[:4]), " ".join(cells[4:])],
        columns="repeat(4, minmax(0, 1fr))",
        rows="1fr 1fr",
        note=view_note(
            view,
            "HDBSCAN chooses its own number of clusters; its grey points are noise.",
            sampled,
            drawn=len(drawn),
        ),
    )
