"""Weighted centres at one β: their memberships, their fixed point and their stability."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from .._eigen import principal_axis
from .._pace import UNWATCHED, Pace
from ..common import Floats

_TINY = 1e-300
_MANY_COLUMNS = 100
_COINCIDENT = 0.02  # β·distance² below which two centres serve the same points.


@dataclass(frozen=True)
class Mixture:
    centers: Floats
    masses: Floats
    pace: Pace = UNWATCHED
    """Ticks at each pass over the points, and is handed on to every state that follows."""

    def memberships(self, Z: Floats, beta: float) -> tuple[Floats, float]:
        """p(j|i) as (j, n), and the free energy."""
        self.pace.tick()
        weights = cdist(self.centers, Z, "sqeuclidean")
        nearest = weights.min(axis=0)
        weights -= nearest
        with np.errstate(over="ignore"):
            weights *= -beta
        # Beyond the clip a term is nothing beside the nearest centre's, and subnormal numbers are slow.
        np.exp(weights.clip(min=-300, out=weights), out=weights)
        weights *= self.masses[:, None]
        totals = weights.sum(axis=0)
        weights /= totals
        return weights, float(nearest.mean() - np.log(totals).mean() / beta)

    def updated(self, Z: Floats, beta: float) -> "Mixture":
        memberships = self.memberships(Z, beta)[0]
        totals = memberships.sum(axis=1) + _TINY
        return Mixture(memberships @ Z / totals[:, None], totals / len(Z), self.pace)

    def settled(self, Z: Floats, beta: float, max_updates: int) -> "Mixture":
        """Updated until no centre moves by more than a sliver of the resolution 1/√β."""
        current = self
        for _ in range(max_updates):
            previous, current = current, current.updated(Z, beta)
            if beta * ((current.centers - previous.centers) ** 2).sum(axis=1).max() < 1e-7:
                break
        return current

    def _weighted_offsets(self, Z: Floats, beta: float) -> Iterator[Floats]:
        """For each centre a matrix A with AᵀA its p(i|j)-weighted covariance."""
        for center, weights in zip(self.centers, self.memberships(Z, beta)[0], strict=True):
            rows = np.flatnonzero(weights >= 1e-16 * weights.max())
            self.pace.tick()
            yield (Z[rows] - center) * np.sqrt(weights[rows] / weights.sum())[:, None]

    def covariances(self, Z: Floats, beta: float) -> Floats:
        return np.array([A.T @ A for A in self._weighted_offsets(Z, beta)])

    def principal_axes(self, Z: Floats, beta: float) -> tuple[Floats, Floats]:
        """Each covariance's λ_max, (j,), and its eigenvector, (j, m)."""
        if Z.shape[1] <= _MANY_COLUMNS:
            values, vectors = np.linalg.eigh(self.covariances(Z, beta))
            return values[:, -1].clip(0), vectors[:, :, -1]
        tops = [principal_axis(A) for A in self._weighted_offsets(Z, beta)]
        return np.array([max(value, 0.0) for value, _ in tops]), np.array([axis for _, axis in tops])

    def divided(self, Z: Floats, beta: float, parent: int, reach: Floats) -> "Mixture":
        """The settled state after a split along ±reach. The parent keeps the heavier side.

        A twin that only drifts into a neighbouring centre is merged with it, and no centre is gained.
        """
        # An eigenvector's sign is arbitrary; fixing it numbers equal halves the same way every time.
        reach = reach * np.sign(reach[np.argmax(np.abs(reach) > 0.5 * np.abs(reach).max())])
        twins = [parent, len(self.masses)]
        rows = np.append(np.arange(len(self.masses)), parent)
        centers, masses = self.centers[rows], self.masses[rows]
        centers[twins] += np.outer((-0.8, 0.8), reach)
        masses[twins] /= 2
        result = Mixture(centers, masses, self.pace).settled(Z, beta, 300)
        if result.masses[-1] > result.masses[parent] * 1.001:
            result.centers[twins] = result.centers[twins[::-1]]
            result.masses[twins] = result.masses[twins[::-1]]

        # Drift is slow at a critical β, and shows much sooner a little past it.
        ahead = result.settled(Z, 1.1 * beta, 150).centers
        gaps = beta * cdist(ahead[twins], ahead, "sqeuclidean")
        gaps[:, twins] = np.inf
        if gaps.min() > _COINCIDENT:
            return result
        side, neighbour = np.unravel_index(gaps.argmin(), gaps.shape)
        centers, masses, pair = result.centers, result.masses, [neighbour, twins[side]]
        centers[neighbour] = np.average(centers[pair], axis=0, weights=masses[pair])
        masses[neighbour] = masses[pair].sum()
        centers[twins[side]], masses[twins[side]] = centers[-1], masses[-1]
        return Mixture(centers[:-1], masses[:-1], self.pace).settled(Z, beta, 300)

    def twin_growth(self, Z: Floats, beta: float, offsets: Floats) -> Floats:
        """Replace each centre by twins at ±offset and update: by what factor does each pair move apart?"""
        twins = Mixture(
            np.vstack([self.centers + offsets, self.centers - offsets]),
            np.tile(self.masses / 2, 2),
            self.pace,
        )
        before, after = (
            np.linalg.norm(np.subtract(*np.split(state.centers, 2)), axis=1)
            for state in (twins, twins.updated(Z, beta))
        )
        return np.divide(after, before, out=np.zeros(len(before)), where=before > 0)
