"""Small plots of several methods, with matched colours."""

import math
from dataclasses import replace

import numpy as np

from data.view import View, sample_rows
from data.wording import listed

from .fits import MOST_ROWS, Standings, truth_ari
from .marks import Points
from .parts import axis, plane, points, view_note
from .stage import Grid, Panel, Plot, Scene, Sheet

MOST_POINTS = 5000


def _grid(areas: list[str]) -> Grid:
    """As many rows as keep the cells roughly square on a laptop."""
    down = round(math.sqrt(len(areas) / 1.6))
    across = math.ceil(len(areas) / down)
    cells = areas + ["."] * (down * across - len(areas))
    rows = [" ".join(cells[row * across : (row + 1) * across]) for row in range(down)]
    return Grid(rows, f"repeat({across}, minmax(0, 1fr))", f"repeat({down}, minmax(0, 1fr))")


def _small(view: View, area: str, title: str, dots: Points, foot: str) -> Plot:
    x = axis(view.xy[:, 0], foot, hidden=True)
    return replace(plane(view, title, dots, area=area, bare=True), x=x, wide=False)


def side_by_side(view: View, standings: Standings, first: str, second: str) -> Scene:
    entries, among = standings.entries, sample_rows(len(view.drawn), MOST_POINTS)
    drawn = view.drawn[among]
    finished = {method: entry.labels for method, entry in entries.items() if entry.labels is not None}
    panels = list[Panel]()
    for method, entry in entries.items():
        if entry.labels is None:
            panels.append(Sheet(method, entry.name, foot=entry.trouble))
            continue
        score = truth_ari(view.prepared, entry.labels)
        figures = [
            "" if score is None else f"ARI {score:.2f}",
            "" if entry.silhouette is None else f"silhouette {entry.silhouette:.2f}",
            f"{entry.seconds:.2f} s",
        ]
        dots = points(view, entry.labels[drawn], among)
        panels.append(_small(view, method, entry.name, dots, " · ".join(filter(None, figures))))

    names = f"{entries[first].name} and {entries[second].name}"
    if first in finished and second in finished:
        differs = finished[first] != entries[second].matched_to(finished[first]).labels
        caption = f"{names} disagree on {differs.sum():,} of {len(differs):,} points ({differs.mean():.1%})."
        dots = points(view, np.where(differs[drawn], 5, -1), among, names=["Placed differently"] * 6)
        panels.append(_small(view, "differences", "Where they disagree", dots, f"crosses: {names}"))
    else:
        caption = f"{names} can be compared once both have labels."
    noisy = [entries[method].name for method, labels in finished.items() if labels.min() < 0]
    noise = f"Grey points of {listed(noisy)} are noise: they are in no cluster." if noisy else ""
    sampled = f"All are fitted on the same {MOST_ROWS:,} rows; the rest copy their nearest."
    note = view_note(view, noise, sampled if len(view.prepared.X) > MOST_ROWS else "", drawn=len(drawn))
    return Scene([caption], panels, _grid([*entries, "differences"]), note=note)
