"""How much each column counts, by the evidence that it shows groups."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.special import chdtri, xlogy

from ..recipe import Floats

_LEAST = 0.2
"""The weight of a column that shows nothing, beside others that clearly show groups."""
_REPEAT = 0.998
"""Columns that correlate this well are one measure."""
_CHANCE = 0.02
_FEWEST_ROWS = 15


@dataclass(frozen=True, eq=False)
class Weights:
    evidence: Floats
    """For each column, up to 1: less if others show groups and it does not."""
    steps: Floats
    """Up to 1: less for a flag or a count, whose steps would pass for gaps."""
    repeats: list[list[int]]
    """The sets of columns that repeat each other."""

    @property
    def total(self) -> Floats:
        weights = self.evidence * self.steps
        for same in self.repeats:
            weights[same] /= np.sqrt(len(same))
        return weights

    def of_first(self, count: int) -> "Weights":
        repeats = ([at for at in same if at < count] for same in self.repeats)
        return Weights(self.evidence[:count], self.steps[:count], [same for same in repeats if len(same) > 1])


def weigh(sample: Floats, peaks: Floats, steps: Floats) -> Weights:
    """sample: z-scores, with NaN where missing. peaks: each column's `peakedness`. steps: in deviations."""
    by_steps = np.sqrt(np.minimum(1, max(1, steps.min()) / np.maximum(steps, 1)))
    distinct = pd.DataFrame(sample).drop_duplicates()
    # Among flags and ratings equal rows are ordinary. Beside a fine measure they are copies.
    if sample.shape[1] > 1 and distinct.nunique().max() > 0.8 * len(distinct):
        sample = distinct.to_numpy()
    if len(sample) < _FEWEST_ROWS:
        return Weights(np.ones(len(steps)), by_steps, [])
    ranks = pd.DataFrame(sample).rank().to_numpy()
    ranks = (ranks - 0.5) / np.maximum(np.count_nonzero(~np.isnan(ranks), axis=0), 1)
    monotone, shared = _correlations(ranks - 0.5), _dependence(ranks)
    _, measure = connected_components(np.maximum(monotone, _correlations(sample)) >= _REPEAT)
    repeats = [np.flatnonzero(measure == each).tolist() for each in np.flatnonzero(np.bincount(measure) > 1)]

    # Near-repeats depend on each other whatever they hold, so that is no evidence.
    telling = np.interp(monotone, [0.9, 0.99], [1, 0]) * (measure != measure[:, None])
    # Groups show as peaks, or as dependence that a rising or falling line does not explain.
    own = np.maximum(
        -np.expm1(-peaks / 0.03), np.minimum(2 * ((shared - monotone**2) * telling).max(axis=1), 1)
    )
    borrowed = (monotone * (shared > 0) * own).max(axis=1)
    top, dependence = own.max(), (shared * telling).max(axis=1)
    evidence = np.max([own, borrowed, 0.7 * top * np.sqrt(dependence)], axis=0)
    earned = np.interp(evidence / (top or 1), [_LEAST, 0.45, 0.7], [_LEAST, 0.45, 1])
    # A column loses weight only as far as the best is clearly ahead. Few rows can hold groups unseen.
    trust = np.interp(top - evidence, [0.25, 0.55], [0, 1])
    trust *= np.interp(len(sample), [_FEWEST_ROWS, 50], [0, 1])
    # A flag that goes with another column marks something.
    by_steps += (1 - by_steps) * np.minimum(dependence / 0.1, 1)
    return Weights(1 - trust * (1 - earned), by_steps, repeats)


def _correlations(centred: Floats) -> Floats:
    """Their sizes, over the rows in which both columns have a value."""
    present, values = (~np.isnan(centred)).astype(np.float64), np.nan_to_num(centred)
    counts, sums = present.T @ present, values.T @ present
    means = sums / np.maximum(counts, 1)
    squares = (values**2).T @ present - sums * means
    products = np.abs(values.T @ values - sums * means.T)
    enough = (counts >= _FEWEST_ROWS) & (np.minimum(squares, squares.T) > 1e-9)
    return np.divide(
        products, np.sqrt(np.abs(squares * squares.T)), out=np.zeros_like(products), where=enough
    )


def _dependence(ranks: Floats) -> Floats:
    """Each pair's mutual information, as the r² of two bells that share as much; 0 if it may be chance."""
    count, width = ranks.shape
    bins = int(np.clip(np.sqrt(count / 8), 2, 8 if width < 100 else 3))
    marks = (np.floor(ranks * bins)[:, :, None] == np.arange(bins)).reshape(count, -1).astype(np.float32)
    joint = (marks.T @ marks).reshape(width, bins, width, bins)
    margins = joint.sum(axis=3, dtype=np.float64)
    rows, alone = margins.sum(axis=1), xlogy(margins, margins).sum(axis=1)
    deviance = 2 * (
        xlogy(joint, joint).sum(axis=(1, 3), dtype=np.float64) - alone - alone.T + xlogy(rows, rows)
    )
    used = np.maximum(np.count_nonzero(margins, axis=1) - 1, 0)
    freedom = used * used.T
    by_chance = np.append(np.inf, chdtri(np.arange(1, bins**2), _CHANCE / width))[freedom]
    sureness = np.clip(2 * (deviance / by_chance - 1), 0, 1)
    return -np.expm1(-sureness * np.maximum(deviance - freedom, 0) / np.maximum(rows, 1))
