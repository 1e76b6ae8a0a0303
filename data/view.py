"""The plane on which m-dimensional data is shown, and the rows that are drawn on it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import Prepared
from .keys import digest

Floats = NDArray[np.float64]
MAX_DRAWN_ROWS = 100_000


def sample_rows(count: int, most: int) -> NDArray[np.intp]:
    """All rows, or a fixed random sample of them in their own order."""
    return np.arange(count) if count <= most else _fixed_sample(count, most).copy()


@lru_cache(maxsize=16)
def _fixed_sample(count: int, size: int) -> NDArray[np.intp]:
    """The rows of NumPy 2's `default_rng(0).choice`, from the raw bits, which alone it promises to keep.

    A link must show the same picture after an upgrade.
    """
    words = iter(np.random.PCG64(0).random_raw(size + 64).astype("<u8").view("<u4").tolist())

    def below(bound: int) -> int:  # Lemire's method.
        while (product := next(words) * bound) & 0xFFFFFFFF < 2**32 % bound:
            pass
        return product >> 32

    chosen: set[int] = set()
    if count > 10_000 and size > count // 50:  # The end of a shuffle.
        moved: dict[int, int] = {}
        for last in reversed(range(count - size, count)):
            place = below(last + 1)
            chosen.add(moved.get(place, place))
            moved[place] = moved.get(last, last)
    else:  # Floyd's algorithm.
        for last in range(count - size, count):
            row = below(last + 1)
            chosen.add(last if row in chosen else row)
    return np.sort(np.fromiter(chosen, np.intp))


@dataclass(frozen=True, eq=False)
class View:
    """A plane through the data's mean. Its axes are orthonormal, so distances within it are true."""

    key: str
    prepared: Prepared
    origin: Floats
    axes: Floats
    """(2, m)"""
    names: tuple[str, str]
    note: str
    """How the plane relates to the data, if it is not all of it."""
    drawn: NDArray[np.intp]
    xy: Floats
    """(len(drawn), 2)"""

    def project(self, points: ArrayLike) -> Floats:
        return (np.asarray(points) - self.origin) @ self.axes.T

    def lift(self, xy: ArrayLike) -> Floats:
        return self.origin + np.asarray(xy) @ self.axes

    def off_plane(self, points: ArrayLike) -> Floats:
        """Each point's squared distance from the plane."""
        return ((np.asarray(points) - self.lift(self.project(points))) ** 2).sum(axis=1)


def principal_axes(points: NDArray[Any]) -> tuple[Floats, Floats]:
    """The two directions of most variance, as (2, m), and the share of the variance along each."""
    centred = points - points.mean(axis=0)
    variances, vectors = np.linalg.eigh(centred.T @ centred)
    axes = vectors[:, :-3:-1].T
    # An eigenvector's sign is arbitrary; fix it so that the picture is the same on every machine.
    axes = axes * np.sign(axes[[0, 1], np.abs(axes).argmax(axis=1)])[:, None]
    return axes, np.maximum(variances[:-3:-1], 0) / (variances.sum() or 1.0)


def make_view(key: str, prepared: Prepared, columns: tuple[str, ...] = ()) -> View:
    """Two of the prepared columns, or by default the first two principal components when there are more."""
    X, available = prepared.X, list(prepared.columns)
    m, origin = X.shape[1], X.mean(axis=0)
    unit = (
        ""
        if prepared.keeps_units
        else " (scaled)"
        if prepared.scaling == "auto"
        else f" ({prepared.scaling})"
    )
    drawn = sample_rows(len(X), MAX_DRAWN_ROWS)
    if len(set(columns) & set(available)) != 2:
        columns = tuple(available) if m <= 2 else ()
    if columns:
        chosen = [available.index(name) for name in columns]
        axes = np.zeros((2, m))
        axes[range(len(chosen)), chosen] = 1
        origin[chosen] = 0
        names = (columns[0] + unit, columns[1] + unit if m > 1 else "")
        shown = "two of them"
    else:
        axes, shares = principal_axes(X[drawn])
        names = (f"PCA 1 ({shares[0]:.0%} of the variance)", f"PCA 2 ({shares[1]:.0%})")
        shown = "their PCA"
    clustered = f"All {count} columns are" if (count := len(prepared.chosen)) > 1 else "Its levels are all"
    note = f"{clustered} clustered; the picture shows {shown}." if m > 2 else ""
    xy = (X[drawn] - origin) @ axes.T
    return View(digest(key, columns), prepared, origin, axes, names, note, drawn, xy)
