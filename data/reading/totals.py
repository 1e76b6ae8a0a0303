"""Rows that hold the totals or averages of others."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from algorithms.common import Floats

from ..migrations.reading_rules import ReadingRules
from ..table import is_number_column

Mask = NDArray[np.bool_]
_WORD = r"((sub-?)?tota+l(s|e|es|t)?|sum(me|a|ma)?|(ins)?gesamt|zwischensumme|razem|celkem|итого|всего)"
_CJK_WORD = "(合计|总计|小计|合計|総計|小計|합계|소계)"
_TOTAL = rf"(?i)^\W*(\S+ ){{0,2}}{_WORD}(\PL.{{0,24}})?$|^.{{0,8}}{_CJK_WORD}$"
_BARE_TOTAL = rf"(?i)^\W*((grand|sub) )?({_WORD}|{_CJK_WORD})\W*$"
_MEAN = r"(?i)^\W*(average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|média|среднее|平均)\W*$"
_CONVINCING = 4.0
"""Digits of agreement with a sum: chance gives that many about once in 10,000 tries."""
_JUDGED_COLUMNS = 12
_LONGEST_GROUP = 2**14


def find_totals(frame: pd.DataFrame, labels: list[Any], rules: ReadingRules) -> tuple[Mask, Mask]:
    """The rows that sum up others, and those whose name and size suggest it. `labels` are columns of text."""
    numbers = [values for _, values in frame.items() if is_number_column(values)][:_JUDGED_COLUMNS]
    totals = np.zeros(len(frame), dtype=bool)
    if len(frame) < 3 or not numbers:
        return totals, totals
    called, averages = _called(labels, _TOTAL, len(frame)), _called(labels, _MEAN, len(frame))
    bare = _called(labels, _BARE_TOTAL, len(frame))
    trusted = bare if rules.strict_total_names else called
    averages &= averages.sum() <= 2  # More are a rating, between poor and good.
    values = np.empty((len(frame), len(numbers)), order="F")
    for column, each in zip(values.T, numbers, strict=True):
        np.clip(each.to_numpy(np.float64, na_value=0.0), -1e100, 1e100, out=column)
    units = np.array([_unit(column) for column in values.T])
    for row in np.flatnonzero(averages):
        means = [each[~(called | averages)].mean() for each in numbers]
        totals[row] = np.mean(np.isclose(values[row], np.array(means, float), rtol=0.01, atol=units)) > 0.5
    # Once subtotals are gone, the totals above them are sums of plain rows too.
    for _ in range(4):
        rest = np.flatnonzero(~totals)
        sums = _Sums(values[rest] if totals.any() else values, units, called[rest], trusted[rest])
        if not (found := sums.subtotals() or sums.grand_totals() or sums.lone_subtotals()):
            break
        totals[rest[found]] = True
    suspects = totals | bare | averages
    if called.any() and (plain := ~(called | suspects)).any():
        # A film called "Total Recall" is no larger than the other films.
        is_larger = np.abs(values[called]) > np.abs(values[plain]).max(axis=0)
        suspects[called] |= is_larger.mean(axis=1) > 0.5
    if rules.last_total:
        totals[:-1] = False
        totals[-1] &= _called([cells[-1:] for cells in labels], rules.last_total, 1)[0]
    return totals, suspects & ~totals


def _called(labels: list[Any], pattern: str, n_rows: int) -> Mask:
    found = (pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False) for cells in labels[:3])
    return np.any([np.zeros(n_rows, dtype=bool), *found], axis=0)


def _unit(column: Floats) -> float:
    """The step that all values are multiples of. Sums of round or evenly spaced ones agree easily."""
    sample = column[:1000]
    scale = 10.0 ** (11 - np.ceil(np.log10(max(np.abs(sample).max(), 1e-100))))
    return float(max(np.gcd.reduce(np.rint(sample * scale).astype(np.int64)), 1) / scale)


class _Sums:
    def __init__(self, values: Floats, units: Floats, called: Mask, trusted: Mask) -> None:
        """`called` rows have a word for a total in their name; in `trusted` ones it means nothing else."""
        self.values, self.units, self.called, self.trusted = values, units, called, trusted
        self.largest = sorted({int(np.abs(column).argmax()) for column in values.T})

    def agree(self, claimed: Floats, actual: Floats, count: Any) -> Mask:
        """Whether sums of `count` rounded values match."""
        size = np.abs(claimed)
        slack = np.clip(0.6 * self.units * np.sqrt(count), 1e-3 * size, 0.02 * size)
        return (np.abs(claimed - actual) <= slack) & (claimed != 0)

    def evidence(self, rows: Any, parts: Floats, copies: int = 1) -> float:
        """In digits, how unlikely it is that `rows` hold the sum of `parts` by chance."""
        claimed, actual = self.values[rows].sum(axis=0), parts.sum(axis=0) / copies
        agree = self.agree(claimed, actual, len(parts))
        telling = agree & (np.count_nonzero(parts, axis=0) >= 2 * copies)
        size, error = np.abs(claimed[telling]), np.abs(claimed - actual)[telling]
        units = [_unit(column) for column in parts[:1000, telling].T]
        digits = np.log10(size / np.maximum(units, 2 * error)) - 0.7
        towering = np.log10(size / len(rows) / np.abs(parts[:, telling]).max(axis=0, initial=0))
        digits += 2 * np.log10(
            copies * size / np.abs(parts[:, telling]).sum(axis=0)
        )  # Symmetric values cancel.
        against = 0.6 * np.count_nonzero((claimed != 0) & ~agree)
        total = float(np.maximum(digits + 2 * np.minimum(towering, 1), 0).sum() - against)
        is_exact = agree & (np.abs(claimed - actual) <= self.units * np.sqrt(len(parts)))
        is_close = self.trusted[rows].all() or is_exact.any() or 2 * agree.sum() > np.count_nonzero(claimed)
        if agree.any() and self.called[rows].all() and is_close:
            total += 2 * _CONVINCING
        return total

    def subtotals(self) -> list[int]:
        """Rows that each close a group, or else each open one. They vouch for one another."""
        for order in (np.arange(len(self.values)), np.arange(len(self.values))[::-1]):
            chain, evidence = list[int](), 0.0
            for row, digits in self._chain(order):
                chain.append(row)
                evidence += digits
                if len(chain) == 20 and evidence < _CONVINCING:
                    break
            if evidence >= _CONVINCING + 0.3 * (len(chain) - 1):
                return chain
        return []

    def _chain(self, order: NDArray[np.intp]) -> Iterator[tuple[int, float]]:
        window = 64
        while len(order) > 1 and window <= _LONGEST_GROUP:
            block = self.values[order[:window]]
            agree = self.agree(block[1:], np.cumsum(block[:-1], axis=0), np.arange(1, len(block))[:, None])
            for at in np.flatnonzero(agree.any(axis=1))[:50] + 1:
                digits = self.evidence([order[at]], block[:at])
                if digits >= 1.5 or agree[at - 1, block[at] != 0].all():
                    yield int(order[at]), digits
                    order, window = order[at + 1 :], 64
                    break
            else:
                window = 16 * window if window < len(order) else 2 * _LONGEST_GROUP

    def grand_totals(self) -> list[int]:
        """One row anywhere, or a few at either end, that sum up all the others: twice, beside subtotals."""
        n, whole = len(self.values), self.values.sum(axis=0)
        largest = [[row] for row in self.largest]
        ends = [list(rows) for k in range(2, min(n // 4, 30) + 1) for rows in (range(k), range(n - k, n))]
        for rows, copies in [*((rows, 1) for rows in largest + ends), *((rows, 2) for rows in largest)]:
            claimed = self.values[rows].sum(axis=0)
            if n > 3 * copies and self.agree(claimed, (whole - claimed) / copies, n).any():
                parts = np.delete(self.values, rows, axis=0)
                if self.evidence(rows, parts, copies) >= _CONVINCING + 2 * (len(rows) > 1):
                    return rows
        return []

    def lone_subtotals(self) -> list[int]:
        """Large or telling rows that sum up some rows right above or below them."""
        found = []
        for row in {*self.largest, *np.flatnonzero(self.called)[:100].tolist()}:
            for parts in (self.values[:row][::-1][:1000], self.values[row + 1 :][:1000]):
                counts = np.arange(1, len(parts) + 1)[:, None]
                matches = self.agree(self.values[row], np.cumsum(parts, axis=0), counts).sum(axis=1)
                if matches[1:].any():
                    digits = self.evidence([row], parts[: matches[1:].argmax() + 2])
                    if digits >= _CONVINCING + 2:
                        found.append(row)
        return found
