"""Every column's profile: what the rules say, and then what the user says."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from algorithms import UserError
from algorithms.common import check_choice

from ..reading.codes import missing_codes
from ..reading.dates import ORDERS, DateOrder, placeholder_dates, read_dates
from ..table import Table
from ..wording import named, quoted
from .circles import hour_unit
from .durations import duration_unit
from .evidence import Column
from .overlaps import overlaps
from .profile import CONSTANT, EMPTY, KINDS, MAX_LEVELS, NOT_CHOSEN, NOT_SELECTED, ROLES, TEXT, ColumnProfile
from .rules import verdicts_on
from .rules.verdict import Verdict
from .tags import likely_separator
from .vocabulary import place_name
from .words import word_key, words_of

Profiles = dict[str, ColumnProfile]
_FOUND: WeakKeyDictionary[Table, dict[bool, Profiles]] = WeakKeyDictionary()


def profile_columns(
    table: Table,
    kinds: Mapping[str, str] | None = None,
    roles: Mapping[str, str] | None = None,
    *,
    orders: Mapping[str, Sequence[str]] | None = None,
    date_orders: Mapping[str, DateOrder] | None = None,
    automatic: bool = True,
) -> Profiles:
    """Give every column a kind and a role, in time linear in the cells.

    Parameters
    ----------
    table
        From `read_table` or `table_from_frame`.
    kinds, roles
        For some columns, a key of `KINDS` or of `ROLES` in place of the one that the rules give.
    orders
        For columns of ordered words, the words from least to most.
    date_orders
        For columns of dates, "dmy", "mdy" or "ymd".
    automatic
        If not, only numbers are clustered, as by `prepare` without "auto".

    Returns
    -------
    A `ColumnProfile` for each heading, in the table's order.

    Examples
    --------
    >>> table = table_from_frame(pd.DataFrame({"id": [7, 9, 4], "plan": ["A", "B", "A"]}), "Members")
    >>> [(each.kind, each.role) for each in profile_columns(table).values()]
    [('number', 'ID'), ('category', 'clustered')]
    """
    found = _FOUND.setdefault(table, {})
    if automatic not in found:
        found[automatic] = _by_the_rules(table, automatic)
    profiles = dict(found[automatic])
    for name, kind in _checked("kinds", kinds, table, KINDS):
        profiles[name] = _with_kind(profiles[name], kind, table, automatic)
    for name, order in (orders or {}).items():
        check_known(name, table)
        order = _checked_order(name, order, table.data[name])
        profiles[name] = replace(_with_kind(profiles[name], "ordered", table, automatic), order=order)
    for name, date_order in _checked("date_orders", date_orders, table, ORDERS):
        profiles[name] = replace(profiles[name], date_order=date_order)  # type: ignore[arg-type]
    for name, role in _checked("roles", roles, table, ROLES):
        profiles[name] = with_role(profiles[name], role)
    return _paired(profiles)


def with_role(profile: ColumnProfile, role: str) -> ColumnProfile:
    """As the user says, which settles any doubt."""
    if role == profile.role:
        return profile
    return replace(profile, role=role, reason="" if role == "clustered" else NOT_CHOSEN, doubt=None)


def check_known(name: object, table: Table) -> None:
    if not isinstance(name, str) or name not in table.frame:
        raise UserError(f"The table has no column {quoted(name)}. It has {named(list(table.frame))}.")


def _checked(
    argument: str, given: Mapping[str, str] | None, table: Table, choices: Mapping
) -> Iterator[tuple[str, str]]:
    if not isinstance(given or {}, Mapping):
        raise UserError(f"{argument} must map the names of columns to {named(list(choices), 20)}.")
    for name, choice in (given or {}).items():
        check_known(name, table)
        check_choice(f"In {argument}, the entry for {quoted(name)}", choice, choices)
        yield name, choice


def _checked_order(name: str, order: Sequence[str], cells: pd.Series) -> tuple[str, ...]:
    levels = tuple(map(str, order))
    keys = set(map(word_key, levels))
    if isinstance(order, str) or not 2 <= len(keys) == len(levels) <= MAX_LEVELS:
        raise UserError(f"The order of {quoted(name)} must list 2 to {MAX_LEVELS} words, each once.")
    if lacking := [word for word in words_of(cells)[1] if word_key(word) not in keys]:
        raise UserError(f"The order of {quoted(name)} lacks {named(lacking)}. Give every word a place.")
    return levels


def _with_kind(profile: ColumnProfile, kind: str, table: Table, automatic: bool) -> ColumnProfile:
    if kind == profile.kind:
        return replace(profile, doubt=None)
    if kind == "text" and profile.role != "ID":
        profile = replace(profile, role="unused", reason=TEXT)
    elif profile.kind == "text" and profile.reason != EMPTY:
        profile = with_role(profile, "clustered")
    fresh = _profile(Column(table.data[profile.name]), Verdict(kind, profile.role, profile.reason))
    fresh = replace(fresh, can_be_groups=profile.can_be_groups)
    is_typed = profile.name not in table.known_columns
    return _with_codes(fresh, table.data) if automatic and is_typed else fresh


def _with_codes(profile: ColumnProfile, frame: pd.DataFrame) -> ColumnProfile:
    if profile.kind == "date":
        days = read_dates(frame[profile.name], profile.date_order).days
        return replace(profile, codes=tuple(np.unique(days[placeholder_dates(days)]).tolist()))
    if profile.kind not in ("number", "year") or profile.role == "ID":
        return profile
    return replace(profile, codes=tuple(float(code) for _, code in missing_codes(frame[[profile.name]])))


def _profile(column: Column, verdict: Verdict) -> ColumnProfile:
    """With what its kind needs to read the cells."""
    kind, cells = verdict.kind, column.cells
    profile = ColumnProfile(
        column.name,
        kind,
        verdict.role,
        verdict.reason,
        verdict.doubt,
        numeric=column.numeric and verdict.reason != EMPTY,
        can_be_groups=column.can_be_groups and (column.numeric or kind not in ("date", "hour")),
    )
    if kind == "ordered":
        spelt = {word_key(word): word for word in words_of(cells)[1]}
        order = (spelt.get(word_key(word), word) for word in column.order or spelt.values())
        return replace(profile, order=tuple(order))
    if kind == "tags":
        return replace(profile, unit=likely_separator(column.words))
    if kind == "duration" and not column.numeric:
        return replace(profile, unit=duration_unit("duration", cells))
    if kind == "hour":
        return replace(profile, unit=hour_unit(cells))
    if kind == "date":
        return replace(profile, date_order=read_dates(cells).order)
    return profile


def _by_the_rules(table: Table, automatic: bool) -> Profiles:
    # A column stays what it is on all rows, however few of them are selected.
    unselected = [row for row, reason in table.left_out_rows.items() if reason == NOT_SELECTED]
    frame = table.data
    if unselected:
        is_judged = table.is_data.copy()
        is_judged[unselected] = True
        frame = table.frame[is_judged]
    has_header = table.options.header is not False
    columns = {name: Column(frame[name], table.strays.get(name, 0), has_header) for name in frame}
    verdicts = verdicts_on(table, columns, automatic)
    profiles = {name: _profile(column, verdicts[name]) for name, column in columns.items()}
    for name in table.known_columns:
        profiles[name] = replace(profiles[name], can_be_groups=False)
    if automatic:
        typed = (name for name in frame if name not in table.known_columns)
        profiles |= {name: _with_codes(profiles[name], frame) for name in typed}
        for name, reason in overlaps(frame, profiles).items():
            profiles[name] = replace(profiles[name], role="describing", reason=reason, doubt=None)
    return _of_selection(profiles, table.data) if unselected else profiles


def _of_selection(profiles: Profiles, rows: pd.DataFrame) -> Profiles:
    """A column that tells none of the selected rows apart is not used."""
    for name, profile in profiles.items():
        column = Column(rows[name])
        has_blanks = profile.kind in ("tick", "tags") and column.count < column.n_rows
        if not column.count or ((column.is_constant or column.count == 1) and not has_blanks):
            reason = CONSTANT if column.count else EMPTY
            profiles[name] = replace(profile, role="unused", reason=reason, doubt=None)
    return profiles


def _paired(profiles: Profiles) -> Profiles:
    """Each latitude with the longitude whose heading is like its own, or else with the next free one."""
    longitudes = sorted(name for name, each in profiles.items() if each.kind == "longitude")
    for north in sorted(name for name, each in profiles.items() if each.kind == "latitude"):
        if longitudes:
            east = min(longitudes, key=lambda name: place_name(name) != place_name(north))
            longitudes.remove(east)
            profiles[north] = replace(profiles[north], partner=east)
            profiles[east] = replace(profiles[east], partner=north)
    return profiles
