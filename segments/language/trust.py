"""The words for grades and for stability."""

import math
from collections.abc import Sequence

from algorithms.choosing_k import STABLE
from data.wording import named

from ..partition import Judgement

GRADES = {
    "distinct groups": "Real gaps lie between these groups.",
    "stable segments": "No clear gaps were found between them, but the same cut returns on resampled rows.",
    "arbitrary": "This is one of several ways to cut the table.",
}
"""For a saved file that gives no reason of its own."""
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


def verdict(judgement: Judgement, names: Sequence[str] = ()) -> str:
    """The grade and its reason; with `names`, also which segments are weak. It may hold users' text."""
    if not judgement.grade:
        return ""
    said = [f"{judgement.grade.capitalize()}.", judgement.reason or GRADES[judgement.grade]]
    weak = [name for name, value in zip(names, judgement.stability, strict=False) if value < STABLE]
    if weak and judgement.grade != "arbitrary":
        said.append(f"Do not rely on {named(weak, most=3)}.")
    if judgement.runner_up and judgement.grade != "arbitrary":
        said.append(f"{judgement.runner_up} segments fit nearly as well.")
    return " ".join(said)
