"""The partition that an outcome guided."""

from algorithms.guiding import GuidedRefit
from data.recipe import Floats

from .arrays import Ints
from .partition import Partition


def guided_partition(X: Floats, y: Floats, labels: Ints) -> Partition:
    """With the labels of `guided_clusters`."""
    return Partition(labels, "centres that the outcome guided", GuidedRefit.of(X, y, int(labels.max()) + 1))
