"""A mixture for whole tables: each variable has its own distribution and relevance."""

from ._classifier import ClassScores
from ._estimator import LatentClasses, LatentClassStep

__all__ = ["ClassScores", "LatentClassStep", "LatentClasses"]
