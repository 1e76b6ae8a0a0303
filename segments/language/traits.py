"""What can truly be said of each segment in one column. Names and sentences are made of nothing else."""

from dataclasses import dataclass

import numpy as np

from data.recipe import Floats, word_key

from ..measures.summary import Measure, Summary
from .headings import is_question
from .text import cut

NOTABLE, ALIKE = 0.5, 0.25
"""In standard deviations: a difference worth a word, and one too small to change the word."""
_FAR_OUT = 0.15
"""Far from the mean, this part of the distance is too small as well."""
NEARLY_ALL = 0.9
_TIGHT, _WIDE = 0.8, 1.2
"""A segment's standard deviation, as a part of that of all rows."""
_ANSWERS = {"with": "yes", "mostly with": "mostly yes", "often with": "often yes"}
_FLAGS = {"yes": "with", "y": "with", "true": "with", "no": "no", "n": "no", "false": "no"}


@dataclass(frozen=True)
class Trait:
    """Words that stand before a column's heading or after it: "high …", "…: mostly North"."""

    measure: Measure
    strength: float
    """About how many standard deviations it sets the segment apart by."""
    before: str = ""
    after: str = ""
    heading: str = ""
    """What a name calls the column, if not the usual."""

    @property
    def column(self) -> str:
        return self.measure.rule.column

    def said(self, heading: str) -> str:
        if self.before and is_question(self.column):
            return f"{heading}: {_ANSWERS.get(self.before, self.before)}"
        return f"{self.before} {heading}{self.after}".strip()


def traits_of(summary: Summary) -> list[list[Trait]]:
    """For each segment, at most one trait a column, the strongest first."""
    found: list[dict[str, Trait]] = [{} for _ in summary.sizes]
    for measure in summary.unrepeated:
        # Against the other rows, since the overall mean is mostly a large segment's own.
        apart = np.nan_to_num(measure.contrasts) / np.maximum(1 - summary.shares, 1e-9)
        for cluster, own in enumerate(found):
            trait, column = _trait(measure, cluster, apart), measure.rule.column
            if trait and (column not in own or trait.strength > own[column].strength):
                own[column] = trait
    return [sorted(own.values(), key=lambda trait: -round(trait.strength, 9)) for own in found]


def is_flag(measure: Measure) -> bool:
    """Whether a column of numbers holds only 0 and 1, which alone have this variance."""
    mean = measure.overall
    return not measure.rule.levels and 0 < mean < 1 and abs(measure.deviation**2 - mean * (1 - mean)) < 1e-12


def level_of(measure: Measure, cluster: int) -> tuple[str, float, float]:
    """The level of a category or flag that a segment leans to, with its share there and overall."""
    levels, mean = measure.rule.levels or ("no", "yes"), float(measure.means[cluster])
    if len(levels) > 2:
        return levels[measure.position], mean, measure.overall
    if mean > measure.overall:
        return levels[1], mean, measure.overall
    return levels[0], 1 - mean, 1 - measure.overall


def _trait(measure: Measure, cluster: int, apart: Floats) -> Trait | None:
    rule, within, strength = measure.rule, measure.within, abs(float(apart[cluster]))
    if not measure.deviation or np.isnan(measure.means[cluster]):
        return None
    if rule.marked or is_flag(measure):
        level, share, overall = level_of(measure, cluster)
        return (
            _level_trait(measure, strength, level, share) if strength >= NOTABLE and share > overall else None
        )

    spread = float(within.spreads[cluster]) if within else 1.0
    if within and rule.levels:
        own, overall = within.level_shares[cluster], within.level_shares[-1]
        if own.max() > 0.5 and own.max() > overall[own.argmax()] + 0.2:
            return _level_trait(measure, max(strength, 1 - spread), rule.levels[own.argmax()], own.max())
    elif within and within.usual_shares[cluster] >= NEARLY_ALL and max(strength, 1 - spread) >= NOTABLE:
        value, strength = within.usual[cluster], max(strength, 1 - spread)
        if value == 0 and np.nanmin(measure.means) >= -1e-9 * measure.deviation:
            return Trait(measure, strength, "no")
        return Trait(measure, strength, after=f": {value:,.6g}")

    contrast = measure.contrasts[cluster]
    # On both scales, since a reader checks a name against the means, and the log may have been clustered.
    places = np.array([measure.means / measure.deviation, measure.contrasts])
    above, below = (
        np.nanmax(places, axis=1) - places[:, cluster],
        places[:, cluster] - np.nanmin(places, axis=1),
    )
    alike = np.maximum(
        ALIKE, _FAR_OUT * np.abs(places[:, cluster] - [measure.overall / measure.deviation, 0])
    )
    if strength >= NOTABLE and ((above if contrast > 0 else below) <= alike).all():
        # A large segment can be far from the other rows and yet near the overall mean.
        return Trait(
            measure, strength, ("high" if contrast > 0 else "low") + "er" * bool(abs(contrast) < NOTABLE)
        )
    if abs(contrast) >= NOTABLE:
        return Trait(measure, strength / 2, "above-average" if contrast > 0 else "below-average")
    is_between = min(above.min(), below.min()) > 0 and min(above.max(), below.max()) > ALIKE
    if spread <= _TIGHT and (is_between or np.abs(apart).max() < NOTABLE):
        return Trait(measure, 1 - spread, "mid")
    return Trait(measure, ALIKE, "varied") if spread >= _WIDE and strength < NOTABLE else None


def _level_trait(measure: Measure, strength: float, level: str, share: float) -> Trait | None:
    if share < 0.25:
        return None
    how = "" if share >= NEARLY_ALL else "mostly" if share > 0.5 else "often"
    if len(measure.rule.levels) <= 2 and word_key(level) in _FLAGS:
        return Trait(measure, strength * share, f"{how} {_FLAGS[word_key(level)]}".strip())
    return Trait(measure, strength * share, after=": " + f"{how} {cut(level, 40)}".strip())
