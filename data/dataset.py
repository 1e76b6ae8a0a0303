"""The one dataset that feeds every page: a source, the choices that prepare it, and the result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from . import By, Prepared, Table, one_row_each, prepare, prepare_for_outcome, without_names
from .examples import EXAMPLES, TRUTH
from .keys import digest
from .sources import Drawing, ExampleSource, Source
from .view import View, make_view

AUTOMATIC = "auto"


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
    """These two are pairs of a column and what overrules the automatic choice for it."""
    outcome: str | None = None
    guided: bool = True
    ignoring: tuple[str, ...] = ()
    """These three are as in `prepare_for_outcome`."""

    def changed(self, change: Mapping[str, Any]) -> "Preparation":
        """With a `Decision.change`. A weight or a curve of None is left to `prepare` again."""
        fields = dict(change)
        if "columns" in change:
            fields["columns"] = tuple(change["columns"])
        for name in change.keys() & {"weights", "curves"}:
            merged = dict(getattr(self, name)) | dict(change[name])
            fields[name] = tuple(sorted(pair for pair in merged.items() if pair[1] is not None))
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
    table: Table
    prepared: Prepared
    view: View
    key: str
    """Of the prepared numbers alone: whatever is computed from them can be shared under it."""
    before_shaping: Table | None = None

    @property
    def as_read(self) -> Table:
        """The source's own table. `table` may have a row for each ID, or leave rows out."""
        return self.before_shaping or self.table


def shaped(table: Table, preparation: Preparation) -> Table:
    """The rows that are prepared."""
    table = one_row_each(table, preparation.by) if preparation.by else table
    return without_names(table, preparation.leave_out, preparation.row_names)


def prepare_arguments(source: Source, table: Table, preparation: Preparation) -> dict[str, Any]:
    """The arguments of `prepare`. Examples and drawings know their columns, so nothing is guessed."""
    if isinstance(source, Drawing):
        preparation = replace(preparation, columns=preparation.columns or source.names, truth=None)
    elif isinstance(source, ExampleSource):
        known_truth = TRUTH if TRUTH in table.frame else None
        preparation = replace(
            preparation,
            columns=preparation.columns or tuple(name for name in table.frame if name != TRUTH),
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
    return arguments | {
        name: dict(pairs) for name in ("weights", "curves") if (pairs := getattr(preparation, name))
    }


def open_dataset(source: Source, preparation: Preparation, table: Table | None = None) -> Dataset:
    """Read and prepare a source; pass its `table` if that is at hand. Raises ValueError with the cause."""
    as_read = table or source.table()
    table = shaped(as_read, preparation)
    preparing: Callable[..., Prepared] = prepare_for_outcome if preparation.outcome else prepare
    prepared = preparing(table, **prepare_arguments(source, table, preparation))
    view = make_view(digest(source.key, preparation), prepared, preparation.view)
    return Dataset(source, preparation, table, prepared, view, digest(prepared.X, prepared.X.shape), as_read)
