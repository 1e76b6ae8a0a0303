"""A log's lines as they are read: their dates and worth, which are set aside, and what the user is told."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms import UserError

from ..notices import Notice, Remedy, Severity
from ..reading.currencies import currencies_of, currency_names
from ..reading.dates import ORDERS, DateOrder, Dates, far_dates, iso_date, placeholder_dates, read_dates
from ..table import Table, is_number_column
from ..wording import counted, listed, quoted
from .amounts import FEWEST_ORDERS
from .by import By
from .lines import Floats, Positions, ids_of, is_level, joined_dates, numbers_of, stand_in_ids
from .statuses import Status

Mask = NDArray[np.bool_]


class SiftedLog:
    """Each step may set lines aside. `headers` gives the log's own heading for each of the plan's columns."""

    def __init__(self, log: Table, by: By, headers: dict[str, str]) -> None:
        self.log, self.by, self.headers = log, by, headers
        self.notices: list[Notice] = []
        self.reasons = np.full(len(log.frame), "", dtype=object)
        """For each line, why it does not count in full."""
        self.reasons[list(log.left_out_rows)] = [why.capitalize() for why in log.left_out_rows.values()]
        self.owners, self.ids = ids_of(self[by.column].rename(by.column))
        self.used = log.is_data.copy()
        self.is_cancelled = np.zeros(len(log.frame), dtype=bool)
        self.is_refund = np.zeros(len(log.frame), dtype=bool)
        self.is_unknown = np.zeros(len(log.frame), dtype=bool)
        self.lacking_statuses: list[str] = []
        """Columns that told the first log's cancelled orders or refunds, and that tell nothing here."""
        if len(rows := self.set_aside(self.owners < 0, f"{quoted(by.column)} is missing")):
            text = f"Left out {counted(len(rows), 'line')} with no {quoted(by.column)}."
            self._tell("no ID", self._severity(rows), [by.column], text)
        if not by.keep_stand_in_ids:
            self._set_stand_ins_aside()

    def _set_stand_ins_aside(self) -> None:
        column, places = self.by.column, stand_in_ids(self.ids, self.owners[self.used])
        if not places:
            return
        rows = self.set_aside(np.isin(self.owners, places), "")
        self.reasons[rows] = self._cells_in_words(column, rows, "which stands for no ID")
        text = (
            f"Left out {counted(len(rows), 'line')} where {quoted(column)} is "
            f"{listed([quoted(self.ids[at]) for at in places], joint='or')}, which stands for no ID."
        )
        keep = self._remedy("Count it as one", keep_stand_in_ids=True)
        self._tell("stand-in ID", "warning", [column], text, [keep])

    def __getitem__(self, column: str) -> pd.Series:
        return self.log.frame[self.headers[column]]

    @cached_property
    def orders(self) -> Positions:
        """Each line's order, or -1."""
        return ids_of(self[self.by.order])[0] if self.by.order else np.full(len(self.used), -1)

    def set_aside(self, lines: Mask, reason: str) -> NDArray[np.intp]:
        rows = np.flatnonzero(lines & self.used)
        self.used[rows], self.reasons[rows] = False, reason
        return rows

    def dates(self, column: str, parts: Iterable[str], order: DateOrder | None) -> Dates:
        """`parts` are the columns of the month and the day, if `column` has only the year."""
        dates = read_dates(joined_dates(self[column], *map(self.__getitem__, parts)), order)
        if not self.by.keep_far_dates:
            dates = replace(dates, days=np.where(placeholder_dates(dates.days), np.nan, dates.days))
        undated = np.flatnonzero(self.used & np.isnan(dates.days))
        if self.used.any() and 2 * len(undated) > self.used.sum():
            raise UserError(
                f"{quoted(column)} does not hold dates such as 2024-12-31, 31/12/2024 or 2024"
                f"{self._such_as(column, undated, '; it has')}. Choose another column for the date, or none."
            )
        if len(undated):
            text = f"{quoted(column)} has no date in {counted(len(undated), 'line')}"
            text += f"{self._such_as(column, undated)}. They count, but not for recency."
            self._tell("no date", self._severity(undated), [column], text)
            self.reasons[undated] = self._cells_in_words(column, undated, "which is no date")
        if dates.order and dates.rivals:
            ways = {f"The {ORDERS[each]} is first": each for each in dates.rivals} | {
                "That is right": dates.order
            }
            remedies = [
                self._remedy(label, day_first=each == "dmy", year_first=each == "ymd")
                for label, each in ways.items()
            ]
            self._tell("date order", "doubt", [column], dates.doubt(column), remedies)
        if not self.by.keep_far_dates:
            self._set_far_dates_aside(column, np.where(self.used, dates.days, np.nan))
        return dates

    def _set_far_dates_aside(self, column: str, days: Floats) -> None:
        if not len(rows := self.set_aside(far_dates(days), "")):
            return
        self.reasons[rows] = self._cells_in_words(column, rows, "far from all other dates")
        shown = [
            f"{iso_date(days[row])} for {quoted(self.ids[self.owners[row]])} in {self._place(row)}"
            for row in rows[:3]
        ]
        if len(rows) > 3:
            shown.append(f"{len(rows) - 3:,} more")
        text = (
            f"Set aside {counted(len(rows), 'line')} whose {quoted(column)} lies far from all others, as "
            f"with a mistyped year: {listed(shown)}."
        )
        keep = self._remedy("Keep it" if len(rows) == 1 else "Keep them", keep_far_dates=True)
        self._tell("far dates", "warning", [column], text, [keep])

    def mark(self, statuses: Iterable[Status], amounts: Floats | None) -> None:
        """Find the refunds, and leave out the cancelled orders."""
        is_reversal = np.zeros(len(self.used), dtype=bool)
        if amounts is not None and np.mean(amounts < 0) < 0.5:
            # On a bank statement most amounts are negative, and that is how spending is written.
            self.is_refund, is_reversal = amounts < 0, amounts < 0
        for status in statuses:
            values = self[status.column] if status.column in self.headers else None
            if values is None or (status.is_on_every_line and values.isna().all()):
                if status.refunds or (status.cancelled and not self.by.keep_cancelled):
                    self._tell_of_lacking(status.column)
                continue
            cancelled, refunds = status.marks(self._on_whole_orders(values))
            self.is_refund |= refunds
            self._tell_of_unknown_statuses(status)
            # A negative line that is marked cancelled takes back an earlier line, which still stands.
            cancelled &= ~is_reversal
            if not self.by.keep_cancelled and len(rows := self.set_aside(cancelled, "")):
                self.is_cancelled[rows] = True
                own = self._cells_in_words(status.column, rows, "so the line is not counted")
                self.reasons[rows] = np.where(values.iloc[rows].isna(), "The line's order was cancelled", own)
                words = filter(None, self._typed(status.column, rows).value_counts().index)
                state = (
                    "filled in" if "" in status.cancelled else listed(list(map(quoted, words)), joint="or")
                )
                text = f"Left out {counted(len(rows), 'line')} where {quoted(status.column)} is {state}."
                remedy = self._remedy("Count them too", keep_cancelled=True)
                self._tell("cancelled", "warning", [status.column], text, [remedy])

    def _on_whole_orders(self, values: pd.Series) -> pd.Series:
        """Some shops write an order's status on its first line alone."""
        if not values.hasnans:
            return values
        is_filled, orders = values.notna().to_numpy(), pd.Series(self.orders).mask(self.orders < 0)
        is_later = (orders.duplicated() & orders.notna()).to_numpy()
        if is_filled[is_later].any() or orders[is_filled].isin(orders[is_later]).sum() < FEWEST_ORDERS:
            return values
        return values.where(~is_later, values.groupby(self.orders).transform("first"))

    def _tell_of_lacking(self, column: str) -> None:
        self.lacking_statuses.append(column)
        text = (
            f"{quoted(column)} is missing or blank, so cancelled orders and refunds cannot be told from "
            "sales, and every line counts. Give the log with that column."
        )
        self._tell("no status", "doubt", [column], text)

    def once_for_each_order(self, amounts: Floats) -> Floats:
        """With 0 on the lines that only say again what their order came to."""
        column = str(self.by.amount)
        text = (
            f"{quoted(column)} is the same on all lines of an order, so it was taken as the order's total "
            "and counts once."
        )
        remedy = self._remedy("Add up every line", sum_every_line=True)
        self._tell("order total", "warning", [column], text, [remedy])
        return np.where(self._repeats_in_its_order(amounts), 0, amounts)

    def refunds(self, column: str, amounts: Floats) -> Floats:
        """What was paid back on each line. An order's refund may stand on all its lines, and counts once."""
        if column not in self.headers:
            self._tell_of_lacking(column)
            return np.zeros(len(amounts))
        refunds = np.nan_to_num(np.abs(numbers_of(self[column])))
        is_repeat = self._repeats_in_its_order(refunds) & ~np.isclose(refunds, amounts)
        return np.where(self.is_refund | is_repeat, 0, refunds)

    def _repeats_in_its_order(self, values: Floats) -> Mask:
        lines = pd.DataFrame({"ID": self.owners, "order": self.orders, "value": values, "used": self.used})
        return np.asarray(lines.duplicated() & (self.orders >= 0))

    def _tell_of_unknown_statuses(self, status: Status) -> None:
        values, by = self[status.column], self.by
        if not (words := status.unknown_words(values)):
            return
        n_lines = sum(int(np.sum(is_level(values, word) & self.used)) for word in words)
        text = (
            f"Counted as orders: {counted(n_lines, 'line')} where {quoted(status.column)} is "
            f"{listed(list(map(quoted, words)), joint='or')}."
        )
        remedies = [
            self._remedy(f"Leave out {quoted(word, 20)}", cancelled=(*by.cancelled, word))
            for word in words[:3]
        ]
        self._tell("unknown status", "warning", [status.column], text, remedies)

    def numbers(self, column: str) -> Floats:
        values = self[column]
        numbers = numbers_of(values)
        if not is_number_column(values) and values.count() > 2 and not np.isfinite(numbers).any():
            raise UserError(f"{quoted(column)} should hold numbers, but holds text. Check the column.")
        return numbers

    def rates(self, column: str, own_currency: str | None) -> Floats:
        """What each line's amount is multiplied by, or NaN for a currency with no rate."""
        currencies = currencies_of(self.log, self.headers[column]).cat
        found, given = list(currencies.categories), dict(self.by.rates)
        if not given and (not found or (len(found) == 1 and own_currency is None)):
            return np.ones(len(self.used))
        given = given or {own_currency or "": 1.0}
        names = currency_names([*found, *given])
        known = {names[currency]: rate for currency, rate in given.items()}
        unmarked = np.nan if found and len(set(given.values())) > 1 else 1.0
        rates = np.array([*(known.get(names[each], np.nan) for each in found), unmarked])[currencies.codes]
        lacking = [each for each in found if names[each] not in known]
        if lacking and not any(notice.kind == "no rate" for notice in self.notices):
            text = f"{quoted(column)} has amounts in {listed(lacking)}, for which no exchange rate was given."
            self._tell("no rate", "doubt", [column], text)
        return rates

    def tell_of_unknown_worth(self, amounts: Floats, factors: dict[str, Floats]) -> None:
        """`factors` are the columns that the amounts were made from."""
        self.is_unknown = self.used & np.isnan(amounts)
        if not len(rows := np.flatnonzero(self.is_unknown)):
            return
        self.reasons[rows] = "The line's currency has no exchange rate, so its worth is unknown"
        columns, such = list[str](), ""
        for column, numbers in factors.items():
            if len(lacking := rows[np.isnan(numbers[rows])]):
                self.reasons[lacking] = self._cells_in_words(
                    column, lacking, "so the line's worth is unknown"
                )
                columns, such = [*columns, column], such or self._such_as(column, lacking)
        text = (
            f"The worth of {counted(len(rows), 'line')} is unknown"
            + (
                f", for want of a number in {listed(list(map(quoted, columns)), joint='or')}"
                if columns
                else ""
            )
            + f"{such}. Such orders count in the frequency, but not in the mean or the total."
        )
        self._tell("unknown amount", self._severity(rows), columns, text)

    def _severity(self, rows: NDArray[np.intp]) -> Severity:
        return "doubt" if len(rows) > len(self.used) / 20 else "warning"

    def _tell(
        self, kind: str, severity: Severity, columns: list[str], text: str, remedies: Iterable[Remedy] = ()
    ) -> None:
        self.notices.append(Notice(kind, severity, tuple(columns), text, tuple(remedies)))

    def _remedy(self, label: str, **change: Any) -> Remedy:
        return Remedy(label, preparing={"by": replace(self.by, **change)})

    def _place(self, row: int) -> str:
        return f"line {self.log.lines[row]:,}" if self.log.has_lines else f"row {row:,}"

    def _typed(self, column: str, rows: NDArray[np.intp]) -> pd.Series:
        if self.log.source is None:
            return self[column].iloc[rows].astype("string").fillna("").str.strip()
        cells = self.log.text.column(list(self.log.frame).index(self.headers[column]))
        return cells.take(rows).to_pandas().str.strip()

    def _such_as(self, column: str, rows: NDArray[np.intp], lead: str = ", such as") -> str:
        example = next(filter(None, self._typed(column, rows[:1000])), None)
        return f"{lead} {quoted(example)}" if example else ""

    def _cells_in_words(self, column: str, rows: NDArray[np.intp], outcome: str) -> NDArray[np.object_]:
        codes, cells = pd.factorize(self._typed(column, rows))
        said = [
            f"{quoted(column)} is {quoted(cell)}, {outcome}" if cell else f"{quoted(column)} is missing"
            for cell in cells
        ]
        return np.array(said, dtype=object)[codes]
