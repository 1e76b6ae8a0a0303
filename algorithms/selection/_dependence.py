"""How much each pair of variables tells about each other, and the families into which they fall."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri, entr, xlogy

from ..common import Floats, Ints
from ..variables import Variable

_CHANCE = 0.01
"""That a variable seems to depend on some other when it does not."""
_MOST_LEVELS = 600
"""Of all the variables together, unless that would leave each fewer than two."""
_ROWS_PER_LEVEL = 10
_COPY_POWER = 4
"""Of the share of one variable that another gives away. Only near copies then count as one."""
_OFTEN = 5
_UNRELATED = 0.3
"""Of the ties within a family."""


def _dependence(X: Floats, known: NDArray[np.bool_], variables: Sequence[Variable]) -> tuple[Floats, Floats]:
    """Each pair's mutual information beyond what chance could give, and each variable's entropy, in nats.

    The diagonal has what a variable's own flags tell about each other.
    """
    count = sum(each.stop - each.start if each.kind == "flags" else 1 for each in variables)
    most = max(min(len(X) // _ROWS_PER_LEVEL, _MOST_LEVELS // count), 2)
    coded = [(at, each) for at, variable in enumerate(variables) for each in _marks(X, known, variable, most)]
    starts = np.cumsum([0, *(each.shape[1] for _, each in coded[:-1])])
    owner = np.repeat(np.arange(count), [each.shape[1] for _, each in coded])
    # Counts are exact in single precision, so the number of threads cannot change them.
    rows = np.hstack([each for _, each in coded]).astype(np.float32)
    joint = (rows.T @ rows).astype(np.float64)

    def by_pair(cells: Floats) -> Floats:
        return np.add.reduceat(np.add.reduceat(cells, starts), starts, axis=1)

    margins, both = np.add.reduceat(joint, starts, axis=1), by_pair(joint)
    alone = np.add.reduceat(xlogy(margins, margins), starts)
    deviance = 2 * (by_pair(xlogy(joint, joint)) - alone - alone.T + xlogy(both, both))
    # In a sparse table either statistic may run high, but seldom both.
    pearson = both * (by_pair(joint**2 / (margins[:, owner] * margins[:, owner].T).clip(1)) - 1)
    seen = (np.add.reduceat((margins > 0).astype(int), starts) - 1).clip(0)
    freedom, place = np.unique((seen * seen.T).clip(1), return_inverse=True)
    by_chance = chdtri(freedom, _CHANCE / count)[place]
    # Well beyond the test's bar, only what chance adds on average is taken off.
    sureness = (np.minimum(deviance, pearson) / by_chance - 1).clip(0, 1)
    information = sureness * (deviance - freedom[place]).clip(0) / (2 * len(X))
    np.fill_diagonal(information, 0)
    for at, each in enumerate(variables):
        if each.kind == "flags":  # Tags that only crowd each other out, as in "pick two", form no groups.
            own = np.flatnonzero([whose == at for whose, _ in coded])
            centred = X[:, each.span] - X[:, each.span].mean(axis=0)
            information[np.ix_(own, own)] *= centred.T @ centred > 0
    entropies = np.add.reduceat(entr(joint.diagonal() / both.diagonal().clip(1)[owner]), starts)
    members = np.eye(len(variables))[[at for at, _ in coded]]
    return members.T @ information @ members, (entropies * both.diagonal() / len(X) @ members).clip(1e-9)


def ties(X: Floats, known: NDArray[np.bool_], variables: Sequence[Variable]) -> tuple[Floats, Floats]:
    """For each pair, the information that they share unless one copies the other; and how far it does."""
    information, entropies = _dependence(X, known, variables)
    copied = (information / entropies[:, None]).clip(max=1) ** _COPY_POWER
    np.fill_diagonal(copied, 0)
    # A town goes with its region whatever the rows hold.
    information *= (1 - 2 * np.maximum(copied, copied.T)).clip(0)
    # As a column each, the levels of one category say everything about twice.
    are_levels = _exclude_each_other(X, known, variables)
    half_copies = are_levels / are_levels.sum(axis=1, keepdims=True).clip(1)
    return information * ~are_levels, np.maximum(copied, half_copies)


def _exclude_each_other(
    X: Floats, known: NDArray[np.bool_], variables: Sequence[Variable]
) -> NDArray[np.bool_]:
    """For each pair, whether both are yes or no, and never both yes though chance would often have it."""
    is_yes = np.zeros((len(X), len(variables)), dtype=np.float32)
    for at, each in enumerate(variables):
        values, present = X[:, each.start], known[:, each.start]
        if each.is_yes_no:
            is_yes[:, at] = present & (values > (values.min() + values.max()) / 2)
    counts = is_yes.sum(axis=0)
    return np.asarray((is_yes.T @ is_yes == 0) & (np.outer(counts, counts) >= _OFTEN * len(X)))


def support(information: Floats, used: NDArray[np.bool_]) -> Floats:
    """For each of the `used` variables, from 0 to 1: how far it goes with the others."""
    return -np.expm1(-4 * information @ used) * used


def _marks(X: Floats, known: NDArray[np.bool_], variable: Variable, most: int) -> list[NDArray[np.bool_]]:
    """(n, levels) which of at most `most` levels each row has: once, or once for each of its flags."""
    values, present = X[:, variable.span], np.asarray(known[:, variable.span].all(axis=1))
    bins = int(np.clip(np.sqrt(most), 2, 6))
    if not present.any():
        return [np.zeros((len(X), 1), dtype=bool)] * (values.shape[1] if variable.kind == "flags" else 1)
    if variable.is_discrete:
        has = values > (values[present].min(axis=0) + values[present].max(axis=0)) / 2
        commonest = np.argsort(-has[present].sum(axis=0), kind="stable")[: most - 1]
        level = (has[:, commonest] * np.arange(1, len(commonest) + 1)).max(axis=1)
        found = list(has.T) if variable.kind == "flags" else [level]
    elif values.shape[1] == 1:
        found = [_binned(values[:, 0], present, bins)]
    else:
        first, second = values.T[np.argsort(-values.var(axis=0), kind="stable")[:2]]
        found = [np.add(bins * _binned(first, present, bins), _binned(second, present, bins))]
    return [(each[:, None] == np.unique(each[present])) & present[:, None] for each in found]


def _binned(values: Floats, present: NDArray[np.bool_], bins: int) -> Ints:
    """By mid-rank, so that equal values stay together and a pile at either end has its own bin."""
    ordered = np.sort(values[present])
    ranks = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")
    return (ranks * bins // (2 * len(ordered))).clip(0, bins - 1)


def families(information: Floats, variables: Sequence[Variable], among: NDArray[np.bool_]) -> list[Ints]:
    """Sets of variables that go with each other far more than with the rest, the most tightly tied first.

    They are joined by greedy modularity, and then again wherever two sets are not really unrelated.
    """
    r2 = -np.expm1(-2 * information)  # The r² of two bells that share as much.
    for at, each in enumerate(variables):
        if each.kind == "place" and among[at]:  # Its coordinates belong together.
            r2[at, at] = 1
    groups = [np.array([at]) for at in np.flatnonzero(r2.any(axis=1))]
    degrees, total = r2.sum(axis=1), r2.sum()

    def modularity(a: Ints, b: Ints) -> float:
        return float(r2[np.ix_(a, b)].sum() - degrees[a].sum() * degrees[b].sum() / total)

    def within(a: Ints) -> float:
        return float(r2[np.ix_(a, a)].max(axis=1).mean())

    def relatedness(a: Ints, b: Ints) -> float:
        return float(r2[np.ix_(a, b)].mean()) - _UNRELATED * min(within(a), within(b))

    for gain in (modularity, relatedness):
        while len(groups) > 1:
            most, a, b = max(
                (gain(groups[a], groups[b]), a, b) for a, b in combinations(range(len(groups)), 2)
            )
            if most <= 0:
                break
            groups[a] = np.union1d(groups[a], groups.pop(b))
    return sorted(groups, key=lambda each: -r2[np.ix_(each, each)].sum())
