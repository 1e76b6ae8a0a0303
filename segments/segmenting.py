"""The way in from Python: segment a table, or load segments that were saved."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from os import PathLike
from typing import Any

from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from algorithms import UserError, renumber
from data import (
    By,
    Prepared,
    Table,
    one_row_each,
    prepare,
    prepare_for_outcome,
    table_from_frame,
    without_names,
)
from data.files import read_file
from data.reading.dates import DateOrder
from data.reading.frames import log_from_frame, with_numbers_read

from .examples import example_positions
from .found_segments import FoundSegments
from .partition import Partition
from .searching import find_partition
from .segments import Rows, Segments, read_rows


def segment(
    frame_or_path: Rows,
    columns: Sequence[Any] | None = None,
    k: int | tuple[int, int] | None = None,
    scaling: str | None = "auto",
    random_state: int | None = 0,
    *,
    min_share: float = 0.0,
    kinds: Mapping[Any, str] | None = None,
    roles: Mapping[Any, str] | None = None,
    missing: str = "auto",
    categories: Sequence[Any] = (),
    orders: Mapping[Any, Sequence[str]] | None = None,
    weights: Mapping[Any, float] | None = None,
    curves: Mapping[Any, str] | None = None,
    date_orders: Mapping[Any, DateOrder] | None = None,
    clusterer: Any = None,
    by: str | By | None = None,
    leave_out: Sequence[str] = (),
    outcome: Any = None,
    guided: bool = True,
    ignoring: Sequence[Any] = (),
    examples: Mapping[str, Iterable[Any]] | None = None,
) -> FoundSegments:
    """Find named segments in a table.

    Parameters
    ----------
    frame_or_path
        A pandas frame, or the path of any file that the app reads.
    columns
        Exactly those to cluster. By default all but IDs, free text and sensitive columns such as sex.
    k, min_share
        The number of segments, or the least and the most, and the least share of the rows in any. Within
        those, `suggest_partition` chooses both k and the method.
    kinds, roles
        For some columns what they hold and what they are for, such as `kinds={"zone": "category"}` and
        `roles={"sex": "clustered"}`. `data.columns.KINDS` and `ROLES` list the choices.
    scaling, missing, categories, orders, weights, curves, date_orders
        As in `data.prepare`. What "auto" decides is in the result's `warnings`, and the others overrule it.
    clusterer
        A scikit-learn clusterer to use instead; it is cloned.
    by
        For a log or a table by year, the column whose IDs repeat: each ID is then one row, as `one_row_each`
        makes it. A `By` can also name the date, the amount and the day that recency counts from.
    leave_out
        Rows to leave out, by name, such as "World".
    outcome, guided, ignoring
        A yes or no, or a number, that the segments should explain, as in `data.prepare_for_outcome`. It is
        never clustered, and the result's `outcomes` has it for each segment.
    examples
        For each name a few rows, by their labels in the frame's index or by their names. The segments are
        those that agree with them, and take those names. Rows like none may form further segments.

    Returns
    -------
    FoundSegments

    Examples
    --------
    >>> found = clusterlab.segment("customers.csv", k=(3, 7))
    >>> found.profiles
    >>> clusterlab.segment(frame, examples={"Loyal": [3, 17, 40], "Lapsed": [8, 21, 33]}).labels
    """
    source = read_rows(frame_or_path)
    wrap = table_from_frame if by is None else log_from_frame
    table = source if isinstance(source, Table) else wrap(source, "Your table")
    index = None if isinstance(source, Table) else source.index
    # A frame's own column labels may be numbers, or have spaces that the table's names lack.
    tidy = {} if isinstance(source, Table) else dict(zip(source.columns, table.frame.columns, strict=False))

    def names(labels: Any) -> list[str]:
        return [tidy.get(label, label) for label in ([labels] if isinstance(labels, str) else labels)]

    def by_name(given: Any) -> Any:
        return dict(zip(names(given), given.values(), strict=True)) if isinstance(given, Mapping) else given

    worded = _having(by_name(kinds), "category", "ordered", "text")
    if outcome is None:
        outcome = next(iter(_having(roles, "outcome")), None)
    if not isinstance(source, Table) and "auto" in (scaling, missing):
        table = with_numbers_read(table, besides=[*names(categories), *names(orders or ()), *worded])
    if by is not None:
        table = one_row_each(table, by if isinstance(by, By) else tidy.get(by, by))
    table = without_names(table, leave_out)
    preparing: Callable[..., Prepared] = prepare
    if outcome is not None:
        column = tidy.get(outcome, outcome) if isinstance(outcome, Hashable) else outcome
        preparing = partial(prepare_for_outcome, outcome=column, guided=guided, ignoring=names(ignoring))
    prepared = preparing(
        table,
        columns=None if columns is None else names(columns),
        scaling=scaling,
        missing=missing,
        categories=names(categories),
        orders=by_name(orders),
        weights=by_name(weights),
        curves=by_name(curves),
        kinds=by_name(kinds),
        roles=by_name(roles),
        date_orders=by_name(date_orders),
    )
    if index is not None and by is None:
        prepared = prepared.named_by(index)
    if (clusterer is not None or examples is not None) and (k is not None or min_share):
        raise UserError("With clusterer or examples, leave k and min_share unset.")
    if clusterer is not None:
        partition = _by_clusterer(prepared, clusterer, examples)
    else:
        positions = None if examples is None else example_positions(examples, table, prepared, index)
        partition = find_partition(prepared, k, min_share, random_state, positions)
    return FoundSegments(table, prepared, partition, index)


def _having(choices: object, *wanted: str) -> list[Any]:
    """The columns that were given one of these kinds or roles. `prepare` refuses what is no mapping."""
    return [name for name, each in choices.items() if each in wanted] if isinstance(choices, Mapping) else []


def _by_clusterer(prepared: Prepared, clusterer: Any, examples: object) -> Partition:
    if examples is not None:
        raise UserError("Give clusterer or examples, but not both.")
    if not hasattr(clusterer, "fit_predict") or isinstance(clusterer, type):
        raise UserError("clusterer must be an estimator with fit_predict, such as KMeans(4).")
    method, clusterer, told = " ".join(repr(clusterer).split()), clone(clusterer), {}
    # Latent classes can be told which columns are words, and which values were filled in.
    if getattr(clusterer, "variables", ()) is None:
        clusterer.set_params(variables=prepared.variables)
    if hasattr(clusterer, "fit") and has_fit_parameter(clusterer, "known"):
        told["known"] = prepared.known
    return Partition(renumber(clone(clusterer).fit_predict(prepared.X, **told)), method, clusterer)


def load(path: str | PathLike[str]) -> Segments:
    """Open saved segments. The file is data: nothing in it is run.

    Parameters
    ----------
    path
        Of a file from `Segments.save` or from the app.

    Returns
    -------
    Segments

    Examples
    --------
    >>> clusterlab.load("customers.segments.json").assign("june.csv")
    """
    return Segments.from_bytes(read_file(path))
