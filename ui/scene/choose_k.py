"""Choosing k: a frame for each k and one for the answer, with the persistence or with all the evidence."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms import Criterion, renumber
from data.view import View, sample_rows

from .marks import Bars, Ellipses, Labels, Line, Mark, Rings, Rules
from .parts import axis, beside, ellipses, legend, pairs, plane, points, short, view_note
from .stage import Action, Grid, Plot, Scene
from .verdict import Choice
from .wire import Track

_SYMBOLS = (
    "β is how closely you look: as it rises, the widest cluster splits. "
    "v(k) is how long k clusters last before the next split."
)


def _curve(values: Mapping[int, float]) -> NDArray[Any]:
    return pairs(list(values), list(values.values()))


def _frames(choice: Choice) -> NDArray[Any]:
    """The k of each frame."""
    return np.array([*choice.ks, choice.judged.value.suggested_k])


def _picture(view: View, choice: Choice, *marks: Mark) -> Plot:
    verdict, bars, orders = choice.judged.value, choice.bars.value, choice.orders(view)
    labels = [renumber(bars.labels[k][view.drawn], orders[k]) for k in choice.ks]
    labels.append(verdict.suggested_labels[view.drawn])
    noise = verdict.noise[view.drawn].astype(np.int8)
    dots = points(view, Track([each.astype(np.int16) for each in labels]))
    if noise.any():
        dots = replace(dots, hollow=Track([*(0 * noise for _ in choice.ks), noise]))
    titles = [*(f"{choice.method} with k = {k}" for k in choice.ks), f"The answer: k = {verdict.suggested_k}"]
    legends = [legend(int(each.max()) + 1) for each in labels]
    return plane(view, Track(titles), dots, *marks, legend=Track(legends))


def _widest(view: View, choice: Choice) -> list[Mark]:
    """Outlines the cluster that splits next."""
    bars, shapes, tags = choice.bars.value, [], []
    for k in choice.ks:
        members = np.flatnonzero(bars.labels[k] == bars.critical_cluster[k])
        xy = view.project(view.prepared.X[members[sample_rows(len(members), 10_000)]])
        shapes.append(ellipses(xy, xy.mean(axis=0)[None], np.ones((len(xy), 1)), deviations=2))
        tags.append(xy[xy[:, 1].argmax()])
    on_answer = Track([*(False for _ in shapes), True])
    return [
        Ellipses(Track([*shapes, shapes[-1]]), ink="accent", hidden=bool(bars.bandwidth) or on_answer),
        Labels(Track([*tags, tags[-1]]), ["splits next"], inks=["accent"], rise=9, hidden=on_answer),
    ]


def _by_k(choice: Choice, captions: list[str], panels: list[Plot], grid: Grid, note: str) -> Scene:
    use = Action(
        "go_on", Track([f"Go on with {f'these {k}' if k > 1 else 'the answer'}" for k in _frames(choice)])
    )
    counter = [*(f"k = {k}" for k in choice.ks), "answer"]
    return Scene(captions, panels, grid, note=note, actions=[use], counter=counter)


def _answer_caption(choice: Choice) -> str:
    sizes = np.bincount(choice.judged.value.suggested_labels)
    listed = f"{', '.join(f'{size:,}' for size in sizes[:-1])} and {sizes[-1]:,}"
    rows = listed if len(sizes) <= 10 else f"{sizes.min():,} to {sizes.max():,}"
    return f"The answer has {len(sizes)} parts, of {rows} rows."


def persistence_bars(view: View, choice: Choice) -> Scene:
    result, ks, frames = choice.bars.value, choice.ks, _frames(choice)
    places, orders = {result.best_k: "winner", result.runner_up: "runner-up"}, choice.orders(view)
    captions = []
    for k in ks:
        place = f", the {places[k]}" if k in places else ""
        lasts = (
            f"persists for v = {short(result.values[k])}{place}"
            if k in result.values
            else "is where it begins"
        )
        captions.append(
            f"k = {k} {lasts}. Its widest cluster, number {orders[k][result.critical_cluster[k]]}, "
            f"would split at log β = {short(result.log_beta[k])}."
        )
    k_axis = axis([ks[0] - 0.5, ks[-1] + 0.5], "k", 0, whole=True)
    tops, drawn = _curve(result.values), Track([int(np.searchsorted(ks, k, "right")) for k in frames])
    staircase = Plot(
        "stairs",
        "log β at which k clusters split",
        k_axis,
        axis(list(result.log_beta.values())),
        [Line(_curve(result.log_beta), stairs=True, dots=True, upto=drawn)],
        seek=frames,
    )
    bar_of = {k: place for place, k in enumerate(result.values)}
    bars = Plot(
        "bars",
        f"Persistence v(k): tallest at {result.best_k}"
        + (f", then {result.runner_up}" if result.runner_up else ""),
        k_axis,
        axis([0, *tops[:, 1], max(0.1, 1.12 * tops[:, 1].max())], margin=0.02),
        [
            Bars(
                tops,
                inks=[{result.best_k: 0, result.runner_up: 4}.get(k, -1) for k in result.values],
                current=Track([bar_of.get(k, -1) for k in frames]),
                tips=[f"v({k}) = {short(value, 7)}" for k, value in result.values.items()],
            ),
            Labels(
                tops,
                [{result.best_k: "1st", result.runner_up: "2nd"}.get(k, "") for k in result.values],
                rise=9,
            ),
        ],
        seek=frames,
    )
    note = view_note(view, _SYMBOLS, "Click a bar to see its clusters.", *result.notes)
    panels = [_picture(view, choice, *_widest(view, choice)), bars, staircase]
    grid = beside("bars", "stairs", rows="minmax(0, 1.4fr) minmax(0, 1fr)", width=1.35)
    return _by_k(choice, [*captions, _answer_caption(choice)], panels, grid, note)


def _criterion(area: str, criterion: Criterion, choice: Choice) -> Plot:
    ks = choice.ks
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
            Rings(Track([curve[curve[:, 0] == k] for k in _frames(choice)]), radius=5),
        ],
        seek=_frames(choice),
    )


def evidence(view: View, choice: Choice) -> Scene:
    verdict = choice.judged.value
    areas = [f"chart{i}" for i in range(len(verdict.evidence))]
    captions = [
        f"At k = {k}: "
        + "; ".join(
            f"{each.name} {short(each.values[k], 3)}" for each in verdict.evidence if k in each.values
        )
        + "."
        for k in choice.ks
    ]
    charts = [_criterion(area, each, choice) for area, each in zip(areas, verdict.evidence, strict=True)]
    cells = [*areas, "."]
    rows = [f"main {cells[i]} {cells[i + 1]}" for i in range(0, len(areas), 2)]
    grid = Grid(rows, "1.35fr 1fr 1fr", f"repeat({len(rows)}, minmax(0, 1fr))")
    key = "Dashed: each criterion's own choice of k. Grey: its spread over seeds or references."
    panels = [_picture(view, choice), *charts]
    return _by_k(
        choice, [*captions, _answer_caption(choice)], panels, grid, view_note(view, key, *verdict.notes)
    )
