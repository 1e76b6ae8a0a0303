"""The words for grades and for stability."""

import math
from collections.abc import Sequence

import numpy as np

from algorithms.selection import HIGHLY_STABLE, STABLE
from data.wording import listed

from ..measures.attributes import PLACES
from ..measures.summary import Summary
from ..partition import Judgement

GRADES = {
    "distinct groups": "Real gaps lie between these groups.",
    "stable segments": "No clear gaps were found between them, but the same cut returns on resampled rows.",
    "arbitrary": "This is one of several ways to cut the table.",
}
"""For a saved file that gives no reason of its own."""
STABILITY = (
    "Stability runs from 0 to 1. It is a segment's mean overlap with its best match, when the rows are drawn "
    "again and clustered anew."
)
_DOUBTFUL = 0.6
_ONE_SCALE = 0.85
"""The share of the differences between the segments that one direction must hold."""


def tier_order(judgement: Judgement, summary: Summary) -> list[int] | None:
    """The clusters from one end to the other, if they are slices of one scale of amounts."""
    telling = summary.telling(clustered=True)
    if judgement.nature != "tiers" or len(summary.sizes) < 2 or not telling:
        return None
    first = telling[0].attribute
    if first.kind in PLACES or (first.levels and first.kind != "ordered"):
        return None
    contrasts = np.column_stack([each.contrasts for each in telling])
    places, sizes, _ = np.linalg.svd(contrasts - contrasts.mean(axis=0), full_matrices=False)
    if sizes[0] ** 2 < _ONE_SCALE * (sizes**2).sum():
        return None
    rising = places[:, 0] @ telling[0].contrasts[:, -1] >= 0
    return np.argsort(places[:, 0] if rising else -places[:, 0]).tolist()


def stability_text(judgement: Judgement, cluster: int) -> str:
    """After Hennig's reading of the mean Jaccard overlap."""
    if math.isnan(value := judgement.stability[cluster]):
        return "stability not measured"
    word = "highly stable" if round(value, 2) >= HIGHLY_STABLE else "stable"
    if judgement.grade == "arbitrary":  # "Stable" is also a grade, which this cut has not earned.
        word = "repeatable"
    return f"{weakness(judgement, cluster) or word} ({value:.2f})"


def weakness(judgement: Judgement, cluster: int) -> str:
    value = round(judgement.stability[cluster], 2)
    return "unstable" if value < _DOUBTFUL else "doubtful" if value < STABLE else ""


def weak_segments(judgement: Judgement) -> list[int]:
    return [cluster for cluster in range(len(judgement.stability)) if weakness(judgement, cluster)]


def grade_in_words(judgement: Judgement, summary: Summary) -> str:
    """An arbitrary cut that is still of use is called by that use."""
    if judgement.nature == "outcome":
        return "Slices by outcome"
    if judgement.nature == "tiers":
        return f"{'Tiers' if tier_order(judgement, summary) else 'Slices'}, not natural groups"
    if judgement.grade == "stable segments" and np.isnan(judgement.stability).all():
        return "Segments that beat chance"  # Nobody has seen them come back.
    return str(judgement.grade).capitalize()


def grounds(judgement: Judgement, names: Sequence[str]) -> str:
    """The grade's reason, and which segments are weak. It may hold users' text."""
    said = [judgement.reason or GRADES[judgement.grade or "arbitrary"]]
    weak = [names[cluster] for cluster in weak_segments(judgement)]
    which = f"the {len(weak)} that are marked doubtful or unstable"
    if 0 < len(weak) <= 2:
        which = listed([f"“{name}”" for name in weak])
    if weak and judgement.nature == "tiers":
        said.append(f"The borders of {which} are less firm.")
    elif weak and judgement.grade != "arbitrary":
        said.append(f"Do not rely on {which}.")
    if judgement.runner_up and judgement.grade != "arbitrary":
        said.append(f"A cut into {judgement.runner_up} segments fits nearly as well.")
    return " ".join(said)
