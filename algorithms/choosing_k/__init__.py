"""Choosing k: the paper's `persistence`, our own `suggest_partition`, and both in `recommend_k`."""

from ._evidence import Criterion
from ._grade import REPEATABLE, STABLE, Trust, grade_partition
from ._kernel import default_bandwidth
from ._persistence import Persistence, persistence
from ._rule import Suggestion, suggest_partition
from ._stability import cluster_stability
from ._verdict import Recommendation, recommend_k

__all__ = [
    "REPEATABLE",
    "STABLE",
    "Criterion",
    "Persistence",
    "Recommendation",
    "Suggestion",
    "Trust",
    "cluster_stability",
    "default_bandwidth",
    "grade_partition",
    "persistence",
    "recommend_k",
    "suggest_partition",
]
