"""The claims that make up each group's name.

Read alone, a name must fit most of its group's rows and few of the others. Names of up to three claims are
tried. Of those that are true, the one kept correlates best with the group, less a cost for awkwardness.
"""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from data.preparing.recipe import Floats

from ..arrays import Ints, Mask
from .attributes import NAMING, PLACES, Attribute, Condition
from .claims import Claim
from .tallies import Bits, Tallies

LEAST_FIT, _MOST_OTHERS, _MOST_OF_A_RIVAL = 0.56, 0.3, 0.5
"""The shares of its own rows, of all the others, and of any one other group that a name may fit."""
_LEAST_CORRELATION = 0.3
_MOST_COMMON = 2 / 3
"""What a greater share of the other rows meets too is no part of a name."""
_LENGTH_COSTS = (0.0, 0.03, 0.13)
_UNCLUSTERED_COST, _NEW_ATTRIBUTE_COST, _LETTER_COST = 0.08, 0.03, 0.0005
_PAIRS_EXTENDED = 12


def names_of(tallies: Tallies) -> list[list[Condition]]:
    """For each group, in the table's order. Empty where no short name is true."""
    groups, order = tallies.groups, list(tallies.distributions)
    names: list[list[Condition]] = [[] for _ in range(groups.k)]
    if np.count_nonzero(groups.sizes) < 2:
        return names
    # An attribute that is in a name already costs less, so that the names run in parallel.
    telling = {each: groups.sizes[:-1] @ tallies.distributions[each].separation for each in order}
    used = set(sorted(order, key=lambda each: -telling[each])[:1])
    claims = [_claims(tallies, group) for group in range(groups.k)]
    chosen: dict[int, list[Claim]] = {}
    for group in np.argsort(-groups.sizes[:-1], kind="stable").tolist():
        chosen[group] = _name(tallies, group, claims[group], used)
        used |= {claim.condition.attribute for claim in chosen[group]}
    for group, name in chosen.items():
        if len(name) == 1:
            name += _second_claim(tallies, group, name[0], claims[group], used)
        names[group] = sorted((each.condition for each in name), key=lambda each: order.index(each.attribute))
    return names


def _claims(tallies: Tallies, group: int) -> list[Claim]:
    return [
        claim
        for distribution in tallies.promising(group, NAMING)
        for claim in tallies.claims(distribution, group)
        if tallies.shares(claim.narrow)[group] >= LEAST_FIT
        and tallies.share_of_others(claim.condition, group) <= _MOST_COMMON
    ]


def _name(tallies: Tallies, group: int, claims: Sequence[Claim], used: Collection[Attribute]) -> list[Claim]:
    if not claims:
        return []
    bits = np.array([[tallies.bits(each) for each in claim.readings] for claim in claims])
    costs = np.array([_cost(claim, used) for claim in claims])
    attributes = np.unique([claim.condition.attribute.name for claim in claims], return_inverse=True)[1]
    names, best, best_score = np.arange(len(claims))[:, None], np.arange(0), -np.inf
    for length, length_cost in enumerate(_LENGTH_COSTS, 1):
        scores, is_true = _scores(tallies, np.bitwise_and.reduce(bits[names], axis=1), group)
        scores = (scores - costs[names].sum(axis=1) - length_cost).round(9)
        if is_true.any() and scores[is_true].max() > best_score:
            best, best_score = names[is_true][scores[is_true].argmax()], scores[is_true].max()
        if length > 1:
            names = names[np.argsort(-scores, kind="stable")[:_PAIRS_EXTENDED]]
        if length == len(_LENGTH_COSTS) or not len(names := _extended(names, attributes)):
            break
    return [claims[at] for at in best.tolist()]


def _cost(claim: Claim, used: Collection[Attribute]) -> float:
    condition = claim.condition
    letters = len(condition.column) + sum(map(len, condition.levels[:3]))
    cost = claim.awkwardness + _LETTER_COST * min(max(letters, 8), 60)
    if condition.attribute not in used:
        cost += _NEW_ATTRIBUTE_COST
    return cost if condition.attribute.role == "clustered" else cost + _UNCLUSTERED_COST


def _extended(names: NDArray[np.intp], attributes: Ints) -> NDArray[np.intp]:
    """Each name with each claim about a further attribute. `attributes` numbers those of the claims."""
    name, claim = np.nonzero((attributes[names][:, :, None] != attributes).all(axis=1))
    longer = np.sort(np.column_stack([names[name], claim]), axis=1)
    keys = longer @ len(attributes) ** np.arange(longer.shape[1])
    return longer[np.unique(keys, return_index=True)[1]]


def _scores(tallies: Tallies, bits: Bits, group: int) -> tuple[Floats, Mask]:
    """For (names, readings, words): each name's correlation with the group, and whether it is true."""
    sizes = tallies.groups.sizes / tallies.groups.sizes.sum()
    fair, narrow, wide = tallies.shares_of_bits(bits).transpose(1, 0, 2)
    own, rivals = sizes[group], np.where(np.arange(len(sizes)) == group, 0, sizes)
    fitting, others = fair @ sizes, rivals / rivals.sum()
    spread = np.sqrt(np.maximum(fitting * (1 - fitting), 1e-12))
    correlation = (fair[:, group] - fair @ others) * np.sqrt(own * (1 - own)) / spread
    # A name may also fit a far smaller group, as "high income" fits the few with a very high one.
    worst = (wide * (rivals >= own / 4)).max(axis=1)
    is_true = (narrow[:, group] >= LEAST_FIT) & (wide @ others <= _MOST_OTHERS)
    is_true &= (worst <= _MOST_OF_A_RIVAL) & (correlation >= _LEAST_CORRELATION)
    shared = ((fair * (rivals > 0)).max(axis=1) - 0.3).clip(0)
    return correlation - 0.3 * shared, is_true


def _second_claim(
    tallies: Tallies, group: int, first: Claim, claims: Sequence[Claim], used: Collection[Attribute]
) -> list[Claim]:
    """One plain word more, which is nearly as true of the group as the first, makes a fuller picture."""
    attribute, fuller = first.condition.attribute, {}
    if attribute.kind in PLACES or attribute.role != "clustered":
        return []
    alone = tallies.shares(first.condition)[group]
    for claim in claims:
        condition = claim.condition
        if condition.column == attribute.column or condition.attribute.role != "clustered":
            continue
        excess = tallies.excess(condition, group)
        if (
            claim.awkwardness <= 0.02
            and excess >= (0.45 if condition.attribute in used else 0.6)
            and tallies.shares(claim.wide, first.condition)[group] >= 0.9 * alone
            and tallies.shares(claim.narrow, first.narrow)[group] >= LEAST_FIT
            and not tallies.repeat(condition, first.condition)
            and _is_at_its_end(tallies, group, condition)
        ):
            fuller[claim] = round(excess - 3 * _cost(claim, used), 9)
    return [max(fuller, key=fuller.__getitem__)] if fuller else []


def _is_at_its_end(tallies: Tallies, group: int, condition: Condition) -> bool:
    """Beside a group that is far higher, "high" would mislead more than it adds."""
    if condition.word not in ("low", "high"):
        return True
    contrasts = tallies.distributions[condition.attribute].contrasts() * (1 if condition.is_high else -1)
    return bool(contrasts[group] >= contrasts.max() - 0.5)
