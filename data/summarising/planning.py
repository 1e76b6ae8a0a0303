"""Deciding what to measure of each ID, from what the log's columns are."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import chi2

from algorithms import UserError

from ..columns import CODED, CONSTANT, DATE, ID, describe_columns
from ..recipe import words_of
from ..table import Table, free_name, is_number_column, table_from_frame
from ..wording import named, quoted
from . import roles
from .dates import read_dates
from .lines import Positions, ids_of, numbers_of
from .plan import AUTOMATIC, ROLES, By, Measure, Plan, Summarised

_JUDGED_LINES = 5000
_MOST_SHARES = 12
_FEW_NUMBERS = 3
"""With no more number columns than this, a dated log has an amount, and a table by year needs its trends."""
_RECENCY, _TENURE = "Recency (days)", "Tenure (days)"
_EXTRA, _CHANCE = "an extra measure", "differs only by chance"
Planned = tuple[Measure, str | None]
"""A measure, and why it is not clustered by default."""


def one_row_each(table: Table | pd.DataFrame, by: str | By) -> Summarised:
    """Summarise a log, or a table by year, into one row for each ID. `prepare` takes the result.

    A log gives recency, frequency, tenure, and total and mean value; a table by year gives each column's
    level and trend. A category gives its shares, and what never changes for an ID is carried over.
    """
    log = table_from_frame(table, "Your table") if isinstance(table, pd.DataFrame) else table
    by, frame = by if isinstance(by, By) else By(by), log.data
    for name in (
        by.column,
        *(getattr(by, role) for role in ROLES if getattr(by, role) not in (None, AUTOMATIC)),
    ):
        if not isinstance(name, str) or name not in frame:
            raise UserError(f"The table has no column {quoted(name)}. It has {named(list(frame), 12)}.")
    sample = _some_ids(frame, by.column)
    owners = ids_of(sample[by.column])[0]
    infos = describe_columns(Table(sample, log.name))
    others = [name for name in frame if name != by.column]
    steady = [name for name in others if _is_steady(sample[name], owners)]
    varying = [name for name in others if name not in steady]
    numbers = [name for name in varying if infos[name].numeric and infos[name].left_out not in (ID, DATE)]

    by, is_log = _settled(by, sample, owners, varying, numbers)
    taken = {getattr(by, role) for role in ROLES} - {by.quantity}
    numbers = [name for name in numbers if name not in taken and infos[name].left_out != CODED]
    classes = [name for name in varying if infos[name].can_be_truth and infos[name].left_out != ID]
    words = [name for name in classes if name not in (*taken, *numbers)]
    refunds = _refunds(frame, words) if by.amount else ()
    planned = [*(_of_log(by, numbers) if is_log else _of_periods(by, numbers))]
    planned += [
        each for name in words for each in _shares(sample[name], owners, not is_log or name in refunds[:1])
    ]

    carried = [Measure(name, "latest", name) for name in steady if name not in taken]
    names = [by.column, *(each.name for each in carried)]
    known: dict[str, str | None] = {by.column: ID}
    measures = []
    for measure, reason in planned:
        names.append(name := free_name(measure.name, names))
        measures.append(replace(measure, name=name))
        known[name] = reason
    summary = Plan(by, (*measures, *carried), refunds).apply(log)
    same = {each.name: CONSTANT for each in measures if not np.ptp(summary.frame[each.name].fillna(0))}
    return replace(summary, known_columns=known | _cohort(summary.frame) | same)


def _cohort(summary: pd.DataFrame) -> dict[str, str]:
    """Where all began within weeks, scaling would blow those up into "new" and "long-standing"."""
    if {_RECENCY, _TENURE} <= set(summary) and summary[_TENURE].std() < summary[_RECENCY].std() / 4:
        return {_TENURE: "much the same for all"}
    return {}


def _some_ids(frame: pd.DataFrame, column: str) -> pd.DataFrame:
    """All the lines of enough IDs to judge the columns by."""
    values = frame[column]
    if len(frame) > _JUDGED_LINES:
        step = len(frame) // (_JUDGED_LINES // 20)
        frame = frame[values.isin(values.iloc[::step])]
        frame = frame.iloc[:: 1 + len(frame) // (10 * _JUDGED_LINES)]
    frame = frame[ids_of(frame[column])[0] >= 0]
    if frame.empty:
        raise UserError(f"{quoted(column)} is empty. Choose the column of IDs or names.")
    return frame


def _is_steady(values: pd.Series, owners: Positions) -> bool:
    """Whether no ID has two different values, and some have one value twice."""
    codes = words_of(values)[0] if not is_number_column(values) else pd.factorize(values)[0]
    pairs = pd.DataFrame({"owner": owners, "code": codes})[codes >= 0]
    return len(pairs.drop_duplicates()) == pairs["owner"].nunique() and owners.max() + 1 < len(owners)


def _settled(
    by: By, sample: pd.DataFrame, owners: Positions, varying: list[str], numbers: list[str]
) -> tuple[By, bool]:
    """With every role found, and whether the lines are events rather than periods or measurements."""
    date = roles.likely_date(sample[varying]) if by.date == AUTOMATIC else by.date
    order = (
        roles.likely_order([name for name in varying if name != date]) if by.order == AUTOMATIC else by.order
    )
    numbers = [name for name in numbers if name not in (date, order)]
    by_period = bool(date) and order is None and roles.is_by_period(owners, read_dates(sample[date]).days)
    amount = by.amount
    if amount == AUTOMATIC:
        amount = None if by_period else roles.named_amount(numbers) or _other_amount(sample, dated=bool(date))
        if amount is None and date and not by_period and 0 < len(numbers) <= _FEW_NUMBERS:
            amount = max(reversed(numbers), key=lambda name: bool((sample[name] % 1 > 0).any()))
    quantity = by.quantity if amount else None
    if amount and quantity == AUTOMATIC:
        quantity = roles.likely_quantity(numbers, amount)
    return replace(by, date=date, amount=amount, quantity=quantity, order=order), bool(amount or not numbers)


def _other_amount(sample: pd.DataFrame, dated: bool) -> str | None:
    """A fee that never changes for an ID, or a frame's text such as "$12.50"."""
    called = [name for name in sample if dated and roles.named_amount([name])]
    return roles.named_amount([name for name in called if np.isfinite(numbers_of(sample[name])).mean() > 0.5])


