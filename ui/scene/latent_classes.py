"""Latent classes: the rows, and what each class expects in every column, through EM's half-steps."""

from dataclasses import replace

import numpy as np

from algorithms import LatentClasses, LatentClassStep, Variable, renumber
from data.view import View, sample_rows
from data.wording import counted, named
from segments.language.text import cut

from .fits import Fit, truth_sentence
from .marks import Image, Integers, Labels, Numbers
from .parts import cells_axis, legend, pairs, plane, points, short, view_note
from .stage import Grid, Plot, Scene
from .wire import Track

MOST_POINTS = 5000
MOST_LINES = 18
"""Of the table of classes. The most relevant columns come first."""
_MOST_WRITTEN = 8
"""With more classes the cells are too narrow for their numbers."""
_FULL = 170


def _variables(view: View, model: LatentClasses) -> list[Variable]:
    numbers = [Variable("number", column, column + 1) for column in range(view.prepared.X.shape[1])]
    return list(model.variables or numbers)


def _caption(view: View, model: LatentClasses, index: int) -> str:
    step, before = model.history_[index], model.history_[index - 1]
    if step.kind == "start":
        groups = "drawn by lot, so they are all alike" if model.init == "random" else "from k-means"
        return f"Start: {counted(len(step.weights), 'group')} {groups}. Press play or →."
    idle = [column for column, told in zip(view.prepared.chosen, step.relevance, strict=True) if not told]
    off = f" Switched off, as the same in every class: {named(idle, 4)}." if idle else ""
    if step.kind == "M":
        return (
            f"M step {step.iteration}: each class counts the words and averages the numbers of its rows.{off}"
        )
    if index < len(model.history_) - 1:
        changed = counted(int(np.count_nonzero(step.labels != before.labels)), "row")
        return f"E step {step.iteration}: each row leans to the class that expects it most. {changed} moved."
    ending = "Done" if model.converged_ else "Stopped while still gaining"
    verdict = "better" if step.score > 0 else "no better"
    truth = truth_sentence(view.prepared, model.labels_)
    return f"{ending}: by BIC this is {verdict} than one class.{off} {truth}"


def _profiles(view: View, model: LatentClasses, by_number: Integers) -> Plot:
    """A line for each level or number, and a cell in it for each class."""
    variables, prepared, k = _variables(view, model), view.prepared, len(by_number)
    ranked = [variables[at] for at in np.argsort(-model.relevance_, kind="stable")]
    lines = [(column, each.is_discrete) for each in ranked for column in range(each.start, each.stop)]
    columns, is_share = (np.array(each) for each in zip(*lines[:MOST_LINES], strict=True))
    middles, spreads = prepared.X[:, columns].mean(axis=0), prepared.X[:, columns].std(axis=0) + 1e-300

    def strengths(step: LatentClassStep) -> Integers:
        means = step.means[by_number][:, columns]
        parts = np.where(is_share, means, 0.5 + (means - middles) / spreads / 4)
        return (_FULL * parts.T.clip(0, 1)).astype(np.uint8).ravel()

    def texts(step: LatentClassStep) -> list[str]:
        means: Numbers = step.means[by_number]
        own = prepared.original(means)
        # Three digits of a line's largest mean, so that a mean of next to nothing reads as 0.
        steps = 10 ** (np.floor(np.log10(np.abs(own).max(axis=0) + 1e-300)) - 2)
        own = (own / steps).round() * steps + 0.0
        return [
            f"{means[j, column]:.0%}" if share else short(own[j, column], 4)
            for column, share in zip(columns, is_share, strict=True)
            for j in range(k)
        ]

    places = pairs(np.tile(range(k), len(columns)), np.repeat(range(len(columns)), k))
    written = [Labels(places, Track([texts(step) for step in model.history_]))] if k <= _MOST_WRITTEN else []
    return Plot(
        "profiles",
        "What each class expects, most telling first",
        cells_axis(k, "class"),
        cells_axis(len(columns), downwards=True, names=[cut(prepared.columns[at], 26) for at in columns]),
        [Image(Track([strengths(step) for step in model.history_]), k, ink=0), *written],
    )


def play(view: View, fit: Fit[LatentClasses], order: Integers | None = None) -> Scene:
    """`order` gives the number under which each class is shown."""
    model, k = fit.value, fit.value.n_components
    order = np.arange(k) if order is None else order
    among = sample_rows(len(view.drawn), MOST_POINTS)
    dots = points(
        view, Track([renumber(step.labels[view.drawn[among]], order) for step in model.history_]), among
    )
    note = ""
    if all(each.is_discrete for each in _variables(view, model)):
        shake = np.random.RandomState(0).normal(size=(len(among), 2)) * np.ptp(view.xy, axis=0) / 80
        dots, note = replace(dots, xy=view.xy[among] + shake), "Equal rows are drawn a little apart."
    picture = plane(view, "Each row's likeliest class", dots, legend=legend(k))
    return Scene(
        [_caption(view, model, index) for index in range(len(model.history_))],
        [picture, _profiles(view, model, order.argsort())],
        Grid(["main profiles"], "minmax(0, 1.2fr) minmax(0, 1fr)", "minmax(0, 1fr)"),
        note=view_note(view, note, drawn=len(among)),
        pace=900 if len(model.history_) < 30 else 500,
    )
