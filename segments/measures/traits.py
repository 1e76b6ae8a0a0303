"""What sets each group apart: the claims of its name and a few more, with the numbers that bear them out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from data.preparing.recipe import Floats

from .attributes import NAMING, PLACES, Condition, Values
from .claims import Claim
from .distributions import Distribution
from .groups import Groups
from .names import LEAST_FIT, names_of
from .tallies import Tallies

MOST_TRAITS = 4
_WORTH_SAYING = 0.2
"""The separation from which an attribute gives a trait."""
_CLEAR_PLACE = 0.5


@dataclass(frozen=True)
class Trait:
    """The shares and medians are of the rows that have a value."""

    condition: Condition
    share: float
    baseline_share: float
    middle: float | None = None
    """The median, where the condition is a word such as "high"."""
    baseline_middle: float | None = None
    known: float = 1.0
    """The share of the group's rows that have a value."""
    in_name: bool = False
    against_rest: bool = False
    """Whether the baseline is the other rows, since all the rows would be mostly the group's own."""
    is_mean: bool = False
    """Whether the middles are means, as in older saved files."""


def traits_of(
    values: Sequence[Values], distributions: Sequence[Distribution], groups: Groups
) -> tuple[tuple[Trait, ...], ...]:
    tallies, found = Tallies(distributions, groups), []
    numbers = {each.attribute: each.numbers for each in values}
    baselines: dict[tuple[Condition, bool], tuple[float, float | None, float]] = {}
    for group, named in enumerate(names_of(tallies)):
        against_rest = bool(2 * groups.sizes[group] > groups.sizes.sum())
        own, others = groups.members[group], groups.others(group) if against_rest else groups.baseline
        traits = []
        for condition in _with_other_traits(tallies, group, named):
            column, key = numbers[condition.attribute], (condition, against_rest)
            if key not in baselines:
                baselines[key] = _measured(condition, column[others])
            share, middle, known = _measured(condition, column[own])
            usual_share, usual, _ = baselines[key]
            # It may have stood out only because the other rows lack the value.
            if (in_name := condition in named) or share - usual_share >= _WORTH_SAYING / 2:
                traits.append(
                    Trait(condition, share, usual_share, middle, usual, known, in_name, against_rest)
                )
        found.append(tuple(traits))
    return tuple(found)


def _measured(condition: Condition, numbers: Floats) -> tuple[float, float | None, float]:
    known = numbers if condition.word == "missing" else numbers[~np.isnan(numbers)]
    if not len(known):
        return 0.0, None, 0.0
    middle = None if condition.word in ("", "missing") else float(np.median(known))
    return float(condition.holds(known).mean()), middle, len(known) / len(numbers)


def _with_other_traits(tallies: Tallies, group: int, named: Sequence[Condition]) -> list[Condition]:
    found = list(named)
    if np.count_nonzero(tallies.groups.sizes) < 2:
        return found
    for distribution in tallies.promising(group, (*NAMING, "aside", "possible outcome")):
        if len(found) >= MOST_TRAITS or distribution.separation[group] < _WORTH_SAYING:
            break
        attribute = distribution.attribute
        is_place = attribute.kind in PLACES
        if any(each.attribute == attribute or (is_place and each.attribute.kind in PLACES) for each in found):
            continue
        best = _best_condition(tallies, distribution, group)
        # Nearly every segment leans to some side of the map.
        is_clear = tallies.excess(best, group) >= (_CLEAR_PLACE if is_place else _WORTH_SAYING)
        if is_clear and not any(tallies.repeat(best, each) for each in found):
            found.append(best)
    return found


def _best_condition(tallies: Tallies, distribution: Distribution, group: int) -> Condition:
    """High and low are preferred, as their medians say more than a range. That of "mid" says nothing."""
    claims = [
        claim
        for claim in tallies.claims(distribution, group)
        if not claim.condition.word
        or (claim.condition.word != "mid" and tallies.shares(claim.narrow)[group] >= LEAST_FIT)
    ]
    claims.append(Claim.of(Condition(distribution.attribute, word="missing"), 0.1))
    return max(
        claims, key=lambda each: tallies.excess(each.condition, group) - 2.5 * each.awkwardness
    ).condition
