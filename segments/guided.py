"""The partition that an outcome guided."""

from dataclasses import replace

from algorithms.guiding import GuidedRefit
from data.recipe import Floats

from .arrays import Ints
from .partition import Judgement, Partition

SLICES = "They are not natural groups, but their outcomes differ by more than chance."


def guided_partition(X: Floats, y: Floats, labels: Ints) -> Partition:
    """With the labels of `guided_clusters`."""
    return Partition(labels, "centres that the outcome guided", GuidedRefit.of(X, y, int(labels.max()) + 1))


def as_slices(judgement: Judgement) -> Judgement:
    """For segments that differ in their outcome, where "no better than on random data" would mislead."""
    return replace(judgement, reason=SLICES) if judgement.grade == "arbitrary" else judgement
