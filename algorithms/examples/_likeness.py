"""Which points are like one class's examples, where those are enough to show how far the class reaches."""

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from ..common import Floats, Ints

MANY_EXAMPLES = 10
_TREES, _OTHERS_EACH = 80, 2
_STRAYS, _LEEWAY = 0.1, 0.7
"""A point is alike if it scores at least that part of what all but such a share of the examples score."""


def are_like(Z: Floats, rows: Ints, random: RandomState) -> NDArray[np.bool_]:
    """Many small trees each tell some of the examples from some random points.

    Each point is scored by the trees that have not seen it, so the examples score as their class does.
    """
    points, others = Z.astype(np.float32), np.setdiff1d(np.arange(len(Z)), rows)
    votes, voters = np.zeros(len(Z)), np.zeros(len(Z))
    for _ in range(_TREES):
        drawn = np.append(random.choice(rows, len(rows)), random.choice(others, _OTHERS_EACH * len(rows)))
        tree = DecisionTreeClassifier(max_features=0.5, min_samples_leaf=4, random_state=random)
        tree.fit(points[drawn], np.arange(len(drawn)) < len(rows))
        is_unseen = np.bincount(drawn, minlength=len(Z)) == 0
        votes += is_unseen * tree.predict_proba(points)[:, 1]
        voters += is_unseen
    scores = votes / voters.clip(1)
    return np.asarray(scores >= _LEEWAY * np.quantile(scores[rows], _STRAYS))
