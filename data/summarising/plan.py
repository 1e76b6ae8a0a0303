"""What is measured of each ID: the user's choices, the settled plan, and the table that it makes."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms import UserError
from algorithms._common import check_choice

from ..recipe import Floats, Recipe, Rule
from ..table import Table, is_number_column
from ..wording import Notes, counted, quoted
from .dates import are_years, read_dates, spelt
from .lines import Lines, Positions, ids_of, is_level, numbers_of

AUTOMATIC = "auto"
LEVELS = {"mean": "The mean", "latest": "The latest"}
STATISTICS = (
    "recency",
    "frequency",
    "tenure",
    "value",
    "order value",
    "total",
    "mean",
    "latest",
    "trend",
    "share",
)
ROLES = ("date", "amount", "quantity", "order")
Values = TypeVar("Values", pd.Series, pd.DataFrame)


@dataclass(frozen=True)
class By:
    """How to make one row for each ID. A role is a column's name, None, or "auto" to look for one."""

    column: str
    """The ID or name that repeats."""
    date: str | None = AUTOMATIC
    """Dates or years."""
    amount: str | None = AUTOMATIC
    """What a line is worth. Without one, each number column gives its level and its trend."""
    quantity: str | None = AUTOMATIC
    """What the amount is multiplied by, if it is the price of one unit."""
    order: str | None = AUTOMATIC
    """The number that the lines of one order share."""
    as_of: str | None = None
    """The day that recency counts from, by default the last. Later lines are left out."""
    level: str = "mean"
    """For a table by year: "mean" or "latest"."""
    day_first: bool | None = None
    """Whether 03/04/2024 is in April, where no other date tells."""

    def __post_init__(self) -> None:
        check_choice("level", self.level, LEVELS)
        if self.as_of is not None:
            day = read_dates(pd.Series([str(self.as_of)])).days[0]
            if np.isnan(day):
                raise UserError(f"as_of must be a day, such as 2024-12-31; got {quoted(self.as_of)}.")
            vars(self)["as_of"] = spelt(day)


@dataclass(frozen=True)
class Measure:
    """One column of the summary."""

    name: str
    statistic: str
    """One of `STATISTICS`."""
    column: str | None = None
    word: str | None = None
    """The word whose share of the lines is taken."""


@dataclass(frozen=True)
class Plan:
    """Plain data with no IDs, which summarises a later log as it did the first."""

    by: By
    """With no role left automatic."""
    measures: tuple[Measure, ...]
    refunds: tuple[str, ...] = ()
    """A column and its word for a refund, where refunds are written without a minus."""
    span: tuple[float, ...] = ()
    """The first and last day of the log that it was made for."""

    def only(self, names: Collection[str]) -> Self:
        """With just these measures, so that a later log needs no other columns."""
        return replace(self, measures=tuple(each for each in self.measures if each.name in names))

    def reads(self, frame: pd.DataFrame) -> bool:
        """Whether these rows are a log, and not a summary already."""
        if self.by.date in frame or not all(each.name in frame for each in self.measures):
            return True
        return self.by.column in frame and not frame[self.by.column].is_unique

    def apply(self, log: Table) -> "Summarised":
        """Recency counts from the same day for a part of the first log, and from its own end for another."""
        notes, by = Notes(), self.by
        wanted = [by.column, *(getattr(by, role) for role in ROLES), *self.refunds[:1]]
        needed = [name for name in dict.fromkeys([*wanted, *(each.column for each in self.measures)]) if name]
        headers = Recipe(tuple(map(Rule, needed))).headers_in(log.frame)
        frame = log.frame[headers].set_axis(needed, axis=1)

        owners, ids = ids_of(frame[by.column])
        used = log.is_data & (owners >= 0)
        if n_nameless := int(np.sum(log.is_data & ~used)):
            notes.warn(f"Left out {counted(n_nameless, 'line')} with no {quoted(by.column)}.")
        days, span, as_of = None, self.span, np.nan
        if by.date:
            days = _days(frame[by.date], by, used, notes)
            own = float(np.nanmin(days[used])), float(np.nanmax(days[used]))
            span = span or own
            is_part = span[0] <= own[1] <= span[1]
            as_of = (
                own[1] if not is_part else read_dates(pd.Series([by.as_of])).days[0] if by.as_of else span[1]
            )
            if n_later := int(np.sum(used & (days > as_of))):
                notes.add(f"Left out {counted(n_later, 'line')} after {spelt(as_of)}.")
                used &= ~(days > as_of)
        if not used.any():
            raise UserError(
                f"No line is left to summarise by {quoted(by.column)}. {' '.join(notes.all)}".strip()
            )
        if not used.all():
            is_left = np.bincount(owners[used], minlength=len(ids)) > 0
            ids, owners = ids[is_left], np.where(used, np.cumsum(is_left)[owners] - 1, -1)
            frame, days = frame[used], None if days is None else days[used]

        orders = ids_of(frame[by.order])[0] if by.order else None
        lines = Lines(owners[used], len(ids), days, self._amounts(frame), orders)
        columns = {each.name: _measured(each, lines, frame, as_of) for each in self.measures}
        about = self._described(lines, as_of)
        return Summarised(
            pd.DataFrame({by.column: ids.array, **columns}),
            log.name,
            log.kind,
            notes=(about, *notes.all),
            warnings=tuple(notes.warnings),
            remedies=notes.remedies,
            options=log.options,
            log=log,
            row_of_line=owners,
            plan=replace(self, span=span),
        )

    def _amounts(self, frame: pd.DataFrame) -> Floats | None:
        if not self.by.amount:
            return None
        amounts = _numbers(frame[self.by.amount])
        if self.by.quantity:
            amounts = amounts * _numbers(frame[self.by.quantity])
        if self.refunds:
            amounts = np.where(is_level(frame[self.refunds[0]], self.refunds[1]), -np.abs(amounts), amounts)
        return amounts

    def _described(self, lines: Lines, as_of: float) -> str:
        by, statistics = self.by, {each.statistic for each in self.measures}
        said = [f"One row for each {quoted(by.column)}: {lines.count:,} from {len(lines.owners):,} lines."]
        if "recency" in statistics:
            said.append(f"Recency and tenure count from {spelt(as_of)}.")
        if "frequency" in statistics and (by.order or by.date):
            said.append(f"Lines with the same {quoted(by.order or by.date)} are one order.")
        if by.amount and by.quantity:
            said.append(f"A line is worth {quoted(by.quantity)} times {quoted(by.amount)}.")
        if lines.n_refunds:
            said.append(f"Refunds ({lines.n_refunds:,}) lower the totals, and are no orders.")
        if "trend" in statistics and lines.days is not None:
            ends = (
                spelt(day)[: 4 if are_years(lines.days) else 10] for day in (np.nanmin(lines.days), as_of)
            )
            said.append(f"Each has its {by.level} of {' to '.join(ends)}; a trend is the change in a year.")
        elif not by.amount and "recency" not in statistics:
            said.append(f"Each has its {by.level} values.")
        return " ".join(said)


