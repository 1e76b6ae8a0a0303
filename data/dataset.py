"""The one dataset that feeds every page: a source, the choices that prepare it, and the result."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from . import By, Prepared, Table, one_row_each, prepare, prepare_for_outcome, without_names
from .columns import profile_columns
from .examples import EXAMPLES, TRUTH
from .keys import digest
from .migrations.columns import earlier_choices
from .preparing.leaving_out import Only
from .sources import Drawing, ExampleSource, Source
from .summarising import Plan, Summarised
from .view import View, make_view

AUTOMATIC = "auto"
_BY_COLUMN = ("weights", "curves", "kinds", "roles", "date_orders")


@dataclass(frozen=True)
class Preparation:
    """The user's choices; each default leaves the choice to `prepare`."""

    columns: tuple[str, ...] | None = None
    scaling: str | None = None
    missing: str = "skip"
    truth: str | None = AUTOMATIC
    view: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    orders: tuple[tuple[str, ...], ...] = ()
    """Each is a column's name and then its words, from least to most."""
    row_names: str | None = AUTOMATIC
    by: By | None = None
    leave_out: tuple[str, ...] = ()
    """Rows, by name."""
    weights: tuple[tuple[str, float], ...] = ()
    curves: tuple[tuple[str, str], ...] = ()
    outcome: str | None = None
    guided: bool = True
    ignoring: tuple[str, ...] = ()
    """These three are as in `prepare_for_outcome`."""
    kinds: tuple[tuple[str, str], ...] = ()
    roles: tuple[tuple[str, str], ...] = ()
    date_orders: tuple[tuple[str, str], ...] = ()
    """These three, `weights` and `curves` pair a column with what overrules the automatic choice for it."""
    only: Only | None = None
    plan: Plan | None = None
    """What was measured of each ID when the work was stored. It holds for as long as `by` is its own."""
    earlier_columns: bool = False
    """Set by the migration of a state that was stored before columns had kinds and roles."""

    def changed(self, change: Mapping[str, Any]) -> "Preparation":
        """With a `Remedy.preparing`. An entry of None for a column is left to `prepare` again."""
        fields = dict(change)
        if change.get("columns") is not None:
            fields["columns"] = tuple(change["columns"])
        elif self.columns is not None and "columns" not in change:
            fields["columns"] = _clustered_after(self.columns, change.get("roles", {}))
        for name in change.keys() & _BY_COLUMN:
            merged = dict(getattr(self, name)) | dict(change[name])
            fields[name] = tuple(sorted(pair for pair in merged.items() if pair[1] is not None))
        if kinds := change.get("kinds"):
            fields["categories"] = tuple(name for name in self.categories if name not in kinds)
            fields.setdefault("orders", tuple(order for order in self.orders if order[0] not in kinds))
        if "by" in change:
            fields["only"] = None
        return replace(self, **fields)

    def scaling_to_keep(self, prepared: Prepared) -> str | None:
        """For a change of columns. Left to itself, it would fall back to raw units once two remain."""
        return self.scaling if prepared.scaling == "none" else prepared.scaling


FOR_UPLOADS = Preparation(scaling=AUTOMATIC, missing=AUTOMATIC)
"""How a new upload opens. Links leave the defaults of `Preparation` unsaid, so those cannot change."""


@dataclass(frozen=True, eq=False)
class Dataset:
    source: Source
    preparation: Preparation
    as_read: Table
    """The source's own table."""
    table: Table
    """What is prepared: it may have a row for each ID, or leave rows out."""
    prepared: Prepared
    view: View
    key: str
    """Of the prepared numbers alone: whatever is computed from them can be shared under it."""

    @cached_property
    def decided(self) -> Preparation:
        """The choices with every column's kind and role spelt out, so that no later rule can change them."""
        preparation, prepared = self.preparation, self.prepared
        profiles = prepared.profiles.values()
        if preparation.outcome:  # It picked the columns, and weighed them.
            weights = {rule.column: rule.given_weight for rule in prepared.recipe.rules}
            preparation = preparation.changed({"columns": prepared.chosen, "weights": weights})
        plan = self.table.plan if isinstance(self.table, Summarised) else None
        return replace(
            preparation,
            kinds=tuple((each.name, each.kind) for each in profiles),
            roles=tuple((each.name, each.role) for each in profiles),
            orders=tuple((each.name, *each.order) for each in profiles if each.order),
            date_orders=tuple((each.name, each.date_order) for each in profiles if each.date_order),
            truth=prepared.truth_column,
            row_names=None if prepared.row_names is None else str(prepared.row_names.name),
            by=plan.by if plan else None,
            plan=plan,
        )


