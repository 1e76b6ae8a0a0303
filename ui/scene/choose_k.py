"""Choosing k: one frame for each k, with the persistence or with all the evidence."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms import Criterion, Persistence, Recommendation, matching_order, renumber
from data.view import View, sample_rows

from .fits import Fit
from .marks import Bars, Ellipses, Labels, Line, Rings, Rules
from .parts import axis, beside, ellipses, legend, pairs, plane, points, short, view_note
from .stage import Action, Grid, Plot, Scene
from .wire import Track


def headline(verdict: Recommendation) -> str:
    if verdict.verdict == "clusters":
        others = " or ".join(map(str, verdict.alternatives))
        return f"k = {verdict.k}" + (f" (or else {others})." if others else ".")
    return f"{verdict.verdict.capitalize()}."


def papers_answer(result: Persistence) -> str:
    runner_up = f", with {result.runner_up} as runner-up" if result.runner_up else ""
    return f"The paper's own rule (scatter, k-means) says {result.best_k}{runner_up}."


def _curve(values: Mapping[int, float]) -> NDArray[Any]:
    return pairs(list(values), list(values.values()))


def colourings(view: View, result: Persistence) -> dict[int, NDArray[Any]]:
    """For each k, the number shown for each cluster. From the best k outwards, clusters keep their colour."""
    labels, anchor = result.labels, result.best_k
    orders = {anchor: np.arange(int(labels[anchor].max()) + 1)}
    for k in sorted(labels, key=lambda k: abs(k - anchor))[1:]:
        near = min(orders, key=lambda done: abs(done - k))
        order = matching_order(
            labels[k][view.drawn], renumber(labels[near][view.drawn], orders[near]), int(labels[k].max()) + 1
        )
        orders[k] = np.argsort(np.argsort(order))
    return orders


def _picture(view: View, result: Persistence) -> tuple[Plot, list[int]]:
    orders = colourings(view, result)
    labels, critical, shapes, tags = [], [], [], []
    for k in result.log_beta:
        labels.append(renumber(result.labels[k][view.drawn], orders[k]).astype(np.int16))
        critical.append(int(orders[k][result.critical_cluster[k]]))
        members = np.flatnonzero(result.labels[k] == result.critical_cluster[k])
        xy = view.project(view.prepared.X[members[sample_rows(len(members), 10_000)]])
        shapes.append(ellipses(xy, xy.mean(axis=0)[None], np.ones((len(xy), 1)), deviations=2))
        tags.append(xy[xy[:, 1].argmax()])
    texts = [[f"{cluster} sets β"] for cluster in critical]
    marks = [
        Ellipses(Track(shapes), ink="accent", hidden=result.bandwidth is not None),
        Labels(Track(tags), Track(texts), inks=["accent"], rise=9),
    ]
    return plane(
        view,
        Track([f"k = {k}" for k in result.log_beta]),
        points(view, Track(labels)),
        *marks,
        legend=Track([legend(k) for k in result.log_beta]),
    ), critical


def _by_k(ks: list[int], captions: list[str], panels: list[Plot], grid: Grid, note: str) -> Scene:
    """A scene whose frames stand for values of k."""
    use = Action("use_k", Track([f"Use k = {k} everywhere" for k in ks]))
    return Scene(captions, panels, grid, note=note, actions=[use], counter=[f"k = {k}" for k in ks])


def persistence_bars(view: View, fitted: Fit[Persistence]) -> Scene:
    result = fitted.value
    ks, places = list(result.log_beta), {result.best_k: "winner", result.runner_up: "runner-up"}
    picture, critical = _picture(view, result)
    captions = []
    for k, cluster in zip(ks, critical, strict=True):
        place = f", the {places[k]}" if k in places else ""
        lasts = (
            f"persists for v = {short(result.values[k])}{place}"
            if k in result.values
            else "is where it begins"
        )
        captions.append(
            f"k = {k} {lasts}. Its widest cluster, number {cluster}, "
            f"would split at log β = {short(result.log_beta[k])}."
        )
    k_axis = axis([ks[0] - 0.5, ks[-1] + 0.5], "k", 0, whole=True)
    tops = _curve(result.values)
    staircase = Plot(
        "stairs",
        "log β at which k clusters split",
        k_axis,
        axis(list(result.log_beta.values())),
        [Line(_curve(result.log_beta), stairs=True, dots=True, upto=Track(range(1, len(ks) + 1)))],
        seek=np.array(ks),
    )
    bars = Plot(
        "bars",
        f"Persistence v(k): {result.best_k} wins"
        + (f", then {result.runner_up}" if result.runner_up else ""),
        k_axis,
        axis([0, *tops[:, 1], 1.12 * tops[:, 1].max()], margin=0.02),
        [
            Bars(
                tops,
                inks=[{result.best_k: 0, result.runner_up: 4}.get(k, -1) for k in result.values],
                current=Track(range(-1, len(tops))),
                tips=[f"v({k}) = {short(value, 7)}" for k, value in result.values.items()],
            ),
            Labels(
                tops,
                [{result.best_k: "1st", result.runner_up: "2nd"}.get(k, "") for k in result.values],
                rise=9,
            ),
        ],
        seek=np.array(ks),
    )
    note = view_note(view, "Click a bar to see its clustering.", *result.notes)
    return _by_k(ks, captions, [picture, staircase, bars], beside("stairs", "bars"), note)


def _criterion(area: str, criterion: Criterion, ks: list[int]) -> Plot:
    curve, highs, lows = _curve(criterion.values), _curve(criterion.high), _curve(criterion.low)[:, 1]
    best = [] if criterion.best_k is None else [criterion.best_k]
    return Plot(
        area,
        criterion.name + "".join(f": {k}" for k in best),
        axis([ks[0] - 0.5, ks[-1] + 0.5], margin=0, whole=True),
        axis([*curve[:, 1], *highs[:, 1], *lows] or [0]),
        [
            Rules(x=best, ink="accent"),
            Bars(highs, base=lows, width=0.3, tips=[criterion.about] * len(lows)),
            Line(curve, dots=True),
            Rings(Track([curve[curve[:, 0] == k] for k in ks]), radius=5),
        ],
        seek=np.array(ks),
    )


def evidence(view: View, fitted: Fit[Recommendation]) -> Scene:
    verdict = fitted.value
    ks = list(verdict.persistence.log_beta)
    areas = [f"chart{i}" for i in range(len(verdict.evidence))]
    captions = [
        f"At k = {k}: "
        + (
            "; ".join(
                f"{each.name} {short(each.values[k], 3)}" for each in verdict.evidence if k in each.values
            )
        )
        + "."
        for k in ks
    ]
    charts = [_criterion(area, each, ks) for area, each in zip(areas, verdict.evidence, strict=True)]
    labels, titles = [], []
    for k, order in sorted(colourings(view, verdict.persistence).items()):
        chosen = k == verdict.k  # Numbered as in the report and the downloads.
        labels.append(
            (renumber(verdict.labels) if chosen else renumber(verdict.persistence.labels[k], order))[
                view.drawn
            ]
        )
        titles.append(
            f"{'The neighbour graph' if chosen and verdict.method == 'graph' else 'k-means'} with k = {k}"
        )
    picture = plane(view, Track(titles), points(view, Track(labels)))
    cells = [*areas, "."]
    rows = [f"main {cells[i]} {cells[i + 1]}" for i in range(0, len(areas), 2)]
    grid = Grid(rows, "1.35fr 1fr 1fr", f"repeat({len(rows)}, minmax(0, 1fr))")
    key = "Dashed: each criterion's choice. Grey: its spread over seeds or references."
    note = view_note(view, f"Verdict: {headline(verdict)}", key, *verdict.notes)
    return _by_k(ks, captions, [picture, *charts], grid, note)
