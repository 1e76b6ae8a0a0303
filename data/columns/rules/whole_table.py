"""Rules that need to see several columns. Each returns the verdicts that it changes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...reading.currencies import currencies_of, currency_of_heading
from ...reading.dates import read_dates
from .. import vocabulary as words
from ..evidence import FEW_VALUES, Column
from ..profile import CODED, CONSTANT, CURRENCIES, DATE, EMPTY, ID, LABEL, MOSTLY_EMPTY, PERIOD, TEXT
from ..values import numbers_in
from .verdict import Judged, Verdict, Verdicts

_SAMPLE, _MOST_COLUMNS = 2000, 50


def label_with_no_heading(judged: Judged) -> Verdicts:
    """A few values beside measurements: the y of x1, x2, …, y, or the only such column with no header."""
    if any(verdict.reason == LABEL for verdict in judged.verdicts.values()):
        return {}
    clustered = judged.clustered()
    if judged.table.options.header is False:
        groups = [column for column in clustered if column.can_be_groups]
        candidates = [column for column in groups if not column.numeric] or groups
    else:
        candidates = [column for column in clustered if column.name.lower() in ("x", "y")]
    if len(candidates) != 1 or (label := candidates[0]).name.lower() == "x":
        return {}
    has_few = label.can_be_groups and label.n_levels <= label.n_rows / 5
    is_counted = not label.numeric or label.high - label.low <= label.n_levels
    if has_few and is_counted and sum(column.numeric for column in clustered if column is not label) >= 2:
        return {label.name: Verdict("category", "known groups", LABEL, is_sure=False)}
    return {}


def mostly_empty(judged: Judged) -> Verdicts:
    return {
        column.name: Verdict(judged.kind(column), "describing", MOSTLY_EMPTY, is_sure=False)
        for column in judged.clustered()
        if judged.kind(column) not in ("tick", "tags") and column.count < column.n_rows / 2
    }


def places(judged: Judged) -> Verdicts:
    """A latitude and a longitude whose headings are alike otherwise."""

    def angles(axis: frozenset[str], most: float) -> dict[tuple[str, ...], Column]:
        return {
            words.place_name(name): column
            for name, column in judged.columns.items()
            if column.numeric and not axis.isdisjoint(words.place_words(name))
            if judged.verdicts[name].role in ("clustered", "describing")
            if np.mean(np.abs(column.numbers) <= most) > 0.9
        }

    verdicts, longitudes = {}, angles(words.LONGITUDE_WORDS, 360)
    for name, north in angles(words.LATITUDE_WORDS, 90).items():
        if (east := longitudes.get(name, north)) is not north:
            is_sparse = np.count_nonzero(north.numbers) < north.n_rows / 2
            role, reason = ("describing", MOSTLY_EMPTY) if is_sparse else ("clustered", "")
            verdicts[north.name] = Verdict("latitude", role, reason, is_sure=False)
            verdicts[east.name] = Verdict("longitude", role, reason, is_sure=False)
    return verdicts


def periods(judged: Judged) -> Verdicts:
    """A survey's waves, or the years of a table by year, say when rows were recorded, not what they are."""
    owners = [
        column
        for name, column in judged.columns.items()
        if 5 <= column.n_levels <= column.n_rows / 3
        if judged.kind(column) in ("category", "text") or judged.verdicts[name].role == "ID"
    ]
    verdicts = {}
    for column in judged.clustered("date", "year"):
        is_year = judged.kind(column) == "year"
        dates, distinct = pd.factorize(column.cells if is_year else read_dates(column.cells).days)
        n_dates = len(distinct)
        # A year of birth or of building is something about the row, however few there are.
        most = 4 if words.mentions(words.ORIGIN_WORDS, column.name) or _is_uneven(dates) else FEW_VALUES
        is_wave = n_dates <= min(most, column.n_rows / 3)
        if is_wave or any(_has_one_line_each(owner, dates, n_dates) for owner in owners):
            verdicts[column.name] = Verdict(judged.kind(column), "describing", PERIOD, is_sure=False)
    return verdicts


def _is_uneven(dates: np.ndarray) -> bool:
    counts = np.bincount(dates[dates >= 0], minlength=1)
    return bool(counts.std() > 0.5 * counts.mean())


def _has_one_line_each(owner: Column, dates: np.ndarray, n_dates: int) -> bool:
    if not 0.5 <= owner.n_rows / (owner.n_levels * n_dates or 1) <= 1.02:
        return False
    return len(pd.unique(owner.codes * (n_dates + 1) + dates)) >= 0.98 * owner.n_rows


def about_the_outcome(judged: Judged) -> Verdicts:
    """Such as "Churn reason" beside "Churn"."""
    outcomes = [judged.columns[name] for name, each in judged.verdicts.items() if each.role == "outcome"]
    said = words.OUTCOME_WORDS.intersection(word for column in outcomes for word in column.heading)
    return {
        column.name: Verdict(judged.kind(column), "describing", "about the outcome")
        for column in judged.clustered()
        if not said.isdisjoint(column.heading)
    }


def codes_that_measure(judged: Judged) -> Verdicts:
    """Engine sizes repeat as codes and IDs do, but they rise and fall with other measurements."""
    codes = [each for each in judged.doubted_numbers() if judged.verdicts[each.name].reason in (CODED, ID)]
    codes = [each for each in codes if 5 < each.n_levels < each.count / 2]  # Fewer would by chance.
    measures = sorted(judged.clustered("number"), key=lambda column: column.name)[:_MOST_COLUMNS]
    if not codes or not measures:
        return {}
    stride = 1 + codes[0].n_rows // _SAMPLE
    ranks = pd.DataFrame({column.name: column.cells.iloc[::stride] for column in measures}).rank()
    with np.errstate(invalid="ignore", divide="ignore"):
        return {
            column.name: Verdict("number")
            for column in codes
            if ranks.corrwith(column.cells.iloc[::stride].rank()).abs().max() > 0.7
        }