@dataclass(frozen=True, eq=False, kw_only=True)
class Summarised(Table):
    """A row for each ID, which is in the first column. The first note says how it was made."""

    log: Table = field(repr=False)
    row_of_line: Positions = field(repr=False)
    """For each row of the log, its ID's position here, or -1."""
    plan: Plan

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


def _days(values: pd.Series, by: By, used: NDArray[np.bool_], notes: Notes) -> Floats:
    dates = read_dates(values, by.day_first)
    undated = np.flatnonzero(used & np.isnan(dates.days))
    if 2 * len(undated) >= used.sum():
        raise UserError(
            f"{quoted(by.date)} does not hold dates such as 2024-12-31, 31/12/2024 or 2024. "
            "Choose another column for the date, or none."
        )
    if len(undated):
        examples = values.iloc[undated].dropna()
        such = f", such as {quoted(examples.iloc[0])}" if len(examples) else ""
        notes.warn(f"{quoted(by.date)} has no date in {counted(len(undated), 'line')}{such}.")
    if dates.is_guess:
        notes.warn(
            f"In {quoted(by.date)}, day and month could be either way round. The month was read first.",
            {"The day is first": {"day_first": True}, "That is right": {"day_first": False}},
        )
    return dates.days


def _numbers(values: pd.Series) -> Floats:
    numbers = numbers_of(values)
    if not is_number_column(values) and 2 * np.isfinite(numbers).sum() < values.count():
        raise UserError(f"{quoted(values.name)} should hold numbers, but holds text. Check the column.")
    return numbers


def _measured(measure: Measure, lines: Lines, frame: pd.DataFrame, as_of: float) -> Any:
    match measure.statistic:
        case "recency":
            return as_of - lines.edge(np.fmax)
        case "tenure":
            return as_of - lines.edge(np.fmin)
        case "frequency":
            return lines.frequency
        case "value" | "order value":
            assert lines.amounts is not None
            orders = np.maximum(lines.frequency, 1) if measure.statistic == "order value" else 1
            return (lines.total(lines.amounts) / orders).round(9)  # Sums of cents gather dust.
        case "latest":
            return lines.latest(frame[measure.column])
        case "share":
            return lines.mean(is_level(frame[measure.column], str(measure.word)).astype(np.float64))
    return getattr(lines, measure.statistic)(_numbers(frame[measure.column]))
