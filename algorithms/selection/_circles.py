"""Variables that go round, such as the time of day: their own gaps, and their rounding."""

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from ..common import Floats

_ARCS = 24
_THIN, _FULL, _LEAST_SHARE = 0.1, 10, 0.05
"""A gap has at most that share of the rows of the fullest arc on each side, which must have so many."""


class Circle:
    def __init__(self, points: Floats, is_known: NDArray[np.bool_]) -> None:
        """`points` are a cosine and a sine that were shifted and scaled. Some must be known."""
        known = points[is_known]
        # On a circle, |p|² = 2 p·centre + constant.
        design = np.column_stack([2 * known, np.ones(len(known))])
        self._centre = np.linalg.lstsq(design, (known**2).sum(axis=1))[0][:2]
        across, up = (points - self._centre).T
        self._radii, self._angles = np.hypot(across, up), np.arctan2(up, across)
        self._turns = (self._angles[is_known] / (2 * np.pi) % 1).round(6) % 1
        distinct = np.unique(self._turns)
        self._step = np.diff(distinct, append=distinct[0] + 1).min()

    @property
    def has_gaps(self) -> bool:
        """Whether two or more part its rows. Rush hours are only peaks, and weekdays are too coarse."""
        if self._step > 1.01 / _ARCS:
            return False
        counts = np.bincount((self._turns * _ARCS + 0.5).astype(np.intp) % _ARCS, minlength=_ARCS)
        emptiest = np.argmin(np.roll(counts, 1) + 2 * counts + np.roll(counts, -1))
        counts = np.roll(counts, -emptiest)
        sides = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
        below = counts.cumsum() / counts.sum()
        is_gap = (sides >= _FULL) & (np.maximum(counts, counts[0]) <= _THIN * sides)
        return bool(np.any(is_gap & (np.minimum(below, 1 - below) >= _LEAST_SHARE)))

    def unrounded(self, seed: int) -> Floats:
        """The points, with each whole hour or weekday turned to a random place within its step."""
        own_seed = round(1e6 * self._turns.sum()) % 2**31  # The same in any order of the columns.
        shares = RandomState([seed, own_seed]).uniform(-0.5, 0.5, len(self._angles))
        angles = self._angles + 2 * np.pi * self._step * shares
        return self._centre + self._radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
