"""From examples to clusters: weigh the variables, set aside what is like no example, and vote."""

from collections.abc import Sequence

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike, NDArray

from .._tables import check_points
from ..classifiers import Classifier, fit_classifier
from ..common import Floats, Ints, Seed, UserError, count_distinct, own_random
from ..progress import Progress, no_progress
from ..selection import suggest_partition
from ..selection._steps import FEW_VALUES, spread_over_steps
from ..variables import Variable, check_variables
from ._further import fewest_further, further_groups, pieces_between_gaps
from ._likeness import MANY_EXAMPLES, are_like
from ._votes import Examples, vote
from ._weights import column_weights

_MOST_ROWS, _CHANCE, _BY_LUCK = 3000, 0.05, 1e-4
_RECOGNISED, _BETTER = 0.8, 0.2
"""The share of the examples that weights must place rightly, and by how much more than equal ones."""


def partition_from_examples(
    X: ArrayLike,
    examples: Sequence[Sequence[int]],
    *,
    variables: Sequence[Variable] | None = None,
    random_state: Seed = 0,
    progress: Progress = no_progress,
) -> tuple[Ints, Classifier]:
    """Clusters that agree with a few example rows of each.

    Parameters
    ----------
    X : (n, m) points.
    examples : for each cluster, the positions of its example rows.
    variables : which columns form each variable. By default every column is one.

    Returns
    -------
    labels : (n,) cluster i is that of `examples[i]`. Groups that are like no example come after those.
    classifier : gives new rows their cluster. Its predictions are the labels of all rows but the examples.

    Examples
    --------
    >>> X = np.repeat([[0.0], [1.0], [9.0], [10.0]], 5, axis=0)
    >>> partition_from_examples(X, [[19], [0]])[0][[7, 12]].tolist()
    [1, 0]
    """
    X, random = check_points(X), own_random(random_state)
    given = _checked(examples, len(X))
    others = random.permutation(np.setdiff1d(np.arange(len(X)), given.rows))[:_MOST_ROWS]
    points, own = X[np.concatenate([given.rows, others])], Examples(np.arange(len(given.rows)), given.classes)

    progress(0.0, "Spreading the examples")
    Z = (points - points.mean(axis=0)) / (np.ptp(points, axis=0).max() or 1)
    labels = _labels(Z, own, check_variables(variables, X.shape[1]), random)
    labels = _with_unlike_apart(labels, Z, own, random)
    labels[own.rows] = own.classes

    progress(0.6, "Drawing the borders")
    classifier = fit_classifier(points, labels)
    labels = classifier.predict(X)
    labels[given.rows] = given.classes
    return labels, classifier


def _labels(Z: Floats, examples: Examples, variables: Sequence[Variable], random: RandomState) -> Ints:
    """The examples are the first points."""
    # Gaps are sought where the steps between whole numbers, and between a category's levels, are filled in.
    unrounded = np.column_stack([spread_over_steps(column, random, heaps=True) for column in Z.T])
    weights, weighted, plain = column_weights(Z, examples, variables)
    pieces = pieces_between_gaps(unrounded, examples.k, random)
    if examples.k == 1:
        return _one_class(Z, weights, pieces, examples.rows, variables, random)
    # Where each class has one piece of the whole table to itself, there is nothing to weigh.
    met = set(zip(examples.classes, pieces[examples.rows], strict=True))
    is_plain = len(met) == examples.k == len(set(pieces[examples.rows]))
    # Among many variables of a few values, one is likely to part a handful of rows by chance.
    could_be_chance = (
        len(np.unique(Z[:, weights.argmax()])) <= FEW_VALUES
        and len(variables) * 0.5 ** (len(examples.rows) - 1) > _CHANCE
    )
    is_better, drops_columns = weighted >= plain + _BETTER, not weights.all()
    if weighted >= _RECOGNISED and (is_better or drops_columns) and not (is_plain or could_be_chance):
        own_pieces = pieces_between_gaps(unrounded * weights, examples.k, random)
        labels, has_gaps = _spread(Z * weights, unrounded * weights, own_pieces, examples)
        if is_better or has_gaps:
            return labels
    clusters = None
    if count_distinct(Z, examples.k) == examples.k and (further_groups(pieces, examples.rows) < 0).all():
        found = suggest_partition(Z, examples.k, variables=variables, consensus=False, random_state=random)
        clusters = found.labels
    return _spread(Z, unrounded, pieces, examples, clusters)[0]


