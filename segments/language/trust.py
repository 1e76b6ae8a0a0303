"""The words for grades and for stability."""

import math

from ..partition import Judgement

GRADES = {
    "distinct groups": "Real gaps lie between these groups.",
    "stable segments": "No clear gaps were found between them, but the same cut returns on resampled rows.",
    "arbitrary": "On resampled rows the borders move, so this is one of several ways to cut the table.",
}
STABILITY = (
    "Stability is a segment's mean overlap with its best match when resampled rows are clustered anew."
)


def stability_word(value: float) -> str:
    """After Hennig's reading of the mean Jaccard overlap."""
    if math.isnan(value):
        return "stability not measured"
    steps = ((0.85, "highly stable"), (0.75, "stable"), (0.6, "doubtful"), (0, "unstable"))
    return next(word for least, word in steps if round(value, 2) >= least)


def stability_text(value: float) -> str:
    return stability_word(value) + ("" if math.isnan(value) else f" ({value:.2f})")


def verdict(judgement: Judgement) -> str:
    return f"{judgement.grade.capitalize()}. {GRADES[judgement.grade]}" if judgement.grade else ""
