"""Small plots of several methods, with matched colours."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from data.view import View, sample_rows
from data.wording import listed

from .fits import Standing, Standings, compared_rows, truth_ari
from .marks import Points
from .parts import axis, plane, points, view_note
from .stage import Grid, Panel, Plot, Scene, Sheet

MOST_POINTS = 5000


def _grid(areas: list[str]) -> Grid:
    """The scores, beside as many rows as keep the cells roughly square on a laptop."""
    down = round(math.sqrt(len(areas) / 1.3))
    across = math.ceil(len(areas) / down)
    cells = areas + ["."] * (down * across - len(areas))
    rows = [" ".join([*cells[row * across : (row + 1) * across], "scores"]) for row in range(down)]
    return Grid(rows, f"repeat({across}, minmax(0, 1fr)) min-content", f"repeat({down}, minmax(0, 1fr))")


def _written(value: float | None) -> str:
    return "–" if value is None else f"{value:z.2f}".replace("-", "−")


def _scores(entries: Sequence[Standing], agreements: Sequence[float | None]) -> Sheet:
    rows = [
        [
            entry.name + ("†" if not entry.converged else ""),
            "–" if entry.labels is None else str(len(np.unique(entry.labels[entry.labels >= 0]))),
            _written(agreement),
            ("*" if entry.noise > 0 and entry.silhouette is not None else "") + _written(entry.silhouette),
            _written(None if entry.labels is None else entry.seconds),
        ]
        for entry, agreement in zip(entries, agreements, strict=True)
    ]
    table = [["method", "k", "ARI", "silhouette", "time"], *rows]
    if all(agreement is None for agreement in agreements):
        table = [row[:2] + row[3:] for row in table]
    noisy = [
        f"{max(entry.noise, 0.001):.1%} of the rows for {entry.name}"
        for entry in entries
        if entry.noise and entry.silhouette is not None
    ]
    stuck = [entry.name for entry in entries if not entry.converged]
    foot = f"* The silhouette leaves out noise, which flatters it: {listed(noisy)}. " if noisy else ""
    foot += f"† {listed(stuck)} did not converge, so trust those labels less." if stuck else ""
    return Sheet("scores", "Scores", table[1:], header=table[0], foot=foot)


def _small(view: View, area: str, title: str, dots: Points, foot: str) -> Plot:
    x = axis(view.xy[:, 0], foot, hidden=True)
    return replace(plane(view, title, dots, area=area, bare=True), x=x, wide=False)


def side_by_side(view: View, standings: Standings, first: str, second: str) -> Scene:
    entries, among = standings.entries, sample_rows(len(view.drawn), MOST_POINTS)
    drawn = view.drawn[among]
    finished = {method: entry.labels for method, entry in entries.items() if entry.labels is not None}
    agreements = {method: truth_ari(view.prepared, labels) for method, labels in finished.items()}
    panels: list[Panel] = [_scores(list(entries.values()), list(map(agreements.get, entries)))]
    for method, entry in entries.items():
        if entry.labels is None:
            panels.append(Sheet(method, entry.name, foot=entry.trouble))
            continue
        foot = " " if agreements[method] is None else f"ARI {_written(agreements[method])}"
        dots = points(view, entry.labels[drawn], among)
        panels.append(_small(view, method, entry.name, dots, foot if entry.converged else "did not converge"))

    names = f"{entries[first].name} and {entries[second].name}"
    if first in finished and second in finished:
        differs = finished[first] != entries[second].matched_to(finished[first]).labels
        caption = f"{names} disagree on {differs.sum():,} of {len(differs):,} points ({differs.mean():.1%})."
        dots = points(view, np.where(differs[drawn], 5, -1), among, names=["Placed differently"] * 6)
        panels.append(
            _small(
                view, "differences", "Disagreement", dots, f"{entries[first].name} / {entries[second].name}"
            )
        )
    else:
        caption = f"{names} can be compared once both have labels."
    noisy = [entries[method].name for method, labels in finished.items() if labels.min() < 0]
    noise = f"Grey points of {listed(noisy)} are noise: they are in no cluster." if noisy else ""
    fitted = compared_rows(view.prepared.X)
    sampled = f"All are fitted on the same {fitted:,} rows; the rest copy their nearest."
    note = view_note(view, noise, sampled if len(view.prepared.X) > fitted else "", drawn=len(drawn))
    return Scene([caption], panels, _grid([*entries, "differences"]), note=note)