def shaped(table: Table, preparation: Preparation) -> Table:
    """The rows that are prepared."""
    if preparation.plan and preparation.plan.by == preparation.by:
        table = preparation.plan.apply(table)
    elif preparation.by:
        table = one_row_each(table, preparation.by)
    table = without_names(table, preparation.leave_out, preparation.row_names)
    return preparation.only.applied(table) if preparation.only else table


def migrated(preparation: Preparation, table: Table) -> Preparation:
    """An earlier state's columns can be spelt out only once its table is at hand. Later changes stay."""
    if not preparation.earlier_columns:
        return preparation
    if preparation.by:
        preparation = _about_present_columns(preparation, table)
    earlier = earlier_choices(table, preparation, lambda name: profile_columns(table)[name].kind == "ordered")
    changes = {"kinds": dict(preparation.kinds), "roles": dict(preparation.roles)}
    return replace(preparation, earlier_columns=False, **earlier).changed(changes)


def _about_present_columns(preparation: Preparation, table: Table) -> Preparation:
    """An earlier summary of a log had columns that today's lacks, such as the share of cancelled orders."""
    present = set(table.frame)
    return replace(
        preparation,
        columns=tuple(name for name in preparation.columns or () if name in present) or None,
        categories=tuple(name for name in preparation.categories if name in present),
        ignoring=tuple(name for name in preparation.ignoring if name in present),
        weights=tuple(pair for pair in preparation.weights if pair[0] in present),
        curves=tuple(pair for pair in preparation.curves if pair[0] in present),
    )


def _or_else(preparation: Preparation, usual: Iterable[str]) -> tuple[str, ...]:
    """The chosen columns, or else the usual ones as the roles change them."""
    return preparation.columns or _clustered_after(usual, dict(preparation.roles))


def _clustered_after(columns: Iterable[str], roles: Mapping[str, str]) -> tuple[str, ...]:
    roles = {**dict.fromkeys(columns, "clustered"), **roles}
    return tuple(name for name, role in roles.items() if role == "clustered")


def prepare_arguments(source: Source, table: Table, preparation: Preparation) -> dict[str, Any]:
    """The arguments of `prepare`. Examples and drawings know their columns, so nothing is guessed."""
    if isinstance(source, Drawing):
        preparation = replace(preparation, columns=_or_else(preparation, source.names), truth=None)
    elif isinstance(source, ExampleSource):
        known_truth = TRUTH if TRUTH in table.frame else None
        preparation = replace(
            preparation,
            columns=_or_else(preparation, [name for name in table.frame if name != TRUTH]),
            scaling=preparation.scaling or EXAMPLES[source.name].scaling,
            truth=known_truth if preparation.truth == AUTOMATIC else preparation.truth,
        )
    arguments: dict[str, Any] = {
        "columns": None if preparation.columns is None else list(preparation.columns),
        "scaling": preparation.scaling,
        "missing": preparation.missing,
        "truth": preparation.truth,
    }
    if preparation.categories:
        arguments["categories"] = list(preparation.categories)
    if preparation.orders:
        arguments["orders"] = {order[0]: list(order[1:]) for order in preparation.orders if order}
    if preparation.row_names != AUTOMATIC:
        arguments["row_names"] = preparation.row_names
    if preparation.outcome:
        arguments |= {"outcome": preparation.outcome, "guided": preparation.guided}
        arguments |= {"ignoring": list(preparation.ignoring)} if preparation.ignoring else {}
    return arguments | {name: dict(pairs) for name in _BY_COLUMN if (pairs := getattr(preparation, name))}


def open_dataset(source: Source, preparation: Preparation, table: Table | None = None) -> Dataset:
    """Read and prepare a source; pass its `table` if that is at hand. Raises ValueError with the cause."""
    as_read = table or source.table()
    table = shaped(as_read, preparation)
    preparation = migrated(preparation, table)
    preparing: Callable[..., Prepared] = prepare_for_outcome if preparation.outcome else prepare
    prepared = preparing(table, **prepare_arguments(source, table, preparation))
    view = make_view(digest(source.key, preparation), prepared, preparation.view)
    return Dataset(source, preparation, as_read, table, prepared, view, digest(prepared.X, prepared.X.shape))
