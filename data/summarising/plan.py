"""What is measured of each ID: the settled plan, and the table that it makes."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms import UserError

from ..notices import Notice
from ..preparing.recipe import Recipe, Rule
from ..reading.dates import YEAR, DateOrder, are_years, iso_date, read_hours
from ..table import Table
from ..wording import counted, listed, named, quoted
from .by import ROLES, By
from .lines import Floats, Lines, Positions, is_level
from .shapes import DIVISION_OF, in_part, parts_of
from .sifting import SiftedLog
from .statuses import Status

Statistic = Literal[
    "recency", "frequency", "tenure", "value", "order value",
    "total", "mean", "latest", "share", "trend", "yearly trend", "part ratio", "part difference",
]  # fmt: skip
_GROWING = ("recency", "frequency", "tenure", "value", "total")
_OF_THE_LINES = ("recency", "frequency", "tenure", "value", "order value")
_OF_A_PART = ("part ratio", "part difference")
_NEEDS = dict.fromkeys(("recency", "tenure", "trend", "yearly trend", *_OF_A_PART), "date")
_NEEDS |= dict.fromkeys(("value", "order value"), "amount")
_MANY_IDS = 10
"""The lines of fewer may cover a short time by chance."""
Values = TypeVar("Values", pd.Series, pd.DataFrame)


@dataclass(frozen=True)
class Measure:
    """One column of the summary."""

    name: str
    statistic: Statistic
    column: str | None = None
    word: str | None = None
    """The word whose share of the lines is taken, or the part of the time that is held against the whole."""


@dataclass(frozen=True)
class Plan:
    """Plain data with no IDs, which summarises a later log as it did the first."""

    by: By
    """With no role left automatic."""
    measures: tuple[Measure, ...]
    statuses: tuple[Status, ...] = ()
    span: tuple[float, ...] = ()
    """The first and last day of the log that it was made for."""
    date_order: DateOrder | None = None
    money: tuple[str, ...] = ()
    """The columns that exchange rates apply to."""
    currency: str | None = None
    """The first log's only currency, if it named one."""
    date_parts: tuple[str, ...] = ()
    """The columns of the month and the day, where `by.date` has only the year."""
    is_order_total: bool = False
    """Whether each line repeats the amount of its whole order, which then counts once."""
    refunded: str | None = None
    """The column of what was paid back on each line."""

    def __post_init__(self) -> None:
        is_whole = all(
            getattr(self.by, _NEEDS.get(each.statistic, "column"))
            and (each.column or each.statistic in _OF_THE_LINES)
            and (each.statistic not in _OF_A_PART or each.word in DIVISION_OF)
            for each in self.measures
        )
        if (
            not is_whole
            or len(self.span) not in (0, 2)
            or not all(abs(day) < 600 * YEAR for day in self.span)
        ):
            raise UserError("The plan of the summary is damaged.")

    @property
    def period(self) -> tuple[float, float] | None:
        """The first and the last day that the rows were measured on."""
        if not self.span:
            return None
        as_of = self.by.as_of
        return self.span[0], float(np.datetime64(as_of, "D").astype(int)) if as_of else self.span[1]

    @property
    def n_days(self) -> int | None:
        """For how long there were lines, if some measure grows with time, as counts and totals do."""
        if self.period is None or not any(each.statistic in _GROWING for each in self.measures):
            return None
        return int(min(self.period[1], self.span[1]) - self.period[0]) + 1

    def only(self, names: Collection[str]) -> Self:
        """With just these measures, so that a later log needs no other columns."""
        return replace(self, measures=tuple(each for each in self.measures if each.name in names))

    def reads(self, frame: pd.DataFrame) -> bool:
        """Whether these rows are a log, and not a summary already."""
        if self.by.date in frame or not all(each.name in frame for each in self.measures):
            return True
        return self.by.column in frame and not frame[self.by.column].is_unique

    def apply(self, log: Table, *, own_end: bool = False, start: float | None = None) -> "Summarised":
        """The first log, or a part of it, counts from the same day as before, and another from its own end.

        With `own_end` any log does. Lines before the day `start` are left out.
        """
        by = self.by
        sifted = SiftedLog(log, by, self._headers_in(log.frame))
        plan, days = self, None
        if by.date:
            dates = sifted.dates(by.date, self.date_parts, by.date_order or self.date_order)
            plan, days = replace(self, date_order=self.date_order or dates.order), dates.days
            plan = plan._cut_to_period(sifted, days, own_end, start)
        amounts = self._amounts(sifted)
        used, owners = sifted.used, sifted.owners
        if not used.any():
            told = " ".join(notice.text for notice in sifted.notices)
            raise UserError(f"No line is left to summarise by {quoted(by.column)}. {told}".strip())
        has_lines = np.bincount(owners[used], minlength=len(sifted.ids)) > 0
        rows = np.where(
            (used | sifted.is_cancelled) & has_lines[owners], np.cumsum(has_lines)[owners] - 1, -1
        )
        lines = Lines(
            rows[used],
            int(has_lines.sum()),
            days=None if days is None else days[used],
            amounts=None if amounts is None else amounts[used],
            orders=sifted.orders[used] if by.order else None,
            is_refund=sifted.is_refund[used],
            read_hours=lambda: read_hours(sifted[str(by.date)][used]),
        )
        columns = {each.name: plan._measured(each, lines, sifted) for each in self.measures}
        reasons = _about_unknown_worth(np.bincount(rows[sifted.is_unknown], minlength=lines.count))
        if sifted.lacking_statuses:
            guess = f"{named(sifted.lacking_statuses)} is missing, so the segment is a guess"
            reasons = np.where(reasons == "", guess, reasons)
        if lines.count >= _MANY_IDS and (n_days := self._unlike_length(plan, lines)):
            assert self.n_days
            lengths = f"{counted(n_days, 'day')}, and the segments were found in {self.n_days:,}"
            text = f"This log covers {lengths}. Counts and totals grow with time, so give one as long."
            sifted.notices.append(Notice("period length", "doubt", (str(by.date),), text))
            reasons = np.where(reasons == "", f"The log covers {lengths}, so the segment is a guess", reasons)
        return Summarised(
            pd.DataFrame({by.column: sifted.ids[has_lines].array, **columns}),
            log.name,
            log.kind,
            notices=(Notice("summary", "note", (by.column,), plan._described(lines)), *sifted.notices),
            options=log.options,
            log=log,
            row_of_line=rows,
            line_reasons=sifted.reasons,
            row_reasons=reasons,
            plan=plan,
        )

    def _headers_in(self, frame: pd.DataFrame) -> dict[str, str]:
        wanted = [self.by.column, *(getattr(self.by, role) for role in ROLES), *self.date_parts]
        needed = [name for name in dict.fromkeys([*wanted, *(each.column for each in self.measures)]) if name]
        headers = dict(zip(needed, Recipe(tuple(map(Rule, needed))).headers_in(frame), strict=True))
        for name in filter(None, [*(each.column for each in self.statuses), self.refunded]):
            with suppress(UserError):  # A later log that lacks it gets a doubt.
                headers[name] = Recipe((Rule(name),)).headers_in(frame)[0]
        return headers

    def _cut_to_period(self, sifted: SiftedLog, days: Floats, own_end: bool, start: float | None) -> Self:
        """Set aside the lines outside the period, and give the plan that has that period."""
        if start is not None:
            sifted.set_aside(days < start, f"The line is before {iso_date(start)}")
        if not np.isfinite(days[sifted.used]).any():
            return self
        own = float(np.nanmin(days[sifted.used])), float(np.nanmax(days[sifted.used]))
        plan = replace(self, span=self.span or own)
        assert plan.period
        first, last = plan.period
        if own_end or not (own == plan.span or first <= own[1] <= last):
            span = (own[0] if start is None else start, own[1])
            text = f"The later period runs from {iso_date(span[0])} to {iso_date(span[1])}."
            sifted.notices.append(Notice("period", "note", (str(self.by.date),), text))
            return replace(self, by=replace(self.by, as_of=None), span=span)
        if len(later := sifted.set_aside(days > last, f"The line is after {iso_date(last)}")):
            text = f"Left out {counted(len(later), 'line')} after {iso_date(last)}."
            sifted.notices.append(Notice("later lines", "note", (str(self.by.date),), text))
        elif last < plan.span[1]:  # A part of the first log, from before the day at which that was cut.
            return replace(plan, span=plan.period)
        return plan

    def _amounts(self, sifted: SiftedLog) -> Floats | None:
        """What each line is worth. This also leaves out the cancelled ones."""
        if not self.by.amount:
            sifted.mark(self.statuses, None)
            return None
        factors = {name: sifted.numbers(name) for name in (self.by.amount, self.by.quantity) if name}
        amounts = np.prod(list(factors.values()), axis=0)
        sifted.mark(self.statuses, amounts)
        amounts = np.where(sifted.is_refund, -np.abs(amounts), amounts)
        if self.is_order_total:
            amounts = sifted.once_for_each_order(amounts)
        if self.refunded:
            amounts = amounts - sifted.refunds(self.refunded, amounts)
        if any(each.statistic in ("value", "order value") for each in self.measures):
            amounts = amounts * sifted.rates(self.by.amount, self.currency)
            sifted.tell_of_unknown_worth(amounts, factors)
        return amounts

    def _measured(self, measure: Measure, lines: Lines, sifted: SiftedLog) -> Any:
        column, word = str(measure.column), str(measure.word)
        match measure.statistic:
            case "recency" | "tenure":
                assert self.period
                return self.period[1] - lines.edge(np.fmax if measure.statistic == "recency" else np.fmin)
            case "frequency":
                return lines.frequency
            case "value":
                return lines.value.round(9)  # Sums of cents gather dust.
            case "order value":
                return lines.order_value.round(9)
            case "share":
                return lines.mean(is_level(sifted[column][sifted.used], word).astype(np.float64))
            case "latest" if column not in self.money:
                return lines.latest(sifted[column][sifted.used])
        numbers = sifted.numbers(column)
        if column in self.money:
            numbers = numbers * sifted.rates(column, self.currency)
        numbers = numbers[sifted.used]
        match measure.statistic:
            case "latest":
                return lines.latest(pd.Series(numbers))
            case "yearly trend":
                return lines.trend(numbers, parts_of("month", lines))
            case "part difference":
                return in_part(word, lines, numbers) - lines.mean(numbers)
            case "part ratio":
                means = lines.mean(numbers)
                return 100 * in_part(word, lines, numbers) / np.where(means > 0, means, np.nan)
        return getattr(lines, measure.statistic)(numbers)

    def _unlike_length(self, later: "Plan", lines: Lines) -> int | None:
        """The days that other lines cover, if they are many more or fewer than those of the first log."""
        if self.n_days is None or lines.days is None or not np.isfinite(lines.days).any():
            return None
        first, last = np.nanmin(lines.days), np.nanmax(lines.days)
        if later.period != self.period:
            n_days = later.n_days
        else:  # The first log again, or a part of it.
            n_days = self.n_days if self.by.as_of and first == self.span[0] else int(last - first) + 1
        return None if not n_days or are_alike(self.n_days, n_days) else n_days

    def _described(self, lines: Lines) -> str:
        by, statistics = self.by, {each.statistic for each in self.measures}
        said = [f"One row for each {quoted(by.column)}: {lines.count:,} from {len(lines.owners):,} lines."]
        if "recency" in statistics and self.period:
            said.append(f"Recency and tenure count from {iso_date(self.period[1])}.")
        if self.date_parts:
            said.append(f"The date is made of {named([str(by.date), *self.date_parts])}.")
        if "frequency" in statistics and (by.order or by.date):
            same = f"with the same {quoted(by.order)}" if by.order else "of one day"
            said.append(f"An ID's lines {same} are one order.")
        if by.amount and by.quantity:
            said.append(f"A line is worth {quoted(by.quantity)} times {quoted(by.amount)}.")
        if self.refunded:
            said.append(f"{quoted(self.refunded)} is taken off each line.")
        if by.rates and self.money:
            rates = [f"{currency} at {rate:g}" for currency, rate in by.rates]
            said.append(f"Amounts were converted: {listed(rates, 12)}.")
        if n_refunds := int(lines.is_refund.sum()):
            said.append(f"Refunds ({n_refunds:,}) lower the totals, and are no orders.")
        if statistics & {"trend", "yearly trend"} and lines.days is not None and self.period:
            ends = (iso_date(day)[: 4 if are_years(lines.days) else 10] for day in self.period)
            said.append(f"Each has its {by.level} of {' to '.join(ends)}; a trend is the change in a year.")
        elif "frequency" not in statistics and not by.amount:
            said.append(f"Each has its {by.level} values.")
        if statistics.intersection(_OF_A_PART):
            said.append("The shape of each series is its mean in parts of the time, against its whole mean.")
        return " ".join(said)


