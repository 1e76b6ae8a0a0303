"""The way in from Python: segment a table, or load segments that were saved."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from sklearn.base import clone

from algorithms import UserError, guided_clusters, renumber, suggest_partition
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
from data.reading.frames import with_numbers_read

from .guided import guided_partition
from .partition import Partition, suggested
from .with_rows import FoundSegments
from .without_rows import Rows, Segments, read_rows


def segment(
    frame_or_path: Rows,
    columns: Sequence[Any] | None = None,
    k: int | tuple[int, int] | None = None,
    scaling: str | None = "auto",
    random_state: int | None = 0,
    *,
    min_share: float = 0.0,
    missing: str = "auto",
    categories: Sequence[Any] = (),
    orders: Mapping[Any, Sequence[str]] | None = None,
    weights: Mapping[Any, float] | None = None,
    curves: Mapping[Any, str] | None = None,
    clusterer: Any = None,
    by: str | By | None = None,
    leave_out: Sequence[str] = (),
    outcome: Any = None,
    guided: bool = True,
    ignoring: Sequence[Any] = (),
) -> FoundSegments:
    """Find named segments in a table.

    Parameters
    ----------
    frame_or_path
        A pandas frame, or the path of any file that the app reads.
    columns
        By default the number columns that look like measurements. A column of words counts as a category.
    k, min_share
        The number of segments, or the least and the most, and the least share of the rows in any. Within
        those, `suggest_partition` chooses both k and the method.
    scaling, missing, categories, orders, weights, curves
        As in `data.prepare`. What "auto" decides is in the result's `warnings`; the last four overrule it.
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
    """
    source = read_rows(frame_or_path)
    table = source if isinstance(source, Table) else table_from_frame(source, "Your table")
    index = None if isinstance(source, Table) else source.index
    # A frame's own column labels may be numbers, or have spaces that the table's names lack.
    tidy = {} if isinstance(source, Table) else dict(zip(source.columns, table.frame.columns, strict=True))

    def names(labels: Any) -> list[str]:
        return [tidy.get(label, label) for label in ([labels] if isinstance(labels, str) else labels)]

    def by_name(given: Any) -> Any:
        return dict(zip(names(given), given.values(), strict=True)) if isinstance(given, Mapping) else given

    if not isinstance(source, Table) and "auto" in (scaling, missing):
        table = with_numbers_read(table, besides=[*names(categories), *names(orders or ())])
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
    )
    if index is not None and by is None:
        prepared = prepared.named_by(index)
    return FoundSegments(table, prepared, _partition(prepared, k, min_share, random_state, clusterer), index)


def _partition(
    prepared: Prepared, k: int | tuple[int, int] | None, min_share: float, seed: int | None, clusterer: Any
) -> Partition:
    X, outcome = prepared.X, prepared.outcome
    if clusterer is not None:
        if k is not None or min_share or not hasattr(clusterer, "fit_predict") or isinstance(clusterer, type):
            raise UserError(
                "clusterer must be an estimator with fit_predict, such as KMeans(4), and k unset, "
                "as must min_share."
            )
        return Partition(
            renumber(clone(clusterer).fit_predict(X)), " ".join(repr(clusterer).split()), clusterer
        )
    if outcome and outcome.guides:
        return guided_partition(X, outcome.guide, guided_clusters(X, outcome.guide, k, min_share, seed))
    return suggested(suggest_partition(X, k, min_share=min_share, random_state=seed))


def load(path: str | PathLike[str]) -> Segments:
    """Open segments saved by `Segments.save` or by the app. The file is data: nothing in it is run."""
    return Segments.from_bytes(Path(path).read_bytes())
