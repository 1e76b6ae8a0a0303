"""Choosing the number of clusters: `persistence`, and the verdict of `recommend_k` that builds on it."""

from ._kernel import default_bandwidth
from ._persistence import Persistence, persistence
from ._scores import Criterion
from ._stability import cluster_stability
from ._verdict import Recommendation, recommend_k

__all__ = [
    "Criterion",
    "Persistence",
    "Recommendation",
    "cluster_stability",
    "default_bandwidth",
    "persistence",
    "recommend_k",
]
