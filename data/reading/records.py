"""JSON: records, lines, rows or columns."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from algorithms import UserError

from ..limits import MAX_COLUMNS, check_shape
from ..table import Table
from .assembly import table_of_grid
from .grid import Reading, Row, batches, gather
from .layout import HEAD_ROWS, Layout, find_layout

_NOT_A_TABLE = 'This JSON is not a table. It needs a list of records, such as [{"x": 1, "y": 2}, …].'
_START = re.compile(rb'\s*(\{\s*["}]|\[\s*[\[\]{"]|\[\s*-?[0-9][0-9.eE+-]*\s*,)')
_NOT_PUNCTUATION = bytes(set(range(256)) - set(b'"[]{},:'))
_TOP = re.compile(rb"(?:\s*+(?:```|//).*\n){1,50}")
_NEXT_VALUE = re.compile(r"[^\s,]")


def looks_like_json(text: bytes, name: str) -> bool:
    text = _unwrapped(text)
    named_json = name.lower().endswith((".json", ".jsonl", ".ndjson"))
    return bool(_START.match(text)) or (named_json and text.lstrip()[:1] in (b"[", b"{"))


def _unwrapped(text: bytes) -> bytes:
    """Without a code fence or comments at the top, whose lines stay so that errors name the right one."""
    top = _TOP.match(text)
    return b"\n" * top[0].count(b"\n") + text[top.end() :].rstrip().removesuffix(b"```") if top else text


def read_json(text: bytes, reading: Reading) -> Table:
    text = _unwrapped(text)
    # Parsed JSON takes up to thirty times the file's size, so refuse on the punctuation first.
    marks = text.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_PUNCTUATION)
    marks = re.sub(rb'"[^"]*"', b"", marks.replace(b'""', b""))
    lists, objects = marks.count(b"["), marks.count(b"{")
    n_rows = max((lists + objects) // 3, marks.count(b"},{") * (lists == 1))  # A row may hold a list or two.
    check_shape(n_rows, cells=marks.count(b",") - MAX_COLUMNS)
    check_shape(columns=marks.count(b":") * (objects == 1))
    try:
        headers, records = _find_records(_parse(text.decode()))
        rows = map(_as_row, records)
        if any(isinstance(record, dict) for record in records):
            headers, rows = _from_objects(records)
        layout = Layout(headers)
        if headers is None:
            head = list(enumerate(map(_as_row, records[:HEAD_ROWS]), 1))
            layout = find_layout(head, reading, from_top=True)
        grid = gather(batches(each for each in enumerate(rows, 1) if each[0] >= layout.first_line))
        reading.add("Read as JSON.")
        return table_of_grid(grid, layout, reading, "json", exact=range(MAX_COLUMNS))
    except RecursionError:
        raise UserError(f"{_NOT_A_TABLE} This one is nested too deeply.") from None
    except UnicodeEncodeError:
        raise UserError("This JSON holds half of a Unicode character. Export it again.") from None


def _parse(text: str) -> Any:
    # Decimals stay as typed, and repeats of one share a string.
    decoder = json.JSONDecoder(parse_float=lru_cache(2**16)(str), parse_constant=str, strict=False)
    values, position = [], 0
    while start := _NEXT_VALUE.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise UserError(
                f"This is not valid JSON at line {error.lineno:,}, column {error.colno:,}: {error.msg}."
            ) from None
        except ValueError:
            raise UserError("This JSON holds a number with thousands of digits.") from None
        values.append(value)
        check_shape(rows=len(values))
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


def _from_objects(records: list[Any]) -> tuple[Row, Any]:
    keys: dict[str, None] = {}
    for position, record in enumerate(records):
        if not isinstance(record, dict | None):
            raise UserError(_NOT_A_TABLE)
        if record is None or dict in map(type, record.values()):
            record = records[position] = dict(_flattened(record or {}))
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
