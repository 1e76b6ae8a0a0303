"""What could be claimed of a group in one attribute: "high", a range, an exact value, or a few levels."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from data.preparing.recipe import Floats

from .attributes import CIRCLES, OTHER, USUAL_ARCS, Condition, Word, is_denial
from .distributions import Distribution

_MOST_LEVELS = 3
_COMMON = 0.4
"""The share of a group that must have one value for that to be worth a claim."""


@dataclass(frozen=True)
class Claim:
    """Readers take "high" as above the median or as above the mean, so a word has several readings.

    A group must mostly meet the `narrow` one, and few others may meet the `wide` one. The `condition` is the
    reading that suits the group best.
    """

    condition: Condition
    narrow: Condition
    wide: Condition
    awkwardness: float = 0.0
    """How much harder it is to read than one plain word, on the scale of a share of the rows."""

    @classmethod
    def of(cls, condition: Condition, awkwardness: float = 0.0) -> Self:
        """One that can be read in only one way."""
        return cls(condition, condition, condition, awkwardness)

    @property
    def readings(self) -> tuple[Condition, Condition, Condition]:
        return self.condition, self.narrow, self.wide


def claims_about(distribution: Distribution, group: int) -> Iterator[Claim]:
    attribute = distribution.attribute
    if distribution.is_empty:
        return
    if attribute.kind in CIRCLES:
        yield from _arcs(distribution, group)
    elif attribute.kind == "ordered":
        for start, stop in best_runs(distribution.excess[group]):
            yield Claim.of(
                Condition(attribute, levels=attribute.levels[start:stop]), 0.015 * (stop - start - 1)
            )
    elif attribute.levels:
        yield from _levels(distribution, group)
    elif distribution.has_few_values and attribute.is_whole:
        yield from _whole_numbers(distribution, group)
    else:
        yield from _ranges(distribution, group)
        if attribute.kind not in ("date", "year"):
            yield from _words(distribution, group)


def best_runs(gains: Floats) -> list[tuple[int, int]]:
    """Where the gains add up to the most: from the first, to the last, anywhere, and at one place."""
    running, end = np.concatenate([[0], gains.cumsum()]), len(gains)
    if end < 2:
        return []
    stop = 1 + int((running[1:] - np.minimum.accumulate(running[:-1])).argmax())
    runs = [
        (0, 1 + int(running[1:end].argmax())),
        (1 + int(running[1:end].argmin()), end),
        (int(running[:stop].argmin()), stop),
        (int(gains.argmax()), int(gains.argmax()) + 1),
    ]
    return [run for run in dict.fromkeys(runs) if run != (0, end)]


def best_arc(gains: Floats) -> tuple[int, int]:
    """The first place and the length of the part of a circle on which the gains add up to the most."""
    size, running = len(gains), np.concatenate([[0], np.tile(gains, 2).cumsum()])
    starts, lengths = np.ogrid[:size, 1:size]
    sums = running[starts + lengths] - running[starts] - 1e-9 * lengths  # Empty places are no part of it.
    start, length = np.unravel_index(sums.argmax(), sums.shape)
    return int(start), int(length) + 1


def _levels(distribution: Distribution, group: int) -> Iterator[Claim]:
    attribute, excess = distribution.attribute, distribution.excess[group]
    excess = np.where(np.array(attribute.levels) == OTHER, 0, excess)
    levels, order = attribute.levels, np.argsort(-excess, kind="stable")
    # Read alone, "no online backup" also fits those whose level is "No internet service".
    denials = tuple(filter(is_denial, levels))
    for count in range(1, min(_MOST_LEVELS, len(levels) - 1, int((excess > 0).sum())) + 1):
        chosen = tuple(levels[at] for at in np.sort(order[:count]))
        answers = {each.casefold() for each in chosen} & {"yes", "no"}
        if count == 1 or not answers:
            yield Claim.of(
                Condition(attribute, levels=denials if "no" in answers else chosen), 0.04 * (count - 1)
            )
    rarest = levels[order[-1]]
    if len(levels) > 2 and excess[order[-1]] < 0 and (rarest.casefold() != "no" or len(denials) == 1):
        yield Claim.of(
            Condition(attribute, levels=(rarest,), negated=True), 0.02 if rarest in denials else 0.07
        )


def _arcs(distribution: Distribution, group: int) -> Iterator[Claim]:
    attribute, excess = distribution.attribute, distribution.excess[group]
    arcs = {best_arc(excess): 0.05} | dict.fromkeys(USUAL_ARCS.get(attribute.kind, ()), 0.0)
    for (first, count), awkwardness in arcs.items():
        levels = (attribute.levels * 2)[first : first + count]
        yield Claim.of(Condition(attribute, levels=levels), awkwardness)


def _whole_numbers(distribution: Distribution, group: int) -> Iterator[Claim]:
    attribute, values = distribution.attribute, distribution.edges.tolist()
    for start, stop in best_runs(distribution.excess[group, 1::2]):
        if stop == len(values) and (stop - start > 2 or values[start - 1] == 0):
            yield Claim.of(Condition(attribute, low=values[start - 1]), 0.03)
        else:
            yield Claim.of(
                Condition(attribute, values[start], values[stop - 1]), 0.02 + 0.02 * (stop > start + 1)
            )


def _ranges(distribution: Distribution, group: int) -> Iterator[Claim]:
    attribute, edges, excess = distribution.attribute, distribution.edges.tolist(), distribution.excess[group]
    running = excess.cumsum()
    below, up_to = running[:-1:2], running[1::2]
    awkwardness = 0.02 if attribute.kind in ("date", "year") else 0.1
    yield Claim.of(Condition(attribute, high=edges[int(below.argmax())]), awkwardness)
    low = edges[int(up_to.argmin())]
    # Where zero is the least value, "over 0" is said as "with".
    is_any = low == 0 and distribution.quantile(0) == 0
    yield Claim.of(Condition(attribute, low=low), 0.04 if is_any else awkwardness)
    last = int((up_to - np.minimum.accumulate(below)).argmax())
    if (first := int(below[: last + 1].argmin())) < last:
        yield Claim.of(Condition(attribute, edges[first], edges[last]), awkwardness + 0.04)
    shares = distribution.shares[group, 1::2]
    if shares.max() >= _COMMON and shares.max() * distribution.groups.sizes[group] > 2:
        common = edges[int(shares.argmax())]
        yield Claim.of(Condition(attribute, common, common), 0.0 if common == 0 else 0.03)


def _words(distribution: Distribution, group: int) -> Iterator[Claim]:
    attribute, quantile = distribution.attribute, distribution.quantile
    lower, upper = sorted((quantile(0.5), distribution.mean))

    def above(word: Word, bound: float) -> Condition:
        return Condition(attribute, low=bound, word=word)

    def below(word: Word, bound: float) -> Condition:
        return Condition(attribute, high=bound, word=word)

    def between(share: float) -> Condition:
        return Condition(attribute, quantile(share), quantile(1 - share), word="mid")

    high, low = (above("high", upper), above("high", lower)), (below("low", lower), below("low", upper))
    readings: list[tuple[tuple[Condition, ...], float]] = [
        ((*high, above("high", max(quantile(2 / 3), lower)), above("high", (lower + upper) / 2)), 0.0),
        ((*low, below("low", min(quantile(1 / 3), upper)), below("low", (lower + upper) / 2)), 0.0),
    ]
    if quantile(0.05) < quantile(0.25) and quantile(0.75) < quantile(0.95):  # Else the middle is an end too.
        readings.append(((between(0.25), between(0.2), between(1 / 3)), 0.02))
    if (top := quantile(0.85)) > upper:
        narrow = above("very high", top)
        readings.append(((narrow, above("very high", max(quantile(0.75), upper)), narrow), 0.06))
    if (bottom := quantile(0.15)) < lower:
        narrow = below("very low", bottom)
        readings.append(((narrow, below("very low", min(quantile(0.25), lower)), narrow), 0.06))
    has_none = distribution.shares_within(Condition(attribute, 0, 0))[group] > 2 / 3
    for conditions, awkwardness in readings:
        if has_none and not conditions[0].is_high:  # "No tip" says more than "low tip".
            continue
        fairest = max(conditions, key=lambda each: distribution.excess_within(each)[group])
        yield Claim(fairest, conditions[0], conditions[1], awkwardness)
