"""Which columns are clustered: the profiles, with all that the arguments of `prepare` say about them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from algorithms import UserError

from ..columns.profile import CONSTANT, CURRENCIES, EMPTY, NOT_CHOSEN, ColumnProfile
from ..columns.profiling import Profiles, check_known, profile_columns, with_role
from ..reading.dates import DateOrder
from ..table import Table
from ..wording import counted, listed, named, quoted


def settled_profiles(
    table: Table,
    columns: Sequence[str] | None = None,
    *,
    automatic: bool,
    kinds: Mapping[str, str] | None = None,
    roles: Mapping[str, str] | None = None,
    categories: Sequence[str] = (),
    orders: Mapping[str, Sequence[str]] | None = None,
    date_orders: Mapping[str, DateOrder] | None = None,
) -> Profiles:
    """`columns`, if given, are exactly the clustered ones. Otherwise `roles` has the last word."""
    added = [*as_names(categories), *(orders or ())]
    if isinstance(kinds or {}, Mapping) and isinstance(roles or {}, Mapping):
        kinds = dict.fromkeys(as_names(categories), "category") | dict(kinds or {})
        roles = dict.fromkeys(added, "clustered") | dict(roles or {})
    profiles = profile_columns(
        table, kinds, roles, orders=orders, date_orders=date_orders, automatic=automatic
    )
    if columns is None and not automatic and not clustered(profiles):
        columns = [
            name for name, each in profiles.items() if each.numeric and name not in (roles or ())
        ] or None
    if columns is not None:
        if not (columns := as_names(columns)):
            raise UserError("Choose at least one column to cluster.")
        for name in columns:
            check_known(name, table)
        wanted = set(columns)
        for name, each in profiles.items():
            role = "clustered" if name in wanted else "describing" if each.role == "clustered" else each.role
            profiles[name] = replace(with_role(each, role), doubt=None)
    if automatic:
        profiles |= _without_values(table, profiles)
    return profiles


def as_names(columns: Sequence[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns)


def clustered(profiles: Mapping[str, ColumnProfile]) -> list[str]:
    return [name for name, each in profiles.items() if each.role == "clustered"]


def _without_values(table: Table, profiles: Profiles) -> Profiles:
    """Chosen columns that say nothing about these rows, as happens once only some rows are used."""
    by_rules, chosen = profile_columns(table), clustered(profiles)
    idle = {
        name: replace(profiles[name], role="unused", reason=reason)
        for name in chosen
        if (reason := by_rules[name].reason) == EMPTY
        or (reason == CONSTANT and not (by_rules[name].numeric and profiles[name].kind == "number"))
    }
    return idle if len(idle) < len(chosen) else {}


def why_nothing_is_clustered(table: Table, profiles: Profiles, automatic: bool) -> str:
    count, by_reason = int(table.is_data.sum()), dict[str, list[str]]()
    for name, each in profiles.items():
        by_reason.setdefault(each.reason, []).append(name)
    if not automatic:
        return (
            "The table has no column of numbers to cluster. If it should, check the separator and the "
            "header. To cluster categories, choose their columns."
        )
    if count == 1:
        return "The table has only one row, so there is nothing to group. Add more rows."
    if by_reason.keys() <= {CONSTANT, EMPTY}:
        return f"All {counted(count, 'row')} are the same, so there is nothing to tell them apart by."
    if NOT_CHOSEN in by_reason:
        return "Choose at least one column to cluster."
    if CURRENCIES in by_reason:
        return (
            f"The amounts in {named(by_reason[CURRENCIES])} are in several currencies, and there is nothing "
            "else to cluster. Convert them to one currency."
        )
    varied = [each for each in profiles.values() if each.reason not in (CONSTANT, EMPTY)]
    if all(each.role == "ID" for each in varied):
        names = named([each.name for each in varied])
        same = "" if len(varied) == len(profiles) else " The other columns are the same in every row."
        return (
            f"The table has only IDs or names to tell its rows apart: {names}."
            f"{same} Add columns that describe the rows. If it has some, check the separator and the header."
        )
    reasons = listed([f"{quoted(name)} ({each.reason})" for name, each in profiles.items()], most=8)
    return (
        f"The table has no column of numbers or categories to cluster: {reasons}. If it should, check the "
        "separator and the header, or choose the columns."
    )
