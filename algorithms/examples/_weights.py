"""Which variables the examples go by."""

from collections.abc import Callable, Sequence

import numpy as np

from ..common import Floats, Ints
from ..variables import Variable
from ._votes import Examples

_MOST_TRIED, _KEPT = 60, 0.25
_PRIOR_ROWS, _LEAST_RATIO = 0.3, 0.1
"""Of a variable's variance within the classes to that of all rows."""


def column_weights(
    Z: Floats, examples: Examples, variables: Sequence[Variable]
) -> tuple[Floats, float, float]:
    """More for the variables in which the examples agree.

    With them come the shares of the examples that are placed rightly with and without the weights.
    """
    points, classes, equal = Z[examples.rows], examples.classes, np.ones(Z.shape[1])
    owners = np.empty(Z.shape[1], dtype=np.intp)
    for number, each in enumerate(variables):
        owners[each.span] = number
    spreads = np.bincount(owners, Z.var(axis=0)) + 1e-300

    def fitted(points: Floats, classes: Ints) -> Floats:
        means, freedom = _means(points, classes), len(points) - classes.max() - 1
        within = np.bincount(owners, ((points - means[classes]) ** 2).sum(axis=0)) / spreads
        apart = np.bincount(owners, means.var(axis=0, ddof=1)) / spreads if len(means) > 1 else 1
        tightness = 1 / np.maximum((within + _PRIOR_ROWS) / (freedom + _PRIOR_ROWS), _LEAST_RATIO)
        weights = tightness * np.sqrt(np.minimum(apart, 1) + 0.1)
        # Even at a small weight, the gaps of another answer would cut through this one.
        return np.where(weights >= _KEPT * weights.max(), weights, 0)[owners]

    weighted, plain = (_recognised(points, classes, weigh) for weigh in (fitted, lambda *_: equal))
    return fitted(points, classes), weighted, plain


def _means(points: Floats, classes: Ints) -> Floats:
    return np.array([points[classes == each].mean(axis=0) for each in range(classes.max() + 1)])


def _recognised(points: Floats, classes: Ints, weigh: Callable[[Floats, Ints], Floats]) -> float:
    """The share of the examples that lie nearest to their own class's mean, when each is left out in turn."""
    tried = np.flatnonzero(np.bincount(classes)[classes] > 1)
    hits = []
    for row in tried[:: 1 + len(tried) // _MOST_TRIED]:
        rest = np.delete(points, row, axis=0), np.delete(classes, row)
        distances = np.linalg.norm((_means(*rest) - points[row]) * weigh(*rest), axis=1)
        hits.append(distances.argmin() == classes[row])
    return float(np.mean(hits)) if hits else 0.0
