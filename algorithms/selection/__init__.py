"""The search for the best partition: candidates, one score, and the test against chance."""

from ._grade import HIGHLY_STABLE, STABLE, Trust, grade_partition
from ._history import SearchStep
from ._search import PassedOver
from ._stability import cluster_stability
from ._suggestion import Suggestion, suggest_partition

__all__ = [
    "HIGHLY_STABLE",
    "STABLE",
    "PassedOver",
    "SearchStep",
    "Suggestion",
    "Trust",
    "cluster_stability",
    "grade_partition",
    "suggest_partition",
]
