"""The test against chance for tables with categories, whose values cannot be smoothed into one peak."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.random import RandomState
from scipy.stats import rankdata

from .._pace import Pace
from .._points import leading_axes
from ..common import Floats, Ints
from ..latent_classes._em import CodedTable
from ._chance import REFERENCES, ROWS, beyond
from ._families import fit_classes
from ._table import Table, Weighting

_CORRECTIONS = 4


def class_excess(table: Table, weighting: Weighting, labels: Ints, random: RandomState, pace: Pace) -> float:
    """In standard deviations, how much more these groups tell about the variables than in the references.

    The rows are in random order. A reference has the same values in each variable, and the same rank
    correlations, but comes from one bell-shaped cloud. Latent classes cut it into as many groups.
    """
    table = replace(table.take(np.arange(min(len(labels), ROWS))), variables=weighting.variables)
    labels = np.unique_inverse(labels[:ROWS])[1]
    n, k = len(labels), int(labels.max()) + 1
    if not 1 < k < n:
        return 0.0
    coded = CodedTable(table.X, table.known, table.variables)
    own = coded.maximise((labels == np.arange(k)[:, None]).astype(np.float64), selects=False)
    gains = []
    for each in islice(_references(table, weighting.scales, random), REFERENCES):
        pace.tick()
        other = CodedTable(each.X, each.known, each.variables)
        start = coded.classifier(own).predict(each.X, each.known)
        gains.append(fit_classes(other, start, k, selects=False).log_likelihood / n)
    return beyond(coded.expect(own)[0] / n, gains, 0.01 + 1 / n)


def _references(table: Table, scales: Floats, random: RandomState) -> Iterator[Table]:
    """Each variable's rows, dealt out again in the order of correlated bell curves."""
    spans = [
        span
        for each in table.variables
        for span in (
            [slice(at, at + 1) for at in range(each.start, each.stop)]
            if each.kind == "flags"
            else [each.span]
        )
    ]
    # Levels, angles and places have no order of their own, so they take that of the table's main direction.
    axis = leading_axes(table.X * scales, 1)[:, 0] * scales
    places = [
        table.X[:, span] @ axis[span] if span.stop > span.start + 1 else table.X[:, span.start]
        for span in spans
    ]
    ranks = rankdata(np.round(places, 9), axis=1).T - (len(table.X) + 1) / 2
    ranks /= np.linalg.norm(ranks, axis=0).clip(1e-9)
    # In an order of their own, so that the order of the columns makes no difference.
    ranked = np.argsort((np.cos(np.arange(len(ranks))) @ ranks).round(9), kind="stable")
    spans, ranks = [spans[at] for at in ranked], ranks[:, ranked]
    order, wanted = ranks.argsort(axis=0, kind="stable"), ranks.T @ ranks

    def dealt(correlations: Floats) -> Ints:
        spreads, axes = np.linalg.eigh(correlations)
        noise = np.linalg.qr(random.standard_normal((max(ranks.shape), len(spans))))[0][: len(ranks)]
        bells = noise @ (axes * np.sqrt(spreads.clip(0)) @ axes.T)
        return np.take_along_axis(order, bells.argsort(axis=0).argsort(axis=0), axis=0)

    # Few levels blur a correlation, so the bells must go together more closely than the ranks do.
    correlations = wanted
    for _ in range(_CORRECTIONS):
        drawn = np.take_along_axis(ranks, dealt(correlations), axis=0)
        correlations = (correlations + wanted - drawn.T @ drawn).clip(-1, 1)
    owner = np.empty(table.X.shape[1], dtype=np.intp)
    for at, span in enumerate(spans):
        owner[span] = at
    while True:
        rows = dealt(correlations)[:, owner]
        yield replace(
            table, X=np.take_along_axis(table.X, rows, 0), known=np.take_along_axis(table.known, rows, 0)
        )
