"""From a state's source to its dataset, through the cache."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from algorithms import UserError, count_distinct
from data import Table
from data.columns import ColumnProfile, profile_columns
from data.columns.possible import possible_kinds
from data.columns.words import word_key, words_of
from data.dataset import AUTOMATIC, FOR_UPLOADS, Dataset, Preparation, open_dataset, shaped
from data.keys import digest
from data.preparing.outcome import can_be_outcome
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


def profiles_of(source: Source, table: Table) -> dict[str, ColumnProfile]:
    """As the rules give them. `table` is the source's own, or made from it."""
    return compute(
        digest("profiles", source.key, list(table.frame), len(table.frame), table.is_data),
        "Looking at the columns",
        lambda progress: profile_columns(table),
        lane=_lane(source),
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
    every_row: dict[str, Any] = {"only": None, "leave_out": ()}
    for lacking in ({}, {"only": None}, every_row, {**every_row, "by": None}):
        with suppress(UserError):
            table, preparation = shaped(table, kept := replace(preparation, **lacking)), kept
            break
    frame, profiles = table.frame, profiles_of(source, table)

    def can_be(name: str, kind: str) -> bool:
        return name in profiles and (kind == profiles[name].kind or kind in possible_kinds(frame[name]))

    def can_be_clustered(name: str) -> bool:
        return name in profiles and (profiles[name].kind != "text" or can_be(name, "category"))

    def has_every_word(name: str, *order: str) -> bool:
        return name in profiles and set(map(word_key, words_of(frame[name])[1])) <= set(map(word_key, order))

    kinds = tuple(pair for pair in preparation.kinds if can_be(*pair))
    return replace(
        preparation,
        columns=tuple(filter(can_be_clustered, preparation.columns or ())) or None,
        kinds=kinds,
        roles=tuple(
            (name, role)
            for name, role in preparation.roles
            if name in profiles and (role != "clustered" or name in dict(kinds) or can_be_clustered(name))
        ),
        truth=preparation.truth if preparation.truth in (None, *profiles) else AUTOMATIC,
        categories=tuple(name for name in preparation.categories if can_be(name, "category")),
        orders=tuple(order for order in preparation.orders if order and has_every_word(*order)),
        date_orders=tuple(pair for pair in preparation.date_orders if pair[0] in profiles),
        weights=tuple(pair for pair in preparation.weights if pair[0] in profiles),
        curves=tuple(pair for pair in preparation.curves if pair[0] in profiles),
        outcome=preparation.outcome
        if preparation.outcome in profiles and can_be_outcome(frame[preparation.outcome])
        else None,
        ignoring=tuple(name for name in preparation.ignoring if name in profiles),
        row_names=preparation.row_names if preparation.row_names in (None, *profiles) else AUTOMATIC,
    )