def _refunds(frame: pd.DataFrame, words: list[str]) -> tuple[str, ...]:
    for name in words:
        for word in frame[name].dropna().unique():
            if re.fullmatch(roles.REFUND, str(word).strip(), re.IGNORECASE):
                return name, str(word)
    return ()


def _of_log(by: By, numbers: list[str]) -> Iterator[Planned]:
    if by.date:
        yield Measure(_RECENCY, "recency"), None
    yield Measure("Frequency", "frequency"), None
    if by.amount:
        value = "value" if by.quantity else re.sub(r"(?i)^total[ _]*(?=.)", "", by.amount)
        yield Measure(f"Total {value}", "value"), None
        yield Measure(f"Mean {value}", "order value"), None
    if by.date:
        yield Measure(_TENURE, "tenure"), None
    for name in numbers:
        yield Measure(f"Total {name}", "total", name), _EXTRA
        yield Measure(f"{name} a line", "mean", name), _EXTRA


def _of_periods(by: By, numbers: list[str]) -> Iterator[Planned]:
    for name in numbers:
        yield Measure(name, by.level, name), None
    for name in numbers if by.date else ():
        # Many trends, each from a few years, would drown the levels in noise.
        yield Measure(f"{name} trend", "trend", name), _EXTRA if len(numbers) > _FEW_NUMBERS else None


def _shares(values: pd.Series, owners: Positions, is_extra: bool) -> Iterator[Planned]:
    """The commonest words. They are clustered if IDs have their own tastes, by Pearson's test."""
    codes, words = words_of(values)
    counts = pd.crosstab(owners[codes >= 0], codes[codes >= 0]).to_numpy()
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    by_taste = freedom > 0 and chi2.sf(((counts - expected) ** 2 / expected).sum(), freedom) < 1e-4
    reason = _EXTRA if is_extra else None if by_taste else _CHANCE
    commonest = sorted(np.argsort(-counts.sum(axis=0), kind="stable")[:_MOST_SHARES])
    for place in commonest[len(words) == 2 :]:  # Of two, the second says it all.
        yield Measure(f"{values.name}: {words[place]}", "share", str(values.name), words[place]), reason
