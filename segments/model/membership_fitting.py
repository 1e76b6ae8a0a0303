"""A short description of rows that were chosen by hand, so that new rows can join them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from algorithms import UserError
from algorithms.classifiers import FEWEST_ROWS, fit_classifier
from data.columns import ColumnProfile
from data.columns.profile import MAX_LEVELS
from data.conditions import AnyOf, Condition, Levels, Range, Search, as_numbers, columns_of, matching
from data.wording import named

from ..arrays import Ints, Mask
from .membership import Membership, levels_in, typed_frame
from .placing import Points
from .storage import Tagged

_LEAVES = 10
_FITTED_ROWS = 20_000


def fit_membership(
    points: Points,
    profiles: Mapping[str, ColumnProfile],
    labels: Ints,
    chosen: Mask,
    conditions: Sequence[Condition],
) -> tuple[Membership, bool]:
    """And whether it had to be fitted, as the given conditions do not pick out just these rows."""

    def errors(membership: Membership) -> int:
        return int(np.count_nonzero(membership.rows(points, labels) != chosen))

    sources, everywhere = (tuple(np.unique(each).tolist()) for each in (labels[chosen], labels))
    # No new row is noise, so a segment cannot be kept to that.
    scopes = [()] if -1 in sources or sources == everywhere else [(), sources]
    given = _checked(conditions, profiles)
    for within in scopes:
        if not errors(membership := Membership.by_conditions((given,), profiles, within)):
            return membership, False

    # IDs and names are left out, as conditions on them would list the rows.
    described = [each for each in profiles.values() if each.describes]
    features = list(_features(typed_frame(points.table.frame, described).iloc[points.rows]))
    clustered = [each for each in features if each.column in points.recipe.columns]

    def by_tree(features: Sequence[_Feature], within: tuple[int, ...] = ()) -> list[Membership]:
        any_of = _tree_conditions(features, chosen, np.isin(labels, within or everywhere))
        return [Membership.by_conditions(any_of, profiles, within)] if any_of else []

    plain = [each for within in scopes for each in by_tree(clustered, within)]
    # New rows need not have the other columns, so those serve only if they are plainly what was meant.
    other = by_tree(features) if len(features) > len(clustered) else []
    if exact := [each for each in (*plain, *other) if not errors(each)]:
        return min(exact, key=lambda each: sum(map(len, each.any_of))), True
    classified = Membership(tagged=Tagged(fit_classifier(points.X, chosen.astype(np.intp))))
    return min([*plain, classified], key=errors), True


def _checked(conditions: Sequence[Condition], profiles: Mapping[str, ColumnProfile]) -> tuple[Condition, ...]:
    """With the columns of each search spelt out, so that new rows are searched in the same ones."""
    if not isinstance(conditions, Sequence) or not all(isinstance(each, Condition) for each in conditions):
        raise UserError('conditions must be a list from data.conditions, such as [Range("age", low=66)].')
    if lacking := [name for name in columns_of(conditions) if name not in profiles]:
        raise UserError(f"The table has no column {named(lacking)}, which a condition names.")
    worded = tuple(name for name, each in profiles.items() if not each.numeric and each.kind != "date")
    return tuple(
        msgspec.structs.replace(each, columns=each.columns or worded) if isinstance(each, Search) else each
        for each in conditions
    )


@dataclass(frozen=True, eq=False)
class _Feature:
    """A column by the ranks of its values, with 0 for a missing one; or a level, as 0 or 1."""

    column: str
    ranks: Ints
    values: np.ndarray | None = None
    level: str = ""

    def conditions(self, lowest: int, highest: int) -> list[Condition]:
        """For the rows whose rank is in this range."""
        if self.values is None:
            return [Levels(self.column, (self.level,), negated=not lowest)]
        low = _roundest(*self.values[lowest - 2 : lowest]) if lowest > 1 else None
        high = _roundest(*self.values[highest - 1 : highest + 1]) if 0 < highest < len(self.values) else None
        if not (self.values % 1).any():  # "Age from 66" reads better than "from 65.5".
            low, high = low and float(math.ceil(low)), high and float(math.floor(high))
        if lowest or self.ranks.all():
            return [Range(self.column, low, high)]
        return [Range(self.column, high, negated=True)]


def _features(values: pd.DataFrame) -> Iterator[_Feature]:
    for name in values:
        column = values[name]
        if column.dtype.kind in "iufM":
            codes, numbers = pd.factorize(as_numbers(column), sort=True)
            yield _Feature(name, codes + 1, numbers)
            continue
        levels = levels_in(column)
        for level in sorted(levels) if len(levels) <= MAX_LEVELS else ():
            has_level = matching([Levels(name, (level,))], values)
            yield _Feature(name, has_level.astype(np.intp), level=level)


def _tree_conditions(features: Sequence[_Feature], chosen: Mask, among: Mask) -> AnyOf:
    """The paths of a small decision tree that end in the chosen rows."""
    if not features:
        return ()
    ranks, chosen = np.array([each.ranks[among] for each in features], np.float32).T, chosen[among]
    fewest = int(max(min(FEWEST_ROWS, chosen.sum(), (~chosen).sum()), 1))
    tree = DecisionTreeClassifier(max_leaf_nodes=_LEAVES, min_samples_leaf=fewest, random_state=0)
    stride = 1 + len(ranks) // _FITTED_ROWS
    rows = (np.arange(len(ranks)) % stride == 0) | (chosen if chosen.mean() < 0.1 else False)
    # The rows that a fit on the sample gets wrong lie at the borders, and settle them.
    rows |= tree.fit(ranks[rows], chosen[rows]).predict(ranks) != chosen
    nodes = tree.fit(ranks[rows], chosen[rows]).tree_

    def paths(node: int, ranges: Mapping[int, tuple[int, int]]) -> Iterator[tuple[Condition, ...]]:
        if nodes.children_left[node] < 0:
            if tree.classes_[nodes.value[node].argmax()]:
                yield tuple(each for at, ends in ranges.items() for each in features[at].conditions(*ends))
            return
        at, cut = int(nodes.feature[node]), int(nodes.threshold[node])
        lowest, highest = ranges.get(at, (0, len(among)))
        yield from paths(nodes.children_left[node], {**ranges, at: (lowest, cut)})
        yield from paths(nodes.children_right[node], {**ranges, at: (cut + 1, highest)})

    return tuple(path for path in paths(0, {}) if path)


def _roundest(low: float, high: float) -> float:
    """A number of few digits that lies strictly between two values."""
    middle = low / 2 + high / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 17))
    return next((each for each in rounded if low < each < high), float(middle))
