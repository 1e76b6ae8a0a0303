"""From a state's source to its dataset, through the cache."""

from contextlib import suppress
from dataclasses import replace

from algorithms import UserError, count_distinct
from data import ColumnInfo, Table, describe_columns
from data.categories import can_be_category, unplaced
from data.dataset import AUTOMATIC, FOR_UPLOADS, Dataset, Preparation, open_dataset, shaped
from data.durations import duration_unit
from data.keys import digest
from data.outcome import can_be_outcome
from data.reading.footprint import bytes_to_read
from data.sources import Source, Upload
from lab.specs import MAX_K
from ui.jobs.job import Lane
from ui.jobs.work import compute

_SMALL_FILE = 50_000
"""Bytes of a file that is read and prepared without queueing."""


def _lane(source: Source) -> Lane:
    return Lane.LINE if isinstance(source, Upload) and len(source.content) > _SMALL_FILE else Lane.NOW


def table_of(source: Source, at_hand: Dataset | None = None) -> Table:
    if at_hand and at_hand.source.key == source.key:
        return at_hand.as_read
    doing, lane, needs = "Reading the data", _lane(source), 0
    if isinstance(source, Upload):
        needs = compute(
            digest("needs", source.key), doing, lambda progress: bytes_to_read(source.content), 0, lane
        )
    return compute(digest("table", source.key), doing, lambda progress: source.table(), needs, lane)


def columns_of(source: Source, table: Table) -> dict[str, ColumnInfo]:
    """`table` is the source's own, or made from it."""
    return compute(
        digest("columns", source.key, list(table.frame), len(table.frame), list(table.left_out_rows)),
        "Looking at the columns",
        lambda progress: describe_columns(table),
    )


def dataset_of(source: Source, preparation: Preparation, table: Table) -> Dataset:
    return compute(
        digest("dataset", source.key, preparation),
        "Preparing the data",
        lambda progress: open_dataset(source, preparation, table),
        needs=24 * table.frame.size,
        lane=_lane(source),
    )


def distinct_rows(dataset: Dataset) -> int:
    """Counted only as far as the largest k."""
    X = dataset.prepared.X
    return compute(
        digest("distinct", dataset.key), "Counting rows", lambda progress: count_distinct(X, MAX_K)
    )


def still_applying(preparation: Preparation, source: Source, table: Table) -> Preparation:
    """The choices made for one table, less those about columns that this one lacks."""
    if preparation in (Preparation(), FOR_UPLOADS):
        return preparation
    for lacking in ({}, {"leave_out": ()}, {"leave_out": (), "by": None}):
        with suppress(UserError):
            table, preparation = shaped(table, kept := replace(preparation, **lacking)), kept
            break
    infos = columns_of(source, table)
    frame = table.frame
    return replace(
        preparation,
        columns=tuple(
            name
            for name in preparation.columns or ()
            if name in infos
            and (infos[name].numeric or can_be_category(frame[name]) or duration_unit(name, frame[name]))
        )
        or None,
        truth=preparation.truth if preparation.truth in (None, *infos) else AUTOMATIC,
        categories=tuple(
            name for name in preparation.categories if name in infos and can_be_category(frame[name])
        ),
        orders=tuple(
            order
            for order in preparation.orders
            if order and order[0] in infos and not unplaced(frame[order[0]], order[1:])
        ),
        weights=tuple(pair for pair in preparation.weights if pair[0] in infos),
        curves=tuple(pair for pair in preparation.curves if pair[0] in infos),
        outcome=preparation.outcome
        if preparation.outcome in infos and can_be_outcome(frame[preparation.outcome])
        else None,
        ignoring=tuple(name for name in preparation.ignoring if name in infos),
        row_names=preparation.row_names if preparation.row_names in (None, *infos) else AUTOMATIC,
    )
