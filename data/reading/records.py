"""JSON: a list of records, JSON Lines, a list of rows, or an object of columns."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from algorithms import UserError

from ..limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, check_shape
from ..table import ReadOptions, Table
from ..wording import Notes
from .grid import batches, gather, make_table
from .layout import HEAD_ROWS, Row, find_layout

_NOT_A_TABLE = 'This JSON is not a table. It needs a list of records, such as [{"x": 1, "y": 2}, …].'
_START = re.compile(rb'\s*(\{\s*["}]|\[\s*[\[\]{"]|\[\s*-?[0-9][0-9.eE+-]*\s*,)')
_NOT_PUNCTUATION = bytes(set(range(256)) - set(b'"[]{},'))
_TOP = re.compile(rb"(?:\s*+(?:```|//).*\n){1,50}")
_GAP = re.compile(r"[\s,]*")


def looks_like_json(text: bytes, name: str) -> bool:
    text = _unwrapped(text)
    named_json = name.lower().endswith((".json", ".jsonl", ".ndjson"))
    return bool(_START.match(text)) or (named_json and text.lstrip()[:1] in (b"[", b"{"))


def _unwrapped(text: bytes) -> bytes:
    """Without a code fence or comments at the top, whose lines stay so that errors name the right one."""
    top = _TOP.match(text)
    return b"\n" * top[0].count(b"\n") + text[top.end() :].rstrip().removesuffix(b"```") if top else text


def read_json(text: bytes, name: str, options: ReadOptions, notes: Notes) -> Table:
    text = _unwrapped(text)
    _check_counts(text)
    used = ReadOptions(encoding=options.encoding, decimal=options.decimal)
    try:
        headers, records = _find_records(_parse(text.decode()))
        if all(isinstance(record, dict) for record in records):
            headers, rows = _from_objects(records)
        elif any(isinstance(record, dict) for record in records if record is not None):
            headers, rows = _from_objects([_as_object(record) for record in records])
        else:
            rows = map(_as_row, records)
            if headers is None:
                head = list(map(_as_row, records[:HEAD_ROWS]))
                layout = find_layout(head, ReadOptions(header=options.header, skip_rows=0), notes)
                headers, rows = layout.headers, map(_as_row, records[layout.first_data :])
                used = replace(used, header=headers is not None)
        grid = replace(gather(batches(rows), tidy=False), exact=range(MAX_COLUMNS))
        notes.add("Read as JSON.")
        return make_table(grid, headers, name, "json", used, notes)
    except RecursionError:
        raise UserError(f"{_NOT_A_TABLE} This one is nested too deeply.") from None
    except UnicodeEncodeError:
        raise UserError("This JSON holds half of a Unicode character. Export it again.") from None


def _check_counts(text: bytes) -> None:
    """Parsed JSON takes up to thirty times the file's size, so refuse on the punctuation first."""
    unescaped = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(unescaped.translate(None, _NOT_PUNCTUATION), np.uint8)
    quotes = marks == ord('"')
    marks = marks[~(np.logical_xor.accumulate(quotes) | quotes)]
    commas, opens = marks == ord(","), (marks == ord("[")) | (marks == ord("{"))
    # Each row may hold a list or record or two of its own.
    check_shape(rows=int(opens.sum()) // 3, cells=int(commas.sum()) - MAX_COLUMNS)
    if len(marks) > 2 * MAX_CELLS:
        raise UserError(_NOT_A_TABLE)
    depths = np.cumsum(2 * opens.view(np.int8) - ~commas, dtype=np.int32)
    for depth in (1, 2, 3):
        if len(starts := np.flatnonzero(opens & (depths == depth))):
            lengths = np.add.reduceat(commas & (depths == depth), starts, dtype=np.int32)
            if (longest := int(lengths.max())) > MAX_ROWS:
                is_list = marks[starts[lengths.argmax()]] == ord("[")
                check_shape(rows=longest, columns=0 if is_list else longest)


def _parse(text: str) -> Any:
    # Decimals stay as typed, and repeats of one share a string.
    decoder = json.JSONDecoder(parse_float=lru_cache(2**16)(str), parse_constant=str, strict=False)
    values, position = [], len(text) - len(text.lstrip())
    while position < len(text):
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise UserError(
                f"This is not valid JSON at line {error.lineno:,}, column {error.colno:,}: {error.msg}."
            ) from None
        except ValueError:
            raise UserError("This JSON holds a number with thousands of digits.") from None
        values.append(value)
        check_shape(rows=len(values))
        position = gap.end() if (gap := _GAP.match(text, position)) else position
    return values[0] if len(values) == 1 else values


def _find_records(value: Any) -> tuple[Row | None, list[Any]]:
    """The column names, where they stand apart, and a value for each row."""
    if isinstance(value, list) and value:
        check_shape(rows=len(value) - isinstance(value[0], list))
        return None, value
    if not isinstance(value, dict) or not value:
        raise UserError(_NOT_A_TABLE)
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return list(map(_as_cell, value["columns"])), _find_records(value["data"])[1]
    parts = list(value.values())
    if wrapped := [part for part in parts if _holds_rows(part)]:
        return _find_records(max(wrapped, key=lambda part: len(part) if isinstance(part, list) else 0))
    if all(isinstance(part, list) for part in parts):
        if len(set(map(len, parts))) > 1:
            raise UserError("The lists in this JSON differ in length, so they are not columns of one table.")
        check_shape(len(parts[0]), len(parts))
        return list(value), list(zip(*parts, strict=True))
    if all(isinstance(part, dict) for part in parts):
        if not all(map(str.isdigit, parts[0])):
            check_shape(rows=len(parts))
            return None, [{"key": key, **part} for key, part in value.items()]
        # pandas' default: each column maps row numbers to values.
        keys = dict.fromkeys(key for part in parts for key in part)
        check_shape(len(keys), len(parts))
        return list(value), [[part.get(key) for part in parts] for key in keys]
    if any(isinstance(part, dict | list) for part in parts):
        raise UserError(_NOT_A_TABLE)
    return None, [value]


def _holds_rows(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_rows, value.values()))
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def _as_object(record: Any) -> dict[str, Any]:
    if record is not None and not isinstance(record, dict):
        raise UserError(_NOT_A_TABLE)
    return record or {}


def _from_objects(records: list[dict[str, Any]]) -> tuple[Row, Iterator[Row]]:
    keys: dict[str, None] = {}
    for position, record in enumerate(records):
        if dict in map(type, record.values()):
            record = records[position] = dict(_flattened(record))
        if not record.keys() <= keys.keys():
            check_shape(columns=len(record))
            keys.update(dict.fromkeys(record))
            check_shape(len(records), len(keys))
    if not keys:
        raise UserError(_NOT_A_TABLE)
    return list(keys), (list(map(_as_cell, map(record.get, keys))) for record in records)


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key[:200]}.")
        else:
            yield prefix + key, value


def _as_row(record: Any) -> Row:
    if not isinstance(record, list | tuple):
        return [_as_cell(record)]
    if len(record) > MAX_COLUMNS:
        check_shape(columns=len(record))
    return list(map(_as_cell, record)) or [""]


def _as_cell(value: Any) -> str:
    if type(value) is str:
        return value
    if type(value) is int:
        return str(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_as_cell, value))}]"
    return "" if value is None else json.dumps(value, ensure_ascii=False)