def are_alike(n_days: float, other: float) -> bool:
    """Whether two periods can be compared: the shorter covers three quarters of the longer."""
    return min(n_days, other) >= 0.75 * max(n_days, other)


def _about_unknown_worth(n_lines: Positions) -> NDArray[np.object_]:
    said = [f"The worth of {counted(n, 'line')} is unknown" for n in range(1, n_lines.max() + 1)]
    return np.array(["", *said], object)[n_lines]


@dataclass(frozen=True, eq=False, kw_only=True)
class Summarised(Table):
    """A row for each ID, which is in the first column. The first notice says how it was made."""

    log: Table = field(repr=False)
    row_of_line: Positions = field(repr=False)
    """For each row of the log, its ID's position here, or -1."""
    line_reasons: NDArray[np.object_] = field(repr=False)
    """For each row of the log, why it does not count in full, or ""."""
    row_reasons: NDArray[np.object_] = field(repr=False)
    """For each ID, why its measures are incomplete, or ""."""
    plan: Plan
    currencies: tuple[str, ...] = ()
    """Those of the log's amounts, the commonest first."""

    @property
    def ids(self) -> pd.Index:
        return pd.Index(self.frame.iloc[:, 0])

    def spread(self, values: Values) -> Values:
        """From a value for each ID to one for each line of the log."""
        lines = values.reset_index(drop=True).reindex(self.row_of_line).set_axis(self.log.frame.index)
        if isinstance(values, pd.DataFrame):  # A line with no ID raises no flag.
            for flag in values.select_dtypes(bool):
                lines[flag] = lines[flag].eq(True)
        return lines
