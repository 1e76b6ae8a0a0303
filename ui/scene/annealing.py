"""Deterministic annealing: centres splitting as β rises, beside their bifurcation tree."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from algorithms import DeterministicAnnealing, first_row_order, squared_distances
from data.view import View, sample_rows
from data.wording import counted

from .fits import Fit, truth_sentence
from .marks import Centres, Ellipses, Field, Integers, Line, Rules
from .parts import axis, beside, centres_in, ellipses, pairs, plane, points, short, view_note
from .stage import Action, Plot, Scene
from .wire import Track

MOST_POINTS = 5000


def _caption(model: DeterministicAnnealing, index: int) -> str:
    step = model.history_[index]
    lead = f"β = {short(step.beta)} (τ = {short(1 / step.beta)}): "
    if index == 0 and not step.split:
        lead = f"The sharpness β starts low, at {short(step.beta)}: "
    if step.split:
        first, others = step.split[0], len(step.split) - 1
        more = f", and so {'does' if others == 1 else 'do'} {others} more" if others else ""
        predicted = f"β = {short(first.predicted_beta, 6)}"
        return f"{lead}a centre splits, as predicted at {predicted}{more}. Now there are {len(step.centers)}."
    lead += counted(len(step.centers), "centre")
    if len(step.centers) == model.n_clusters or not np.isfinite(step.critical_betas.min()):
        return f"{lead} and no more to come; the regions only sharpen."
    return f"{lead}. The widest would split at β = {short(step.critical_betas.min())}."


def _tree(model: DeterministicAnnealing, order: NDArray[Any], betas: NDArray[Any]) -> list[Line]:
    """Each centre's branch stands at the middle of the final centres that it has yet to split into."""
    leaves = [0]
    for split in model.splits_:
        leaves.insert(leaves.index(split.parent) + 1, split.child)
    heights = np.zeros((len(betas), len(leaves)))
    for index, step in enumerate(model.history_):
        ancestor = np.arange(len(leaves))
        for split in model.splits_:
            if split.child >= len(step.centers):
                ancestor[split.child] = ancestor[split.parent]
        heights[index] = (np.bincount(ancestor, np.argsort(leaves)) / np.bincount(ancestor))[ancestor]
    counts = np.array([len(step.centers) for step in model.history_])
    branches = []
    for j in reversed(range(len(leaves))):
        born = max(int((counts > j).argmax()) - 1, 0)
        upto = [index - born + 1 if count > j else 0 for index, count in enumerate(counts)]
        branches.append(Line(pairs(betas[born:], heights[born:, j]), ink=order[j], upto=Track(upto)))
    return branches


def cooling(view: View, fitted: Fit[DeterministicAnnealing], order: Integers | None = None) -> Scene:
    """Clusters are numbered in the given order, or by their first row."""
    model = fitted.value
    history, k = model.history_, len(model.cluster_centers_)
    order = first_row_order(model.labels_, k) if order is None else order
    among = sample_rows(len(view.drawn), MOST_POINTS)
    X = view.prepared.X[view.drawn[among]]
    betas = np.array([step.beta for step in history])
    xy, off_plane = centres_in(view, [step.centers for step in history])
    # A centre's mass acts as a head start: mass·exp(−βd²) = exp(−β(d² − log(mass)/β)).
    handicaps = [-np.log(np.maximum(step.masses, 1e-300)) / step.beta for step in history]
    labels, spreads = [], []
    for step, places, extra in zip(history, xy.values, handicaps, strict=True):
        costs = squared_distances(X, step.centers) + extra
        labels.append(order[costs.argmin(axis=1)])
        spreads.append(ellipses(view.xy[among], places, softmax(-step.beta * costs, axis=1)))
    offsets = [away + extra for away, extra in zip(off_plane.values, handicaps, strict=True)]
    circles = [
        np.column_stack([places, np.tile([(2 * beta) ** -0.5, (2 * beta) ** -0.5, 0], (len(places), 1))])
        for places, beta in zip(xy.values, betas, strict=True)
    ]
    picture = plane(
        view,
        "Each cluster's spread (solid), and the blur at this β (dashed)",
        Field(
            xy,
            Track(offsets, glides=True),
            tau=Track((1 / betas).tolist()),
            numbers=order,
            strength=0.45,
            hidden=Track([len(step.centers) == 1 for step in history]),
        ),
        points(view, Track(labels), among),
        Ellipses(Track(circles), ink="accent", dashed=True),
        Ellipses(Track(spreads), ink="text"),
        Centres(xy, numbers=order, radius=9),
    )
    beta_axis = axis(betas, "β (log scale)", 0.03, log=True)
    tree = Plot(
        "tree",
        "Splits, and each predicted β (dashed)",
        beta_axis,
        axis([-0.5, k - 0.5], hidden=True),
        [Rules(x=list(model.critical_betas_)), *_tree(model, order, betas)],
        seek=betas,
    )
    counts = pairs(betas, [len(step.centers) for step in history])
    staircase = Line(counts, stairs=True, upto=Track(range(1, len(betas) + 1)))
    rests = Plot(
        "count",
        "Centres: a long rest marks a good k",
        beta_axis,
        axis([0, k], whole=True),
        [staircase],
        seek=betas,
    )
    captions = [_caption(model, index) for index in range(len(history))]
    captions[-1] += f" {truth_sentence(view.prepared, model.labels_)}"
    fitted_on = f"Fitted on {model.sample_size_:,} rows." if model.sample_size_ < len(view.prepared.X) else ""
    rule = (
        "As the sharpness β rises, the blur 1/√(2β) shrinks. A centre splits when its circle shrinks to the "
        "length of its ellipse."
    )
    return Scene(
        captions,
        [picture, tree, rests],
        beside("tree", "count", rows="1.6fr 1fr"),
        note=view_note(view, rule, fitted_on, regions=True, drawn=len(among)),
        counter=[f"β = {short(beta, 3)}" for beta in betas],
        pace=max(60, 14_000 // len(history)),
        actions=[Action("to_softmax", "Softmax at this τ")],
    )


def play(view: View, fit: Fit[DeterministicAnnealing]) -> Scene:
    return cooling(view, fit, np.arange(len(fit.value.cluster_centers_)))
