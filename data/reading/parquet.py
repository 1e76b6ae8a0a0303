"""Parquet, whose few kilobytes can unpack to gigabytes: sizes are checked before values are expanded."""

from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from algorithms import UserError

from ..limits import MAX_BYTES, MAX_CELLS, check_bytes, check_shape, check_unpacked_text
from ..table import ReadOptions, Table, as_text, text_series, unique_names
from ..wording import Notes
from .grid import note_renamed
from .numbers import type_columns

_MAX_UNPACKED = 4 * MAX_BYTES
"""Room for the most text and the most numbers that a table may hold."""


def read_parquet(content: bytes, name: str, options: ReadOptions) -> Table:
    try:
        source = _read_within_limits(content)
        notes = Notes()
        notes.add("Read as Parquet.")
        names = unique_names(source.column_names)
        note_renamed(source.column_names, names, notes)
        columns = dict(zip(names, source.columns, strict=True))
        # Numbers and dates keep their types; numbers that were stored as text are read as in any file.
        typed = {name: values for name, column in columns.items() if (values := _typed(column)) is not None}
        texts = {name: as_text(columns[name]) for name in names if name not in typed}
    except (pa.ArrowException, OSError, UnicodeError, OverflowError):
        raise UserError("This Parquet file is damaged or cut short. Export it again.") from None
    from_text, decimal, strays = type_columns(texts, ReadOptions(decimal=options.decimal), notes)
    frame = pd.DataFrame(
        {name: typed[name] if name in typed else from_text[name] for name in names}, copy=False
    )
    table = Table(
        frame, name, "parquet", tuple(notes.all), tuple(notes.warnings), strays=strays, source=source
    )
    return replace(table, options=ReadOptions(decimal=decimal))


def _read_within_limits(content: bytes) -> pa.Table:
    metadata = pq.read_metadata(pa.BufferReader(content))
    check_shape(metadata.num_rows, metadata.num_columns)
    if not metadata.num_rows or not metadata.num_columns:
        raise UserError("The table has no rows of data. It needs at least one row of numbers.")
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [(at, group.column(at)) for group in groups for at in range(metadata.num_columns)]
    check_shape(cells=sum(chunk.num_values for _, chunk in chunks))
    check_bytes(
        sum(chunk.total_uncompressed_size for _, chunk in chunks), "Once unpacked, this file", _MAX_UNPACKED
    )
    fixed = sum(chunk.num_values * max(metadata.schema.column(at).length, 0) for at, chunk in chunks)
    check_bytes(fixed, "Once unpacked, this file", _MAX_UNPACKED)

    # Repeated text is measured while still a dictionary. Delta-encoded text cannot be: it comes in sips.
    texts = {chunk.path_in_schema for _, chunk in chunks if chunk.physical_type == "BYTE_ARRAY"}
    deltas = {chunk.path_in_schema for _, chunk in chunks if any("DELTA" in way for way in chunk.encodings)}
    file = pq.ParquetFile(pa.BufferReader(content), metadata=metadata, read_dictionary=sorted(texts - deltas))
    parts, size = [], 0
    for batch in file.iter_batches(128 if texts & deltas else MAX_CELLS, use_threads=False):
        size += sum(map(_text_size, batch.columns))
        check_unpacked_text(size)
        parts.append(pa.table(list(map(_expanded, batch.columns)), names=batch.schema.names))
    table = pa.concat_tables(parts)
    unnamed_index = "__index_level_0__"
    return table.rename_columns(["index" if name == unnamed_index else name for name in table.column_names])


def _text_size(array: Any) -> int:
    """Bytes of text in an array once every dictionary in it is expanded."""
    kind = array.type
    if isinstance(array, pa.ExtensionArray):
        return _text_size(array.storage)
    if pa.types.is_struct(kind):
        return sum(map(_text_size, array.flatten()))
    if pa.types.is_nested(kind):
        return _text_size(array.values)
    if pa.types.is_dictionary(kind):
        if pa.types.is_primitive(kind.value_type):
            return 0
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    return 0 if pa.types.is_primitive(kind) or pa.types.is_decimal(kind) else array.nbytes - 4 * len(array)


def _expanded(array: Any) -> Any:
    return array.dictionary_decode() if pa.types.is_dictionary(array.type) else array


def _typed(column: Any) -> pd.Series | None:
    kind = column.type
    if pa.types.is_integer(kind):
        return column.to_pandas()
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        values = pc.cast(column, pa.float64(), safe=False)
        return pc.if_else(pc.is_finite(values), values, None).to_pandas()
    if pa.types.is_temporal(kind):
        return text_series(pc.if_else(column.is_valid(), as_text(column), None))
    return None
