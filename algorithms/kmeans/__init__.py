"""k-means that keeps every step, and a survey of the local optima that it reaches."""

from ._estimator import LocalOptimum, SteppedKMeans, local_optima
from ._lloyd import KMeansStep

__all__ = ["KMeansStep", "LocalOptimum", "SteppedKMeans", "local_optima"]