def numbers_only(judged: Judged) -> Verdicts:
    """Without "auto", a number column is only ever a number, and words are clustered only if chosen."""
    verdicts = {}
    for name, verdict in judged.verdicts.items():
        role = "describing" if verdict.role == "clustered" else verdict.role
        if not judged.columns[name].numeric or verdict.reason == EMPTY:
            reason = verdict.reason if verdict.reason in (ID, LABEL, DATE, EMPTY, CONSTANT) else TEXT
            kind = "category" if verdict.kind in ("ordered", "yes/no") else verdict.kind
            verdicts[name] = Verdict(kind, role, reason)
        elif verdict.role == "clustered" and verdict.reason:
            verdicts[name] = replace(verdict, kind="number", role=role, is_sure=False)
        else:
            verdicts[name] = replace(verdict, kind="number")
    return verdicts


def _plane(judged: Judged) -> list[Column]:
    """The two number columns, if there is nothing else that could be clustered."""
    both = [*judged.clustered(), *judged.doubted_numbers()]
    return both if len(both) == 2 and all(column.numeric for column in both) else []


def named_plane(judged: Judged) -> Verdicts:
    """Columns such as x and y are the points of a plane, even if x counts 1, 2, 3 or y never changes."""
    plane = _plane(judged)
    is_named = all(column.is_axis for column in plane) and not all(column.is_constant for column in plane)
    return {column.name: Verdict("number") for column in plane} if is_named else {}


def bare_plane(judged: Judged) -> Verdicts:
    """So are any two number columns that have the table to themselves, but for a label."""
    plane = {column.name: Verdict("number") for column in _plane(judged)}
    is_bare = all(name in plane or verdict.reason == LABEL for name, verdict in judged.verdicts.items())
    return plane if is_bare else {}


def last_resort(judged: Judged) -> Verdicts:
    """Where nothing is clustered, the doubted number columns are."""
    if judged.clustered():
        return {}
    doubted = {column.name: judged.verdicts[column.name] for column in judged.doubted_numbers()}
    return {
        name: Verdict(verdict.kind)
        for name, verdict in doubted.items()
        if verdict.role != "ID" and verdict.reason != CONSTANT
    }


def last_resort_of_numbers(judged: Judged) -> Verdicts:
    doubted = [] if judged.clustered() else judged.doubted_numbers()
    varied = [column for column in doubted if not column.is_constant]
    return {column.name: Verdict("number") for column in varied or doubted}


def possible_codes(judged: Judged) -> Verdicts:
    """A few whole numbers may be codes. Where most columns are like that, they are ratings or pixels."""
    numbers = [column for column in judged.clustered() if column.numeric]
    few = [column for column in numbers if column.has_few_values]
    if len(few) > min(len(numbers) / 2, FEW_VALUES):
        return {}
    return {
        column.name: replace(judged.verdicts[column.name], doubt=CODED)
        for column in few
        if judged.kind(column) == "number" and not column.is_axis
        if words.COUNT_WORDS.isdisjoint(column.heading)
    }


def likely_codes(judged: Judged) -> Verdicts:
    """Of those, the ones that count from 1 and whose shares jump about, as no measurement's would."""
    return {
        name: verdict
        for name, verdict in possible_codes(judged).items()
        if (column := judged.columns[name]).low == 1 and column.high == column.n_levels
        if _has_a_dip(column.whole_numbers[1]) and not column.is_amount()
    }


def _has_a_dip(counts: np.ndarray) -> bool:
    """Whether a value is far rarer than one on each side of it."""
    rim = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    return bool(((counts < rim / 2) & (rim - counts > 3 * np.sqrt(rim + counts))).any())


def several_currencies(judged: Judged) -> Verdicts:
    notices = judged.table.notices
    mixed = {name for notice in notices if notice.kind == "currencies" for name in notice.columns}
    if any(notice.kind == "currency column" for notice in notices):
        mixed |= {column.name for column in judged.clustered("number") if _is_money(column, judged)}
    return {
        column.name: Verdict("number", "unused", CURRENCIES)
        for column in judged.clustered()
        if column.name in mixed
    }


def _is_money(column: Column, judged: Judged) -> bool:
    """By its heading, or as its usual size differs several times over from one currency to another."""
    if currency_of_heading(column.name):  # "Amount USD" has been converted.
        return False
    if words.mentions(words.MONEY_WORDS, column.name):
        return words.is_money(column.name)
    sizes = pd.Series(np.abs(numbers_in(column.cells)), column.cells.index)
    by_currency = sizes.groupby(currencies_of(judged.table, column.name), observed=True)
    medians = by_currency.median()[by_currency.count() >= 5]
    return bool(medians.max() > 5 * medians.min() > 0)


def made_by_us(judged: Judged) -> Verdicts:
    """The columns of a log's summary need no guessing."""
    verdicts = {}
    for name, reason in judged.table.known_columns.items():
        role = {None: "clustered", ID: "ID", CONSTANT: "unused"}.get(reason, "describing")
        verdicts[name] = Verdict("number" if judged.columns[name].numeric else "text", role, reason or "")
    return verdicts
