"""The usual criteria for k, side by side, each with the k that it alone would choose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ._curves import Curve

_VALLEY = 2.2
_CLEAR_SEPARATION = 0.75


@dataclass(frozen=True)
class Criterion:
    """One way to score each k. The mappings are keyed by k."""

    name: str
    about: str
    values: Mapping[int, float]
    low: Mapping[int, float]
    high: Mapping[int, float]
    """`low` and `high` span the seeds; for the gap, the references; for the graph, the neighbour counts."""
    best_k: int | None
    """What this criterion alone would choose; None if it sees no clusters."""


def _peak(curve: Curve) -> int:
    """The k with the highest value; among values that differ only by rounding, the lowest k."""
    return max(sorted(curve), key=lambda k: round(curve[k], 5))


def _mean(curves: Sequence[Curve]) -> dict[int, float]:
    return {k: float(np.mean([curve[k] for curve in curves])) for k in curves[0]}


def _gap_peak(gaps: Sequence[Curve], mean: Curve) -> int | None:
    """Where the gap statistic is highest, if that is well outside what references give each other."""
    k = _peak(mean)
    return k if mean[k] > max(0.15, 2 * np.std([each[k] for each in gaps], ddof=1)) else None


def _elbow(sse: Mapping[int, float]) -> int | None:
    """The k furthest below the straight line from the first log SSE to the last."""
    ks, errors = np.array(list(sse)), np.log(list(sse.values()))
    below = np.interp(ks, ks[[0, -1]], errors[[0, -1]]) - errors
    return int(ks[below.argmax()]) if below.max() > 0 else None


def criteria(curves: Mapping[str, Sequence[Curve]]) -> tuple[Criterion, ...]:
    def criterion(
        key: str, name: str, about: str, best_k: int | None, values: Mapping[int, float] | None = None
    ) -> Criterion:
        values = values or curves[key][0]
        spread = {k: [curve[k] for curve in curves[key] if k in curve] for k in values}
        low, high = ({k: pick(*each, values[k]) for k, each in spread.items()} for pick in (min, max))
        return Criterion(name, about, values, low, high, best_k)

    gap, separation = _mean(curves["gap"]), _mean(curves["separation"])
    pieces = _peak(separation) if separation else 1
    return (
        criterion(
            "persistence",
            "Persistence",
            "How long k clusters last as the resolution rises; the highest value is the paper's answer.",
            _peak(curves["persistence"][0]),
        ),
        criterion(
            "sse",
            "Elbow (SSE)",
            "The squared error always falls with k; look for the bend after which it falls slowly.",
            _elbow(curves["sse"][0]),
        ),
        criterion(
            "silhouette",
            "Silhouette",
            "How much nearer points are to their own cluster than to the next, up to 1; higher is better.",
            _peak(curves["silhouette"][0]),
        ),
        criterion(
            "calinski_harabasz",
            "Calinski-Harabasz",
            "The spread between clusters over the spread within them; look for a peak.",
            _peak(curves["calinski_harabasz"][0]),
        ),
        criterion(
            "gap",
            "Gap",
            "How much better k-means does here than on evenly spread data of the same shape; 0 is no better.",
            _gap_peak(curves["gap"], gap),
            gap,
        ),
        criterion(
            "valley",
            "Valley depth",
            "The shallowest dip in density between neighbouring clusters, in standard errors; above "
            f"{_VALLEY} every border shows a dip.",
            max((k for k, depth in curves["valley"][0].items() if depth >= _VALLEY), default=None),
        ),
        criterion(
            "separation",
            "Graph separation",
            "How much more easily the neighbour graph comes apart into k pieces than into one more, whatever "
            f"their shape; above {_CLEAR_SEPARATION} is clear.",
            pieces if separation.get(pieces, 0.0) >= _CLEAR_SEPARATION else None,
            separation,
        ),
    )
