"""Format 3 marks a named segment by its size and up to 40 of its rows, from which it can be rebuilt."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestNeighbors

from algorithms.common import Floats, Ints
from data.view import sample_rows

from ..names import Mark

_GRAPH_ROWS, _NEIGHBOURS = 5000, 10
_SPREADING_STEPS, _PASSED_ON = 300, 0.99
_BALANCING_ROUNDS = 15
_BACKGROUND_ROWS = 400
_MOST_SHARED = 0.5
_SMALLEST_UNNAMED = 0.03


def compatible(marks: Sequence[Mark], X: Floats) -> list[int]:
    """Which marks can be of one partition. Of two that claim the same rows, the first is kept."""
    usable = [at for at, mark in enumerate(marks) if len(mark.sample) and mark.share * len(X) >= 0.5]
    if len(usable) < 2:
        return usable
    nearness = dict(zip(usable, _nearness([marks[at] for at in usable], X).T, strict=True))

    def lies_within(inner: int, outer: int) -> bool:
        bound = np.quantile(nearness[outer], max(1 - marks[outer].share, 0))
        return bool(np.mean(nearness[outer][marks[inner].sample] > bound) > _MOST_SHARED)

    def clash(one: int, other: int) -> bool:
        shares_rows = np.isin(marks[one].sample, marks[other].sample).any()
        return bool(shares_rows) or lies_within(one, other) or lies_within(other, one)

    kept: list[int] = []
    for at in usable:
        has_room = sum(marks[each].share for each in (*kept, at)) < 1.001
        if has_room and not any(clash(at, each) for each in kept):
            kept.append(at)
    return kept


def rebuilt(marks: Sequence[Mark], X: Floats, today: Ints) -> Ints:
    """A segment of each mark's size around its rows. The other rows go together as they do `today`."""
    scores, sizes = _likelihoods(marks, X), [round(mark.share * len(X)) for mark in marks]
    if (n_unnamed := len(X) - sum(sizes)) > len(X) // 1000:
        scores, sizes = np.column_stack([scores, 1 - scores.sum(axis=1)]), [*sizes, n_unnamed]
    # Equal rows have equal scores, and would all change sides at once.
    scores += np.random.default_rng(0).uniform(0, 1e-9, scores.shape)
    for segment, mark in enumerate(marks):
        scores[mark.sample, segment] = 1e6
    labels = _of_sizes(scores, sizes)
    unnamed = np.flatnonzero(labels == len(marks))
    if len(unnamed):
        labels[unnamed] += _without_scraps(today[unnamed].clip(0), X[unnamed], _SMALLEST_UNNAMED * len(X))
    return np.unique(labels, return_inverse=True)[1]


def _likelihoods(marks: Sequence[Mark], X: Floats) -> Floats:
    """(rows, marks): trees find a border in few columns, a linear model in many, and spreading a curve."""
    rows = np.concatenate([mark.sample for mark in marks])
    labels = np.repeat(range(len(marks)), [len(mark.sample) for mark in marks])
    if sum(mark.share for mark in marks) < 0.98:  # Unmarked rows stand for the segments without a name.
        others = np.setdiff1d(sample_rows(len(X), _BACKGROUND_ROWS), rows)
        rows, labels = np.append(rows, others), np.append(labels, np.full(len(others), len(marks)))
    if labels.max() == 0:
        return _nearness(marks, X)
    points = (X - X.mean(axis=0)) / (X.std(axis=0).max() or 1.0)
    models = (
        ExtraTreesClassifier(min_samples_leaf=2, max_features=0.5, class_weight="balanced", random_state=0),
        LogisticRegression(max_iter=1000, class_weight="balanced"),
    )
    votes = [each.fit(points[rows], labels).predict_proba(points)[:, : len(marks)] for each in models]
    return np.mean([*votes, _nearness(marks, X)], axis=0)


def _nearness(marks: Sequence[Mark], X: Floats) -> Floats:
    """(rows, marks): about how likely each row is to be of each segment, by label spreading."""
    nodes = np.unique(np.concatenate([sample_rows(len(X), _GRAPH_ROWS), *(mark.sample for mark in marks)]))
    search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS, len(nodes) - 1)).fit(X[nodes])
    links = search.kneighbors_graph()
    links += links.T
    degrees = np.asarray(links.sum(axis=1))
    # Each marked row stands for as many rows of its segment as there are to one that was marked.
    sources = np.column_stack(
        [np.isin(nodes, mark.sample) * mark.share * len(nodes) / len(mark.sample) for mark in marks]
    )
    spread = sources
    for _ in range(_SPREADING_STEPS):
        spread = _PASSED_ON * (links @ spread) / degrees + (1 - _PASSED_ON) * sources
    if len(nodes) == len(X):
        return spread
    return spread[search.kneighbors(X, 1, return_distance=False)[:, 0]]


def _of_sizes(scores: Floats, sizes: Sequence[int]) -> Ints:
    """Each row goes to its best segment, after each segment's scores are shifted until it has its size."""
    offsets = np.zeros(len(sizes))
    for _ in range(_BALANCING_ROUNDS if len(sizes) > 1 else 0):
        for segment, size in enumerate(np.clip(sizes, 1, len(scores) - 1)):
            leads = np.sort(scores[:, segment] - np.delete(scores + offsets, segment, axis=1).max(axis=1))
            last_in, first_out = leads[-size], leads[-size - 1]
            offsets[segment] = -first_out - min((last_in - first_out) / 2, 1.0)
    return (scores + offsets).argmax(axis=1)


def _without_scraps(labels: Ints, X: Floats, fewest: float) -> Ints:
    """Each row of a cluster that is too small joins the nearest one that is not."""
    sizes = np.bincount(labels)
    is_kept = sizes[labels] >= min(fewest, sizes.max())
    if is_kept.all():
        return labels
    nearest = NearestNeighbors(n_neighbors=1).fit(X[is_kept]).kneighbors(X[~is_kept], return_distance=False)
    joined = labels.copy()
    joined[~is_kept] = labels[is_kept][nearest[:, 0]]
    return joined
