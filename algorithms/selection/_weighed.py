"""What is searched for, and a sample of the table with its variables weighed."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from ..common import Floats, Ints, count_distinct
from ..latent_classes._em import CodedTable
from ._dependence import families, ties
from ._sample import sample_of, without_idle_copies
from ._score import Weights
from ._table import Table, weigh

_WEIGHED_ROWS = 3000
_MOST_VARIABLES = 40
"""A wider table is pixels, words or a series, whose families would have no names."""


@dataclass(frozen=True, eq=False)
class Request:
    table: Table
    used: NDArray[np.bool_]
    """Of the variables."""
    low: int
    high: int
    min_share: float = 0.0
    may_widen: bool = False
    """Whether more than `high` groups will do, since the caller named no limit."""
    consensus: bool = True
    """Whether reruns settle a close contest."""
    weights: Weights = field(default_factory=Weights)


class WeighedSample:
    def __init__(self, request: Request, drawn: Ints, random: RandomState) -> None:
        """`drawn` are rows of the table, shuffled."""
        table, self.request = request.table, request
        is_used = table.by_column(request.used) > 0
        is_on_a_line = np.array([each.kind in ("number", "place") for each in table.variables])
        is_number = table.by_column(is_on_a_line) > 0
        rows = drawn[without_idle_copies(table.X[drawn][:, is_used], is_number[is_used])]
        self.weighting = weigh(table.take(rows[:_WEIGHED_ROWS]), request.used)
        if not self.has_room(rows):
            self.weighting = replace(self.weighting, scales=is_used.astype(np.float64))
        self.sample = sample_of(table.X, rows, self.weighting.scales, request.high, random)
        self.is_sampled = len(self.sample.rows) < len(rows) or len(drawn) < 0.9 * len(table.X)
        self.rows = table.take(self.sample.rows)
        if any(each.kind == "circle" for each in table.variables):
            unrounded = self.rows.with_circles_unrounded(self.sample.seed)
            self.sample = self.sample.in_columns(unrounded, self.weighting.scales)

    def has_room(self, rows: Ints) -> bool:
        """Whether these rows of the table differ enough for the fewest groups that were asked for."""
        low = self.request.low
        return count_distinct(self.request.table.X[rows] * self.weighting.scales, low) >= low

    def coded(self) -> CodedTable:
        return CodedTable(self.rows.X, self.rows.known, self.weighting.variables)

    @cached_property
    def _ties(self) -> Floats:
        return ties(self.rows.X, self.rows.known, self.rows.variables)[0]

    def families(self, among: NDArray[np.bool_]) -> list[Ints]:
        """Of those variables, whether or not this sample uses them."""
        if len(among) > _MOST_VARIABLES:
            return []
        return families(self._ties * np.outer(among, among), self.rows.variables, among)

    def telling_variables(self, labels: Ints) -> tuple[int, ...]:
        """Those that count and that these groups tell at least a third as much about as about any."""
        told = self.rows.told_by(labels) * self.weighting.counts
        return tuple(at for at in np.argsort(-told, kind="stable").tolist() if told[at] >= told.max() / 3)
