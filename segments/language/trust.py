"""The words for grades and for stability."""

import math
from collections.abc import Sequence

from algorithms.choosing_k import REPEATABLE, STABLE
from data.wording import named

from ..guided import SLICES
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


def are_tiers(judgement: Judgement) -> bool:
    """Whether it is a cut of one continuous cloud that falls in the same place every time."""
    return judgement.reason.startswith(REPEATABLE)


def stability_text(judgement: Judgement, cluster: int) -> str:
    """After Hennig's reading of the mean Jaccard overlap."""
    if math.isnan(value := judgement.stability[cluster]):
        return "stability not measured"
    # "Stable" is also a grade, which an arbitrary cut has not earned.
    best = ("repeatable",) * 2 if judgement.grade == "arbitrary" else ("highly stable", "stable")
    steps = zip((0.85, STABLE, 0.6, 0), (*best, "doubtful", "unstable"), strict=True)
    return f"{next(word for least, word in steps if round(value, 2) >= least)} ({value:.2f})"


def _grade_in_words(judgement: Judgement) -> str:
    """An arbitrary cut that is still of use is called by that use."""
    if judgement.reason == SLICES:
        return "Slices by outcome"
    return "Tiers, not natural groups" if are_tiers(judgement) else str(judgement.grade).capitalize()


def verdict(judgement: Judgement, names: Sequence[str] = ()) -> str:
    """The grade and its reason; with `names`, also which segments are weak. It may hold users' text."""
    if not judgement.grade:
        return ""
    said = [f"{_grade_in_words(judgement)}.", judgement.reason or GRADES[judgement.grade]]
    weak = [name for name, value in zip(names, judgement.stability, strict=False) if value < STABLE]
    if weak and are_tiers(judgement):
        said.append(f"The borders of {named(weak, most=3)} are less firm.")
    elif weak and judgement.grade != "arbitrary":
        said.append(f"Do not rely on {named(weak, most=3)}.")
    if judgement.runner_up and judgement.grade != "arbitrary":
        said.append(f"{judgement.runner_up} segments fit nearly as well.")
    return " ".join(said)
