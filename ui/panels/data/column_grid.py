"""The grid that shows each column's kind and role, and changes them. web/widgets/columns.js draws it."""

from typing import Any

import msgspec
import pandas as pd

from data.columns import KINDS, ROLES, ColumnProfile
from data.columns.possible import possible_kinds
from data.dataset import AUTOMATIC, Dataset
from data.keys import digest
from data.preparing.automatic.fitting import CURVES
from data.preparing.outcome import can_be_outcome
from data.preparing.prepared import MOST_WEIGHT
from data.preparing.recipe import Rule
from data.reading.dates import ORDERS
from data.table import is_number_column
from data.wording import counted
from ui.jobs.work import compute
from ui.session.events import Event
from ui.session.lab import Lab

from .. import components

Json = dict[str, Any]
_SAMPLE = 2000
_NAMED_BY_ROLE = {"known groups": "truth", "ID": "row_names", "outcome": "outcome"}
"""Several columns may have each of these roles. The field of `Preparation` names the one that is in use."""


class _Edit(msgspec.Struct):
    """What the visitor did to some columns. An empty text, or a weight below 0, goes back to automatic."""

    columns: list[str]
    kind: str | None = None
    role: str | None = None
    alone: bool = False
    """Whether no other column is to be clustered."""
    weight: float | None = None
    curve: str | None = None
    order: list[str] | None = None
    date_order: str | None = None


def column_grid(lab: Lab) -> None:
    dataset = lab.dataset
    facts = compute(
        digest("column facts", dataset.source.key, dataset.preparation.by),
        "Looking at the columns",
        lambda progress: {name: _facts(cells) for name, cells in dataset.table.frame.items()},
    )
    rules = {rule.column: rule for rule in reversed(dataset.prepared.recipe.rules)}
    rows = [
        _row(dataset, profile, facts[name]) | (_scale(dataset, rules[name]) if name in rules else {})
        for name, profile in dataset.prepared.profiles.items()
    ]
    labels = {
        "kind": KINDS,
        "role": ROLES,
        "curve": {"": "Automatic", **CURVES},
        "date_order": {order: f"The {first}" for order, first in ORDERS.items()},
    }
    heard = lab.connection.heard_from("columns")
    components.mount("columns", {"rows": rows, "labels": labels, "mostWeight": MOST_WEIGHT, "heard": heard})


def _facts(cells: pd.Series) -> Json:
    """What no choice of the visitor's changes."""
    some = cells.dropna().iloc[:_SAMPLE]
    if is_number_column(cells) and some.nunique() > 4:
        sample = f"{_short(cells.min())} to {_short(cells.max())}"
    else:
        counts = (some.map(_short) if is_number_column(cells) else some.astype(str)).value_counts()
        sample = ", ".join(text[:40] for text in counts.index[:4]) + (", …" if len(counts) > 4 else "")
    n_missing = int(cells.isna().sum())
    return {
        "kinds": possible_kinds(cells),
        "sample": sample,
        "missing": counted(n_missing, "missing value") if n_missing else "",
        "can_be_outcome": can_be_outcome(cells),
    }


def _short(number: float) -> str:
    """With no separator of thousands, since it may be a year or an ID."""
    return f"{number:.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.4g}"


def _row(dataset: Dataset, profile: ColumnProfile, facts: Json) -> Json:
    is_possible = {
        "clustered": profile.kind != "text" or "category" in facts["kinds"],
        "sensitive": profile.can_be_groups,
        "known groups": profile.can_be_groups,
        "outcome": facts["can_be_outcome"],
    }
    # A column of dates or of yes and no needs no reason for being read as such.
    has_reason = profile.role != "clustered" or (profile.numeric and profile.kind != "year")
    return {
        "name": profile.name,
        "kind": profile.kind,
        "kinds": [kind for kind in KINDS if kind == profile.kind or kind in facts["kinds"]],
        "role": profile.role,
        "roles": [role for role in ROLES if role == profile.role or is_possible.get(role, True)],
        "isSpare": _in_use(dataset).get(profile.role, profile.name) != profile.name,
        "reason": profile.reason if has_reason else "",
        "sample": facts["sample"],
        "missing": facts["missing"] if profile.kind not in ("tick", "tags") else "",
        "order": profile.order,
        "date_order": profile.date_order if profile.kind == "date" else None,
    }


def _scale(dataset: Dataset, rule: Rule) -> Json:
    has_curve = dataset.prepared.scaling == AUTOMATIC and rule.kind == "number" and not rule.holds
    curve = dict(dataset.preparation.curves).get(rule.column, "")
    return {"weight": rule.weight, "curve": curve if has_curve else None}


def _in_use(dataset: Dataset) -> dict[str, Any]:
    """The column that each of `_NAMED_BY_ROLE` has in use, or None."""
    prepared = dataset.prepared
    return {
        "known groups": prepared.truth_column,
        "ID": None if prepared.row_names is None else prepared.row_names.name,
        "outcome": dataset.preparation.outcome,
    }


def edit_columns(lab: Lab, event: Event) -> None:
    edit, dataset = msgspec.convert(event.details, _Edit), lab.dataset
    # The table may have changed since the click.
    if names := [name for name in edit.columns if name in dataset.prepared.profiles]:
        change = _role_change(dataset, names, edit.role, edit.alone) if edit.role else {}
        change |= _reading_change(dataset, names, edit)
        change["scaling"] = dataset.preparation.scaling_to_keep(dataset.prepared)
        lab.use(dataset.source, dataset.preparation.changed(change))


def _role_change(dataset: Dataset, names: list[str], role: str, alone: bool) -> Json:
    others = dict.fromkeys(dataset.prepared.chosen, "describing") if alone else {}
    change: Json = {"roles": others | dict.fromkeys(names, role)}
    change["ignoring"] = tuple(name for name in dataset.preparation.ignoring if name not in names)
    for its_role, name in _in_use(dataset).items():
        if its_role == role:
            change[_NAMED_BY_ROLE[role]] = names[0]
        elif name in names:
            change[_NAMED_BY_ROLE[its_role]] = None
    return change


def _reading_change(dataset: Dataset, names: list[str], edit: _Edit) -> Json:
    change: Json = {}
    for field, value in (("kinds", edit.kind), ("curves", edit.curve), ("date_orders", edit.date_order)):
        if value is not None:
            change[field] = dict.fromkeys(names, value or None)
    if edit.weight is not None:
        change["weights"] = dict.fromkeys(names, edit.weight if edit.weight >= 0 else None)
    if edit.order:
        others = (order for order in dataset.preparation.orders if order[0] != names[0])
        change["orders"] = (*others, (names[0], *edit.order))
        # An order alone would bring the column into the clustering.
        change["roles"] = {names[0]: dataset.prepared.profiles[names[0]].role}
    return change
