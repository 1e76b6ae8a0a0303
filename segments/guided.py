"""The grade of segments that an outcome guided."""

from dataclasses import replace

from .partition import Judgement

SLICES = "They are not natural groups, but their outcomes differ by more than chance."


def as_slices(judgement: Judgement) -> Judgement:
    """For segments that differ in their outcome, where "no better than on random data" would mislead."""
    return (
        replace(judgement, reason=SLICES, nature="outcome") if judgement.grade == "arbitrary" else judgement
    )