def _one_class(
    Z: Floats, weights: Floats, pieces: Ints, rows: Ints, variables: Sequence[Variable], random: RandomState
) -> Ints:
    """With no rival to bound it, a class ends where its examples do, or else at a gap or a cluster's edge."""
    labels = further_groups(pieces, rows) + 1
    if len(rows) >= MANY_EXAMPLES and not labels.any():
        labels = (~are_like(Z, rows, random)).astype(np.intp)
    if not labels.any():
        return _near_examples(Z * weights, rows)
    if len(rows) >= MANY_EXAMPLES:
        return labels
    clusters = suggest_partition(Z, variables=variables, consensus=False, random_state=random).labels
    is_own = clusters == clusters[rows[0]]
    return _set_apart(labels, (labels == 0) & ~is_own) if is_own[rows].all() else labels


def _with_unlike_apart(labels: Ints, Z: Floats, examples: Examples, random: RandomState) -> Ints:
    """The vote gives every point a class. A large part that many examples all missed is not of theirs."""
    is_unlike = np.zeros(len(Z), dtype=bool)
    for each in np.flatnonzero(np.bincount(examples.classes) >= MANY_EXAMPLES):
        rows, is_given = examples.rows[examples.classes == each], labels == each
        is_missed = is_given & ~are_like(Z, rows, random)
        if (1 - is_missed.sum() / max(is_given.sum(), 1)) ** len(rows) < _BY_LUCK:
            is_unlike |= is_missed
    return _set_apart(labels, is_unlike)


def _set_apart(labels: Ints, points: NDArray[np.bool_]) -> Ints:
    """As a further group, if they are enough."""
    if points.sum() < fewest_further(len(labels)):
        return labels
    return np.where(points, labels.max() + 1, labels)


def _spread(
    Z: Floats, unrounded: Floats, pieces: Ints, examples: Examples, clusters: Ints | None = None
) -> tuple[Ints, bool]:
    """As `vote`, with further groups."""
    further = further_groups(pieces, examples.rows)
    labels, rest = further + examples.k, further < 0
    labels[rest], has_gaps = vote(Z[rest], unrounded[rest], examples, clusters)
    return labels, has_gaps


def _checked(examples: Sequence[Sequence[int]], n_rows: int) -> Examples:
    lists = [np.unique(each) for each in examples]
    if not lists or not all(len(each) and each.dtype.kind in "iu" for each in lists):
        raise UserError("Give at least one example row for each cluster, by its position.")
    rows = np.concatenate(lists)
    if rows.min() < 0 or rows.max() >= n_rows:
        raise UserError(f"An example must be one of the rows 0 to {n_rows - 1:,}.")
    if len(np.unique(rows)) < len(rows):
        raise UserError("A row is an example of two clusters. Keep it in one.")
    if len(lists) == 1 and len(rows) == n_rows:
        raise UserError("Every row is an example of one cluster, so there is nothing to find.")
    return Examples(rows, np.repeat(np.arange(len(lists)), list(map(len, lists))))


def _near_examples(Z: Floats, rows: Ints) -> Ints:
    """For one class and no gap: 0 for the points around its examples, at most half of all, and else 1."""
    centre = Z[rows].mean(axis=0)
    distances = np.linalg.norm(Z - centre, axis=1)
    reach = max(distances[rows].max(), float(np.linalg.norm(centre)) / 2)
    return (distances > min(reach, np.median(distances))).astype(np.intp)
