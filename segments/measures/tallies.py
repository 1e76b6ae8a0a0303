"""How much of each group meets a condition, or several at once, counted quickly on the groups' sample."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from data.preparing.recipe import Floats

from .attributes import CIRCLES, Condition
from .claims import Claim, claims_about
from .distributions import Distribution
from .groups import Groups

Bits = NDArray[np.uint64]
_ATTRIBUTES_TRIED = 14


class Tallies:
    """The sampled rows that meet a condition are held as bits, each group's in whole words."""

    def __init__(self, distributions: Sequence[Distribution], groups: Groups) -> None:
        self.groups = groups
        self.distributions = {each.attribute: each for each in distributions}
        words = groups.sampled // 64 + 1
        self._starts, self._n_words = words.cumsum() - words, int(words.sum())
        offsets = 64 * self._starts - groups.starts
        self._slots = np.arange(len(groups.sample)) + offsets[groups.owners]
        self._bits: dict[Condition, Bits] = {}
        self._claims: dict[tuple[Distribution, int], list[Claim]] = {}

    def promising(self, group: int, roles: Collection[str]) -> list[Distribution]:
        """The attributes that set the group apart most."""
        usable = [each for each in self.distributions.values() if each.attribute.role in roles]
        usable.sort(key=lambda each: (-each.separation[group], each.attribute.role != "clustered"))
        return usable[:_ATTRIBUTES_TRIED]

    def claims(self, distribution: Distribution, group: int) -> list[Claim]:
        if (distribution, group) not in self._claims:
            self._claims[distribution, group] = list(claims_about(distribution, group))
        return self._claims[distribution, group]

    def bits(self, condition: Condition) -> Bits:
        if condition not in self._bits:
            met = np.zeros(64 * self._n_words, dtype=bool)
            met[self._slots] = condition.holds(self.distributions[condition.attribute].numbers)
            self._bits[condition] = np.packbits(met).view(np.uint64)
        return self._bits[condition]

    def shares_of_bits(self, bits: Bits) -> Floats:
        """Along the last axis, from words of bits to the share of each group's rows."""
        counts = np.add.reduceat(np.bitwise_count(bits), self._starts, axis=-1, dtype=np.int32)
        return counts / np.maximum(self.groups.sampled, 1)

    def shares(self, *conditions: Condition) -> Floats:
        """(k + 1,) that meet them all."""
        return self.shares_of_bits(np.bitwise_and.reduce([self.bits(each) for each in conditions]))

    def excess(self, condition: Condition, group: int) -> float:
        """The share of the group that meets it, less that of all the other rows."""
        return float(self.shares(condition)[group]) - self.share_of_others(condition, group)

    def share_of_others(self, condition: Condition, group: int) -> float:
        shares, sizes = self.shares(condition), self.groups.sizes
        return float(shares @ sizes - shares[group] * sizes[group]) / max(sizes.sum() - sizes[group], 1)

    def repeat(self, first: Condition, second: Condition) -> bool:
        """Whether they say one thing twice, as a charge repeats its minutes and a code repeats its word."""
        if {first.attribute.kind, second.attribute.kind} <= {*CIRCLES, "date"}:
            both, larger = self.shares(first, second), np.maximum(self.shares(first), self.shares(second))
            return bool(both @ self.groups.sizes >= 0.9 * larger @ self.groups.sizes)
        if first.word in ("", "missing") or second.word in ("", "missing"):
            return first.word == second.word and np.array_equal(self.bits(first), self.bits(second))
        pair = np.array([self.distributions[each.attribute].numbers for each in (first, second)])
        pair = pair[:, :: 1 + pair.shape[1] // 500]
        ranks = pair[:, ~np.isnan(pair).any(axis=0)].argsort(axis=1, kind="stable").argsort(axis=1)
        return ranks.shape[1] > 10 and bool((np.abs(np.corrcoef(ranks)) > 0.998).all())
