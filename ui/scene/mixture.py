"""A Gaussian mixture: ellipses and responsibilities through EM's half-steps."""

from dataclasses import replace

import numpy as np

from algorithms import MixtureStep, SteppedGaussianMixture, renumber
from data.view import Floats, View, sample_rows
from data.wording import counted

from .fits import Fit, truth_sentence
from .marks import Centres, Ellipses, Integers, Line, Numbers, Rings
from .parts import axis, outlines, pairs, plane, points, short, view_note, with_table
from .stage import Plot, Scene, Sheet
from .wire import Track

MOST_POINTS = 5000
MOST_SHARES = 2_000_000
"""Responsibilities sent for the whole run, a byte each."""


def _caption(view: View, model: SteppedGaussianMixture, index: int, shares: Numbers) -> str:
    history = model.history_
    step, before = history[index], history[index - 1]
    score = short(step.log_likelihood, 6)
    if step.kind == "start":
        gaussians = counted(len(step.means), "Gaussian")
        return f"Start: {gaussians}, with a mean log-likelihood of {score}. Press play or →."
    if step.kind == "M":
        shift = short(float(np.linalg.norm(step.means - before.means, axis=1).max()), 3)
        earlier = short(before.log_likelihood, 6)
        rise = f"stays at {score}" if earlier == score else f"goes from {earlier} to {score}"
        return (
            f"M step {step.iteration}: each Gaussian is refitted to its share of the points, and moves by "
            f"at most {shift}. The log-likelihood {rise}."
        )
    sure = f"The average point gives {shares.max(axis=1).mean():.1%} to its favourite Gaussian"
    if index == 1:
        return f"E step 1: each point is shared out by how likely each Gaussian makes it. {sure}."
    if index < len(history) - 1:
        changed = counted(int(np.count_nonzero(step.labels != before.labels)), "point")
        return f"E step {step.iteration}: new shares, and a new favourite for {changed}. {sure}."
    ending = (
        f"Done: it gains less than {short(model.tol)}" if model.converged_ else "Stopped while still gaining"
    )
    return (
        f"{ending} an iteration. Log-likelihood {score}, BIC {short(model.bic(view.prepared.X), 6)} "
        f"(lower is better). {sure}. {truth_sentence(view.prepared, model.labels_)}"
    )


def _ellipses(view: View, steps: tuple[MixtureStep, ...], by_number: Integers) -> Floats:
    """(steps, k, 5), each turned the short way from the one before."""
    shapes = np.array(
        [outlines(view.project(step.means), step.covariances_along(view.axes)) for step in steps]
    )
    shapes[:, :, 4] = np.unwrap(shapes[:, :, 4], period=np.pi, axis=0)
    return shapes[:, by_number]


def _chart(history: tuple[MixtureStep, ...]) -> Plot:
    curve = pairs(range(len(history)), [step.log_likelihood for step in history])
    line = Line(curve, upto=Track(range(1, len(history) + 1)), dots=True)
    across = axis(curve[:, 0], "step", whole=True)
    return Plot("chart", "Mean log-likelihood", across, axis(curve[:, 1]), [line], seek=curve[:, 0])


def play(
    view: View, fit: Fit[SteppedGaussianMixture], selected: int = 0, order: Integers | None = None
) -> Scene:
    """`order` gives the number under which each component is shown."""
    model, X = fit.value, view.prepared.X
    history, k = model.history_, model.n_components
    order = np.arange(k) if order is None else order
    by_number, chosen = order.argsort(), min(int(view.drawn.searchsorted(selected)), len(view.drawn) - 1)
    most = int(np.clip(MOST_SHARES // (k * (model.n_iter_ + 1)), 300, MOST_POINTS))
    among = np.union1d(sample_rows(len(view.drawn), most), [chosen])
    rows, point = view.drawn[among], int(among.searchsorted(chosen))

    captions, tables, colours = [], [], list[Integers | None]()
    shares: Numbers = np.empty((0, k))
    for index, step in enumerate(history):
        if step.kind == "E":
            shares = step.responsibilities(X[rows])[:, by_number]
        captions.append(_caption(view, model, index, shares))
        # Rounding the running total keeps each row's sum at 255.
        colours.append(
            np.diff(np.rint(255 * shares.cumsum(axis=1)), prepend=0).astype(np.uint8) if index else None
        )
        own = [f"{share:.6f}" for share in shares[point]] if index else ["–"] * k
        tables.append([(str(j), f"{weight:.4f}", own[j]) for j, weight in enumerate(step.weights[by_number])])

    labels = [renumber(step.labels[rows], order) for step in history]
    shapes = _ellipses(view, history, by_number)
    means = Track([shape[:, :2].copy() for shape in shapes], glides=True)
    picture = plane(
        view,
        "Colours mix by responsibility; ellipses at 1 and 2 standard deviations",
        replace(points(view, Track(labels), among, pick="select"), shares=Track(colours)),
        Ellipses(Track(list(shapes), glides=True)),
        Ellipses(Track(list(shapes * [1, 1, 2, 2, 1]), glides=True), dashed=True),
        Rings(view.xy[chosen]),
        Centres(means, trail=means.values),
    )
    sheet = Sheet(
        "table",
        f"Row {view.prepared.rows[rows[point]]} (ringed)",
        Track(tables),
        header=["Gaussian", "weight", "responsibility"],
        active=Track([int(each[point]) for each in labels]),
    )
    return Scene(
        captions,
        [picture, _chart(history), sheet],
        with_table("chart", "table", k),
        note=view_note(view, drawn=len(among)),
        invitation="Click a point to see how it is shared.",
        pace=900 if len(history) < 30 else 500,
    )
