"""Types and argument checks that every method shares."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Seed = int | np.random.RandomState | None
Array = TypeVar("Array", bound=np.ndarray[Any, Any])


class UserError(ValueError):
    """A mistake that the caller can mend. Its message names the cause and the way out, in plain words."""


def frozen(array: Array) -> Array:
    """Make an array read-only, so that a recorded step cannot change."""
    array.setflags(write=False)
    return array


def own_random(seed: Seed) -> np.random.RandomState:
    """Like scikit-learn's `check_random_state`, but None leaves NumPy's global generator alone."""
    return np.random.RandomState() if seed is None else check_random_state(seed)


def check_count(name: str, value: Any, minimum: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise UserError(f"{name} must be a whole number of at least {minimum}; got {value!r}.")
    return int(value)


def check_positive(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise UserError(f"{name} must be a finite number above 0; got {value!r}.")
    return float(value)


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise UserError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


def count_distinct(X: Floats, enough: int) -> int:
    """The number of distinct rows, or `enough` if there are at least that many."""
    # The first rows nearly always settle it, which spares sorting a large table.
    for rows in (X[: 20 * enough], X):
        found = len(np.unique(rows + 0.0, axis=0))
        if found >= enough:
            return enough
    return found


def check_enough_points(X: Floats, n_clusters: int) -> None:
    distinct = count_distinct(X, n_clusters)
    if distinct < n_clusters:
        points = "point" if distinct == 1 else "points"
        raise UserError(
            f"{n_clusters} clusters need {n_clusters} distinct points, but the data has {distinct} distinct "
            f"{points} (n_samples={len(X)}). Ask for fewer clusters or add points."
        )
