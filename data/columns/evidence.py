"""What the rules ask about one column. Each fact is worked out when it is first needed."""

from collections import Counter
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms.common import Floats

from ..table import is_number_column
from . import vocabulary
from .profile import MAX_LEVELS
from .rating_scales import usual_order
from .words import word_key

FEW_VALUES, MOST_GROUPS = 12, 200
_JUDGED_WORDS = 1000


class Column:
    def __init__(self, cells: pd.Series, n_strays: int = 0, has_header: bool = True) -> None:
        self.cells, self.name, self.n_rows = cells, str(cells.name), len(cells)
        self.n_strays, self.has_header = n_strays, has_header
        self.heading = vocabulary.heading_words(self.name)
        self.is_axis = self.name.lower() in vocabulary.AXES
        self.numeric = is_number_column(cells)
        self.numbers = np.empty(0)
        if self.numeric:
            values = cells.to_numpy(np.float64, na_value=np.nan)
            self.numbers = values[np.isfinite(values)]
        self.low = float(self.numbers.min()) if len(self.numbers) else np.nan
        self.high = float(self.numbers.max()) if len(self.numbers) else np.nan

    @cached_property
    def is_whole(self) -> bool:
        parts = (self.numbers[:99], self.numbers)
        return len(self.numbers) > 0 and all(np.all(part == np.rint(part)) for part in parts)

    @cached_property
    def whole_numbers(self) -> tuple[Floats, NDArray[np.intp]]:
        """The different ones in order, and the rows that have each. None if there are fractions."""
        return np.unique(self.numbers if self.is_whole else np.empty(0), return_counts=True)

    @cached_property
    def codes(self) -> NDArray[np.intp]:
        """The same number for cells that are the same, and -1 for a missing value."""
        return np.asarray(pd.factorize(self.cells if self.numeric else self.cells.astype("string"))[0])

    @cached_property
    def _spellings(self) -> pd.Series:
        return self.cells.astype("string").value_counts()

    @cached_property
    def words(self) -> Counter[str]:
        """The commonest words, by `word_key`, and the rows that have each."""
        words = Counter[str]()
        if not self.numeric:
            for text, count in self._spellings.iloc[:_JUDGED_WORDS].items():
                if key := word_key(str(text)[:1000]):
                    words[key] += int(count)
        return words

    @cached_property
    def count(self) -> int:
        """The rows that have a value."""
        if self.numeric:
            return len(self.numbers)
        return self.words.total() + int(self._spellings.iloc[_JUDGED_WORDS:].sum())

    @cached_property
    def n_levels(self) -> int:
        """The different words or whole numbers."""
        if self.numeric:
            return len(self.whole_numbers[0])
        return len(self.words) + len(self._spellings.iloc[_JUDGED_WORDS:])

    @property
    def repeats_levels(self) -> bool:
        return 2 <= self.n_levels <= max(self.count / 2, min(self.count - 1, 5))

    @property
    def can_be_groups(self) -> bool:
        return self.repeats_levels and self.n_levels <= MOST_GROUPS

    @property
    def is_unique(self) -> bool:
        return 0 < self.n_levels == self.count

    @property
    def is_run(self) -> bool:
        """Whether it counts its rows, in any order."""
        return self.is_unique and self.count > 2 and self.high - self.low == self.count - 1

    @property
    def is_one_length(self) -> bool:
        """Whether all its numbers have as many digits, and at least three."""
        return self.low >= 100 and int(np.log10(self.low)) == int(np.log10(self.high))

    @cached_property
    def unevenness(self) -> float:
        """From 0 to 1, how far its different whole numbers are from evenly spread, as IDs are."""
        distinct = self.whole_numbers[0]
        even = np.linspace(self.low, self.high, len(distinct))
        return float(np.abs(distinct - even).max() / (self.high - self.low or 1))

    @cached_property
    def mean_length(self) -> float:
        return sum(len(word) * count for word, count in self.words.items()) / (self.words.total() or 1)

    @cached_property
    def step(self) -> int:
        """The grid that all its whole numbers keep to."""
        steps = np.diff(self.whole_numbers[0])
        return int(np.gcd.reduce(steps.astype(np.int64))) if self.high < 2**53 else 1

    @property
    def has_few_values(self) -> bool:
        """Whether it holds a few whole numbers, each many times."""
        return 2 <= self.n_levels <= min(FEW_VALUES, self.count / 3) and self.low >= 0

    @cached_property
    def is_constant(self) -> bool:
        if self.numeric:
            return self.count > 0 and hardly_varies(self.numbers)
        return self.n_levels == 1 < self.count

    @cached_property
    def is_ticked(self) -> bool:
        """Whether each cell is one mark or a blank."""
        if not 2 <= self.count < self.n_rows or self.n_levels != 1:
            return False
        mark = f"{self.low:g}" if self.numeric else next(iter(self.words))
        is_usual = mark in vocabulary.TICKS or (len(mark) > 2 and mark in self.name.casefold())
        return is_usual or (not self.numeric and self.count < 0.6 * self.n_rows)

    @cached_property
    def order(self) -> tuple[str, ...] | None:
        """The keys of its words from least to most, if pandas or a usual scale orders them."""
        dtype = self.cells.dtype
        if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered and len(dtype.categories) <= MAX_LEVELS:
            return tuple(map(str, dtype.categories))
        return usual_order(list(self.words)) if self.n_levels <= MAX_LEVELS else None

    @cached_property
    def plain_kind(self) -> str:
        """The kind that the values alone give a column that is no date, list or circle."""
        if self.numeric:
            return "yes/no" if (self.low, self.high) == (0, 1) and self.n_levels == 2 else "number"
        keys, yes, no = {word.rstrip(".") for word in self.words}, vocabulary.YES, vocabulary.NO
        # Three single letters are more likely the initials of a category's levels.
        if keys <= yes | no and keys & yes and keys & no and sum(len(key) == 1 for key in keys) <= 2:
            return "yes/no"
        if not self.repeats_levels:
            return "text"
        return "ordered" if self.n_levels > 2 and self.order else "category"

    @property
    def kind_as_levels(self) -> str:
        """As `plain_kind`, for a column whose numbers are known to stand for groups."""
        if self.is_ticked:
            return "tick"
        return "category" if self.plain_kind == "number" and self.can_be_groups else self.plain_kind

    def is_amount(self, besides: str = "") -> bool:
        """Whether its heading is that of a count or of money."""
        heading = set(self.heading) - {besides}
        has_word = not heading.isdisjoint(vocabulary.COUNT_WORDS | vocabulary.MONEY_WORDS)
        return has_word or any(map(vocabulary.is_plural, heading))


def hardly_varies(values: Floats) -> bool:
    """Whether the values differ by no more than rounding errors, of 32-bit floats too."""
    size, span = float(np.abs(values).max()), float(np.ptp(values))
    if span <= 1e-13 * size:
        return True
    # The remains of a subtraction that should give zero.
    is_dust = size < 1e-12 and not values.all()
    is_slight = is_dust or (span <= 1e-6 * size and span < 1)
    return is_slight and len(pd.unique(values)) <= min(12, len(values) / 3)
