"""Formats whose columns have types: Parquet and NumPy's npy."""

import io
import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from algorithms import UserError

from ..limits import MAX_BYTES, MAX_CELLS, check_bytes, check_shape
from ..table import Table, as_text, text_series, unique_names
from .assembly import NO_ROWS, make_table
from .grid import Reading


def read_npy(content: bytes, reading: Reading) -> Table:
    try:
        array = np.load(io.BytesIO(content), allow_pickle=False)
    except Exception:  # NumPy's parser of the header raises many kinds.
        raise UserError("This npy file is damaged or holds pickled objects. Save plain numbers.") from None
    if array.ndim not in ((1,) if array.dtype.names else (1, 2)) or not array.size:
        raise UserError(f"This array has the shape {array.shape}. It needs a row for each point.")
    check_shape(len(array), len(array.dtype.names or ()) or array.size // len(array))
    fields = array.dtype.names
    columns = [array[name] for name in fields] if fields else list(array.reshape(len(array), -1).T)
    try:
        arrays = [pa.array(each.astype(each.dtype.newbyteorder("="))) for each in columns]
    except pa.ArrowException:
        raise UserError(f"This array holds values of the type {array.dtype}. Save plain numbers.") from None
    reading.add("Read as a NumPy array.")
    reading.use(header=bool(fields))
    return _table(pa.table(arrays, names=list(fields or unique_names([""] * len(arrays)))), reading, "npy")


def read_parquet(content: bytes, reading: Reading) -> Table:
    try:
        source = _read_within_limits(content)
        # pandas stores a period, such as a month, as a count since 1970.
        described = pq.read_schema(pa.BufferReader(content)).pandas_metadata or {}
        kinds = {column["field_name"]: column["numpy_type"] for column in described.get("columns", ())}
        for at, name in enumerate(source.column_names):
            if reading.rules.arff_and_periods and (
                period := re.fullmatch(r"period\[(.+)\]", str(kinds.get(name)))
            ):
                counts = source[at].cast(pa.int64()).fill_null(pd.NaT.value).to_numpy()
                periods = pd.PeriodIndex.from_ordinals(counts, freq=period[1])
                source = source.set_column(at, name, pa.array(periods.start_time))
        reading.add("Read as Parquet.")
        return _table(source, reading, "parquet")
    except UserError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError, KeyError):
        raise UserError("This Parquet file is damaged or cut short. Export it again.") from None


def _table(source: pa.Table, reading: Reading, kind: str) -> Table:
    """Numbers and dates keep their types; numbers that were stored as text are read as in any file."""
    typed = {at: values for at, column in enumerate(source.columns) if (values := _typed(column)) is not None}
    columns = [column if at in typed else as_text(column) for at, column in enumerate(source.columns)]
    return make_table(pa.table(columns, names=source.column_names), reading, kind, typed)


def _read_within_limits(content: bytes) -> pa.Table:
    metadata = pq.read_metadata(pa.BufferReader(content))
    check_shape(metadata.num_rows, metadata.num_columns)
    if not metadata.num_rows or not metadata.num_columns:
        raise UserError(NO_ROWS)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [(at, group.column(at)) for group in groups for at in range(metadata.num_columns)]
    check_shape(cells=sum(chunk.num_values for _, chunk in chunks))
    packed = sum(chunk.total_uncompressed_size for _, chunk in chunks)
    fixed = sum(chunk.num_values * max(metadata.schema.column(at).length, 0) for at, chunk in chunks)
    check_bytes(max(packed, fixed), "Once unpacked, this file", 4 * MAX_BYTES)

    # Repeated text is measured while still a dictionary. Delta-encoded text cannot be: it comes in sips.
    texts = {chunk.path_in_schema for _, chunk in chunks if chunk.physical_type == "BYTE_ARRAY"}
    deltas = {chunk.path_in_schema for _, chunk in chunks if any("DELTA" in way for way in chunk.encodings)}
    file = pq.ParquetFile(pa.BufferReader(content), metadata=metadata, read_dictionary=sorted(texts - deltas))
    parts, size = [], 0
    for batch in file.iter_batches(128 if texts & deltas else MAX_CELLS, use_threads=False):
        size += sum(map(_text_size, batch.columns))
        check_bytes(size, "Once unpacked, the text in this file")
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
