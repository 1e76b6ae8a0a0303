"""Columns for the browser, exactly and in few bytes. ui/web/explorer/parts.js unpacks them."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from data.conditions import as_numbers

_BETWEEN_TAGS = "\x1f"
_MOST_DECIMALS = 7
_TRIED_ROWS = 1000
ColumnType = Literal["number", "date", "levels", "tags", "text"]


class Heading(msgspec.Struct, frozen=True, omit_defaults=True, rename="camel"):
    """What the browser knows of a column, as `ColumnSpec` in ui/web/explorer/types.d.ts."""

    name: str
    title: str
    type: ColumnType
    role: str = ""
    is_made: bool = False
    """Whether it is ours, and not the table's."""
    is_year: bool = False
    is_hour: bool = False
    is_log: bool = False
    is_ordered: bool = False
    unit: str = ""
    """Columns that share one are drawn to the same scale."""


def pack(
    slot: str,
    key: str,
    columns: Iterable[tuple[Heading, pd.Series]],
    others: Mapping[str, Any] | None = None,
) -> bytes:
    """A compressed Arrow table of one row, each cell of which is a whole array."""
    arrays: dict[str, Any] = dict(others or {})
    headings = []
    for at, (heading, values) in enumerate(columns):
        coding: dict[str, int] = {}
        if heading.type in ("number", "date"):
            arrays[f"values {at}"], coding = _numbers(as_numbers(values))
        else:
            arrays[f"values {at}"], arrays[f"cells {at}"] = _words(values, heading.type == "tags")
        headings.append(msgspec.to_builtins(heading) | coding)
    about = msgspec.json.encode({"slot": slot, "key": key, "columns": headings}).decode()
    cells = {name: pa.ListArray.from_arrays([0, len(array)], array) for name, array in arrays.items()}
    table, out = pa.table({"about": [about], **cells}), pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with pa.ipc.new_stream(out, table.schema, options=options) as writer:
        writer.write_table(table)
    return bytes(out.getvalue())


def _numbers(numbers: NDArray[np.float64]) -> tuple[NDArray[Any], dict[str, int]]:
    """Numbers of a few decimals go as small whole numbers, which give them back to the last bit."""
    known = numbers[~np.isnan(numbers)]
    largest = float(np.abs(known).max(initial=0))
    for divisor in (10**decimals for decimals in range(_MOST_DECIMALS + 1)):
        kinds = [kind for kind in (np.int8, np.int16, np.int32) if largest * divisor < np.iinfo(kind).max - 1]
        if kinds and all(
            np.array_equal(np.round(some * divisor) / divisor, some) for some in (known[:_TRIED_ROWS], known)
        ):
            missing = int(np.iinfo(kinds[0]).max)
            codes = np.nan_to_num(np.round(numbers * divisor), nan=missing).astype(kinds[0])
            return codes, {"divisor": divisor, "missing": missing}
    return numbers, {}


def _words(values: pd.Series, are_tags: bool) -> tuple[NDArray[Any], Any]:
    """Each row's place among the different cells, with one past the last for a missing value."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes, cells = values.cat.codes.to_numpy(np.int64), values.cat.categories
    else:
        codes, cells = pd.factorize(values)
    words = [_BETWEEN_TAGS.join(cell) if are_tags else str(cell) for cell in cells.tolist()]
    places = np.where(codes < 0, len(words), codes).astype(np.min_scalar_type(len(words)))
    return places, pa.array(words, pa.string())
