"""Deciding what to measure of each ID, from what the log's columns are."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import chi2

from algorithms import UserError

from ..columns.profile import CONSTANT, ID
from ..columns.vocabulary import is_money
from ..columns.words import words_of
from ..notices import Notice, Remedy
from ..reading.currencies import CURRENCY_DOUBTS, currencies_of, holds_currencies
from ..reading.dates import YEAR, read_dates, read_hours
from ..reading.frames import log_from_frame
from ..table import Table, free_name
from ..wording import listed, named, quoted
from . import amounts, roles
from .by import AUTOMATIC, LEVELS, ROLES, By
from .lines import Lines, Positions, numbers_of
from .outlining import FEW_NUMBERS, columns_with_roles, outline
from .plan import Measure, Plan, Summarised
from .sample import Sample
from .shapes import DIVISION_OF, falls_apart, telling_shapes, trends_differ

_MOST_SHARES = 12
_RECENCY, _TENURE = "Recency (days)", "Tenure (days)"
_EXTRA, _CHANCE = "an extra measure", "differs only by chance"
Planned = tuple[Measure, str | None]
"""A measure, and why it is not clustered by default."""


def one_row_each(table: Table | pd.DataFrame, by: str | By) -> Summarised:
    """Summarise a log, or a table by period, into one row for each ID.

    A log gives recency, frequency, tenure, and total and mean value. A table by period gives each column's
    level, trend and shape. A category gives its shares, and what never changes for an ID is carried over.

    Parameters
    ----------
    table : Table or pandas.DataFrame
    by : str or By
        The column of IDs, or all the choices.

    Returns
    -------
    Summarised
        A table that `prepare` takes. Its `notices` say what was left out, and what is in doubt.

    Examples
    --------
    >>> log = pd.DataFrame({"Customer": ["Ann", "Bob", "Ann"], "Amount": [5.0, 7.0, 2.5]})
    >>> one_row_each(log, "Customer").frame["Total Amount"].tolist()
    [7.5, 7.0]
    """
    log = log_from_frame(table, "Your table") if isinstance(table, pd.DataFrame) else table
    by, frame = by if isinstance(by, By) else By(by), log.data
    for name in (
        by.column,
        *(getattr(by, role) for role in ROLES if getattr(by, role) not in (None, AUTOMATIC)),
    ):
        if not isinstance(name, str) or name not in frame:
            raise UserError(f"The table has no column {quoted(name)}. It has {named(list(frame), 12)}.")
    sample = Sample(log, by.column)
    plan, is_log = outline(by, frame, sample)
    money, currencies = _money(log, plan.by, sample)
    unconverted = money if len(currencies) > 1 and not by.rates else ()
    planned = [each for each in _made(plan, is_log, sample) if _source(each[0], plan.by) not in unconverted]
    spoken_for = {*columns_with_roles(plan), *(status.column for status in plan.statuses), *unconverted}
    carried = [Measure(name, "latest", name) for name in sample.carried if name not in spoken_for]
    if not planned and not carried and unconverted:
        raise UserError(_about_currencies(unconverted, currencies).text)

    known: dict[str, str | None] = {by.column: ID}
    measures = []
    for measure, reason in planned:
        name = free_name(measure.name, [*known, *(each.name for each in carried)])
        measures.append(replace(measure, name=name))
        known[name] = reason
    plan = replace(
        plan,
        measures=(*measures, *carried),
        money=() if unconverted else money,
        currency=currencies[0] if len(currencies) == 1 else None,
    )
    summary = plan.apply(log)
    notices = [*summary.notices, *_about_unread(by, plan.by, sample), *_about_rivals(by, plan.by, sample)]
    if unconverted:
        notices.append(_about_currencies(unconverted, currencies))
    spoken_for |= {each.column for each in plan.measures if each.column}
    if unused := [name for name in sample.profiles if name not in spoken_for]:
        text = f"Not summarised, having no one value or mean for an ID: {named(unused, 12)}."
        notices.append(Notice("not summarised", "note", tuple(unused), text))
    # The summary answers the file's doubts about currencies, in one way or the other.
    still_open = tuple(each for each in log.notices if not money or each.kind not in CURRENCY_DOUBTS)
    same = {each.name: CONSTANT for each in measures if summary.frame[each.name].nunique() <= 1}
    return replace(
        summary,
        log=log if still_open == log.notices else replace(log, notices=still_open),
        notices=tuple(notices),
        currencies=tuple(currencies),
        known_columns=known | _cohort(summary, sample) | _mere_sizes(summary) | same,
    )


def _made(plan: Plan, is_log: bool, sample: Sample) -> Iterator[Planned]:
    taken = columns_with_roles(plan) - {plan.by.quantity}
    numbers = [name for name in sample.numbers if name not in taken]
    yield from _of_log(plan.by, numbers, sample) if is_log else _of_periods(plan, numbers, sample)
    is_counted = np.ones(len(sample.frame), dtype=bool)
    for status in () if plan.by.keep_cancelled else plan.statuses:
        is_counted &= ~status.marks(sample.frame[status.column])[0]
    marking = [status.column for status in plan.statuses]
    taken |= {*numbers, *roles.unread_dates(sample.frame[sample.words])}
    for name in (name for name in sample.words if name not in taken):
        profile = sample.profiles[name]
        # The months in which someone bought only say again when that was.
        is_idle = profile.role == "describing" or profile.kind == "month"
        is_extra = not is_log or name in marking or is_idle or holds_currencies(sample.frame[name])
        yield from _shares(sample.frame[name][is_counted], sample.owners[is_counted], is_extra)


def _money(log: Table, by: By, sample: Sample) -> tuple[tuple[str, ...], list[str]]:
    """The columns of amounts that say which currency they are in, and those, commonest first."""
    numbers = [name for name, each in sample.profiles.items() if name == by.amount or each.numeric]
    signed = {name for each in log.notices if each.kind == "currencies" for name in each.columns}
    names = [name for name in numbers if name == by.amount or name in signed or is_money(name)]
    counted = {name: currencies_of(log, name)[log.is_data].value_counts() for name in names}
    found = {name: list(counts.index[counts > 0]) for name, counts in counted.items()}
    # Columns that each keep to a currency of their own are not mixed.
    mixed = [name for name in names if len(found[name]) > 1]
    money = mixed or [name for name in names if name == by.amount and found[name]]
    return tuple(money), list(dict.fromkeys(currency for name in money for currency in found[name]))


def _source(measure: Measure, by: By) -> str | None:
    return by.amount if measure.statistic in ("value", "order value") else measure.column


def _about_currencies(columns: tuple[str, ...], currencies: list[str]) -> Notice:
    verb = "is" if len(columns) == 1 else "are"
    text = (
        f"{named(columns)} {verb} in {listed(currencies, 8)}, and so {verb} not summed or clustered. "
        "Give an exchange rate for each currency to use the amounts."
    )
    return Notice("needs rates", "doubt", columns, text)


def _about_unread(asked: By, by: By, sample: Sample) -> Iterator[Notice]:
    """Columns that are headed as the date or the amount, where none was found."""
    varying = sample.frame[list(sample.varying)]
    for name in roles.unread_dates(varying) if asked.date == AUTOMATIC and not by.date else ():
        present = varying[name].dropna()
        unread = present[np.isnan(read_dates(present).days)]
        such = f", such as {quoted(unread.iloc[0])}" if len(unread) else ""
        text = (
            f"{quoted(name)} has dates that cannot be read{such}, so nothing is measured over time. "
            "Write them like 2024-12-31."
        )
        yield Notice("unread date", "doubt", (name,), text)
    texts = [name for name, each in sample.varying.items() if each.kind == "text" and varying[name].count()]
    if asked.amount == AUTOMATIC and not by.amount and (amount := amounts.named_amount(texts)):
        text = (
            f"{quoted(amount)} has amounts that cannot be read, such as "
            f"{quoted(varying[amount].dropna().iloc[0])}, so no value is measured. Write them like 1234.50."
        )
        yield Notice("unread amount", "doubt", (amount,), text)


def _about_rivals(asked: By, by: By, sample: Sample) -> Iterator[Notice]:
    if asked.amount != AUTOMATIC or not by.amount:
        return
    if rivals := amounts.rival_amounts(sample.frame, sample.numbers, by.amount):
        text = (
            f"{quoted(by.amount)} was taken as what a line is worth, but {named(rivals)} could be that too."
        )
        choices = {f"Use {quoted(name, 24)}": name for name in rivals[:3]} | {"That is right": by.amount}
        remedies = [Remedy(label, {"by": replace(asked, amount=name)}) for label, name in choices.items()]
        yield Notice("which amount", "doubt", (by.amount, *rivals), text, tuple(remedies))


def _mere_sizes(summary: Summarised) -> dict[str, str]:
    """Beside clear shapes, levels that run evenly from low to high would only cut each shape in two."""
    shaped = {
        each.column
        for each in summary.plan.measures
        if each.word in DIVISION_OF and each.statistic != "share"
    }
    levels = [
        each.name for each in summary.plan.measures if each.column in shaped and each.statistic in LEVELS
    ]
    return {name: "differs only by degree" for name in levels if not falls_apart(summary.frame[name])}


def _cohort(summary: Summarised, sample: Sample) -> dict[str, str]:
    """Where all began early on, scaling would blow a few weeks up into "new" and "long-standing"."""
    if _TENURE not in summary.frame:
        return {}
    recency, tenure = summary.frame[_RECENCY], summary.frame[_TENURE]
    none_is_new = sample.rules.fuller_summaries and tenure.min() > tenure.max() / 2
    return {_TENURE: "much the same for all"} if none_is_new or tenure.std() < recency.std() / 4 else {}


def _of_log(by: By, numbers: list[str], sample: Sample) -> Iterator[Planned]:
    if by.date:
        yield Measure(_RECENCY, "recency"), None
    yield Measure("Frequency", "frequency"), None
    if by.amount:
        value = "value" if by.quantity else re.sub(r"(?i)^total[ _]*(?=.)", "", by.amount)
        if value.lower() == "total" and sample.rules.fuller_summaries:
            value = "value"
        yield Measure(f"Total {value}", "value"), None
        yield Measure(f"Mean {value}", "order value"), None
    if by.date:
        yield Measure(_TENURE, "tenure"), None
    for name in numbers:
        yield Measure(f"Total {name}", "total", name), _EXTRA
        yield Measure(f"{name} a line", "mean", name), _EXTRA


def _of_periods(plan: Plan, numbers: list[str], sample: Sample) -> Iterator[Planned]:
    by, owners = plan.by, sample.owners
    for name in numbers:
        yield Measure(name, "mean" if by.level == "mean" else "latest", name), None
    if not by.date:
        return
    dates = sample.dates(plan)
    days = read_dates(dates, by.date_order).days
    lines = Lines(owners, owners.max() + 1, days=days, read_hours=lambda: read_hours(dates))
    # Many trends and shapes, each from a few periods, would drown the levels in noise.
    reason = _EXTRA if len(numbers) > FEW_NUMBERS else None
    for name in numbers:
        values = numbers_of(sample.frame[name])
        is_relative = not np.any(values < 0)
        shapes = (
            telling_shapes(lines, values, is_relative) if sample.rules.fuller_summaries and not reason else []
        )
        if any(shape.division in ("quarter", "month") for shape in shapes):
            if np.nanmax(days) - np.nanmin(days) > 1.2 * YEAR:
                differ = trends_differ(lines, values, is_relative)
                yield Measure(f"{name} trend", "yearly trend", name), None if differ else _CHANCE
        else:
            yield Measure(f"{name} trend", "trend", name), reason
        for part in (part for shape in shapes for part in shape.parts):
            when = f"{name} {'on' if part.endswith('days') else 'in'} {part}"
            if is_relative:
                yield Measure(f"{when} (% of usual)", "part ratio", name, part), None
            else:
                yield Measure(f"{when} (above usual)", "part difference", name, part), None


def _shares(values: pd.Series, owners: Positions, is_extra: bool) -> Iterator[Planned]:
    """The commonest words. They are clustered if IDs have their own tastes, by Pearson's test."""
    codes, words = words_of(values)
    if len(words) < 2:
        return
    counts = pd.crosstab(owners[codes >= 0], codes[codes >= 0]).to_numpy()
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    by_taste = freedom > 0 and chi2.sf(((counts - expected) ** 2 / expected).sum(), freedom) < 1e-4
    reason = _EXTRA if is_extra else None if by_taste else _CHANCE
    commonest = sorted(np.argsort(-counts.sum(axis=0), kind="stable")[:_MOST_SHARES])
    for place in commonest[len(words) == 2 :]:  # Of two, the second says it all.
        yield Measure(f"{values.name}: {words[place]}", "share", str(values.name), words[place]), reason
