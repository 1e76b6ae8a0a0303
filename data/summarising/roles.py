"""Which columns of a log are its ID, its date and its order, from their profiles and headings."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from ..columns import ColumnProfile, profile_columns
from ..columns import vocabulary as words
from ..columns.evidence import FEW_VALUES
from ..columns.vocabulary import heading_words, mentions, thing_named
from ..reading.dates import are_years, read_dates
from ..table import Table, is_number_column
from ..wording import counted, quoted
from .lines import Floats, Positions, ids_of, joined_dates
from .plan import Summarised

_SAMPLE = 2000
_FEWEST_IDS = 5
"""Fewer are a category, even under a heading such as "Member"."""
Profiles = Mapping[str, ColumnProfile]


@dataclass(frozen=True)
class Repeat:
    column: str
    sentence: str


def repeating_id(table: Table) -> Repeat | None:
    """The column whose IDs or names each have several rows, if the table is a log or goes by period."""
    if isinstance(table, Summarised):
        return None
    frame, profiles = table.data, profile_columns(table)
    date = likely_date(frame, profiles)
    days = cache(lambda: _days(frame, str(date), profiles))
    for name in _candidates(frame, profiles, date):
        owners, ids = ids_of(frame[name])
        n_lines = int(np.sum(owners >= 0))
        if len(ids) > 0.9 * n_lines:
            if _is_person(name):  # The rows are people already.
                return None
        elif len(ids) >= _FEWEST_IDS and (_is_person(name) or _is_followed(name, owners, days())):
            return Repeat(
                name,
                f"{quoted(name)} repeats: {len(ids):,} different ones fill {counted(n_lines, 'row')}, so "
                "each can land in several segments.",
            )
    return None


def _is_person(name: str) -> bool:
    """As "CustomerID" and "buyer_username" are, and "Customer age" is not."""
    ends_in_id = heading_words(name)[-1] in words.ID_WORDS | {"username"}
    return bool(thing_named(words.PERSON_WORDS | {"card"}, name)) or (
        ends_in_id and mentions(words.PERSON_WORDS, name)
    )


def _candidates(frame: pd.DataFrame, profiles: Profiles, date: str | None) -> list[str]:
    """People first. With a date, then places and other IDs, and then any words."""
    first = frame.iloc[:_SAMPLE]
    names = [name for name, each in profiles.items() if not each.numeric or not (first[name] % 1 > 0).any()]
    people = [name for name in names if _is_person(name) and profiles[name].kind != "yes/no"]
    others = [name for name in names if date and name not in (date, *people)]
    others = [name for name in others if not thing_named(words.ORDER_WORDS, name)]
    called = [name for name in others if _is_id(name) or thing_named(words.PLACE_WORDS, name)]
    worded = [name for name in others if name not in called and profiles[name].kind in ("category", "text")]
    return [*people, *called, *worded[:5]]


def _is_id(name: str) -> bool:
    return heading_words(name) == ["name"] or heading_words(name)[-1] == "id"


def _is_followed(name: str, owners: Positions, days: Floats) -> bool:
    """Whether an ID returns on other dates, or any other column has one row for each period."""
    if _is_id(name):
        return _count_pairs(owners, days) > 1.1 * (owners.max() + 1) > 0.02 * len(owners)
    return is_by_period(owners, days)


def is_by_period(owners: Positions, days: Floats) -> bool:
    """Whether each ID has one line a year, or one for nearly every date, rather than one an event."""
    n_dates, n_ids = len(pd.unique(days)), owners.max() + 1
    if not 0 < len(owners) <= 1.02 * n_dates * n_ids or _count_pairs(owners, days) < 0.98 * len(owners):
        return False
    return are_years(days) or (n_ids > 2 and len(owners) >= 0.8 * n_dates * n_ids)


def _count_pairs(owners: Positions, days: Floats) -> int:
    return len(pd.DataFrame({"owner": owners, "day": days}).drop_duplicates())


def likely_date(frame: pd.DataFrame, profiles: Profiles) -> str | None:
    """The column that dates the lines: the order's before its delivery's, and days before years."""
    some, ranks = frame.iloc[:: 1 + len(frame) // _SAMPLE], {}
    for name, profile in profiles.items():
        heading = set(heading_words(name))
        is_year = bool(heading & words.YEAR_WORDS)
        if profile.kind not in ("date", "year") and not is_year and not _is_called_date(name):
            continue
        days = _days(some, name, profiles)[some[name].notna().to_numpy()]
        if len(days) and np.isfinite(days).mean() > 0.7 and (n_days := len(np.unique(days))) > 1:
            ranks[name] = (
                heading.isdisjoint(words.SIDE_DATE_WORDS),
                len(days) > len(some) / 2,
                not is_year,
                heading <= words.DATE_WORDS or not heading.isdisjoint(words.PURCHASE_WORDS),
                n_days,
            )
    if not ranks:
        return None
    *best, most_days = max(ranks.values())
    return next(name for name, (*rank, n_days) in ranks.items() if rank == best and 2 * n_days > most_days)


def _days(frame: pd.DataFrame, date: str, profiles: Profiles) -> Floats:
    return read_dates(joined_dates(*(frame[name] for name in date_parts(date, profiles)))).days


def date_parts(date: str, profiles: Profiles) -> tuple[str, ...]:
    """The date's column. For one of years, also those of the month and the day, where the table has them."""
    if not mentions(words.YEAR_WORDS, date) or not profiles[date].numeric:
        return (date,)

    rest = set(heading_words(date)) - words.YEAR_WORDS
    parts = words.MONTH_WORDS | words.DAY_WORDS | {"name", "of"}
    # As "Order month" and "Order day" are beside "Order year".
    siblings = [each for name, each in profiles.items() if set(heading_words(name)) - parts == rest]
    siblings = [each for each in siblings if each.kind == "month" or (each.numeric and each.kind != "date")]
    days = [each.name for each in siblings if mentions(words.DAY_WORDS, each.name)]
    months = [
        each.name for each in siblings if mentions(words.MONTH_WORDS, each.name) and each.name not in days
    ]
    return (date, months[0], *days[:1]) if months else (date,)


def unread_dates(frame: pd.DataFrame) -> list[str]:
    """The columns that are headed as dates and hold something else."""
    called = [name for name in frame if _is_called_date(name)]
    return [name for name in called if not np.isfinite(read_dates(frame[name].dropna()).days).mean() > 0.7]


def _is_called_date(name: str) -> bool:
    heading = heading_words(name)
    is_code = heading[-1] in words.ID_WORDS | words.CODE_WORDS
    return mentions(words.DATE_WORDS - {"data"}, name) and not is_code and heading[-2:] != ["to", "date"]


def likely_order(frame: pd.DataFrame, names: list[str]) -> str | None:
    """A "Transaction" that is only ever a sale or a refund numbers no orders."""
    called = (name for name in names if thing_named(words.ORDER_WORDS, name))
    return next((name for name in called if frame[name].nunique() > min(FEW_VALUES, len(frame) / 10)), None)


def numbered_with_a_hash(frame: pd.DataFrame, names: list[str]) -> str | None:
    """Such as #1001, which is an order under any heading."""
    worded = (
        name for name in names if not is_number_column(frame[name]) and frame[name].nunique() > FEW_VALUES
    )
    return next(
        (name for name in worded if frame[name][:50].astype(str).str.fullmatch(r"#\D*\d+").all()), None
    )
