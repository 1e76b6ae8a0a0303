"""Telling a row of column names from others, and making one name of several rows."""

import re
from itertools import accumulate, pairwise, zip_longest

from .grid import Row
from .spelling import CURRENCY, UNIT, is_number, is_word

_UNIT = re.compile(rf"[(\[].*[)\]]|{UNIT}|{CURRENCY}|[%VAWCFK]")
_ANY_UNIT = re.compile(rf"{_UNIT.pattern}|\S{{0,5}}[/²³°%]\S{{0,5}}|pp[mb]|[tdN-]|years?|days?|count")
_LONGEST_UNIT = 16


def header_rank(row: Row, width: int) -> tuple[bool, bool, int, bool]:
    """Column names fit the table, are not units, differ more than group names do, and are no split title."""
    words = [cell.strip() for cell in row if is_word(cell)]
    fits = len(row) >= width and not any(map(str.strip, row[width:]))
    return (
        fits,
        not all(map(_UNIT.fullmatch, words)),
        len(set(words)),
        not any(cell[:1] == " " for cell in row),
    )


def is_above_index(row: Row, below: list[Row], number_columns: list[int]) -> bool:
    """Whether a row names columns of words, and is blank above the row numbers of pandas or R."""
    n_levels = len(number_columns)
    if number_columns != list(range(n_levels)) or any(map(str.strip, row[:n_levels])):
        return False
    recurring = [any(cell in other[at : at + 1] for other in below) for at, cell in enumerate(row)][n_levels:]
    return all(map(str.strip, row[n_levels:])) and 2 * sum(recurring) < len(recurring)


def are_units(row: Row) -> bool:
    words = [cell.strip() for cell in row if is_word(cell)]
    return 2 * sum(bool(_ANY_UNIT.fullmatch(word)) for word in words) > len(words)


def joined_names(rows: list[Row]) -> Row:
    """Units go in brackets, and a group's name before each name under it. Questions are too long to add."""
    if len(rows) == 1:
        return rows[0]
    columns = [[cell.strip() for cell in cells] for cells in zip_longest(*rows, fillvalue="")]
    names = [cells[0] for cells in columns]
    if len(set(names) - {""}) >= sum(map(any, columns)) - (not names[0]):
        units = [cells[1].strip("()[]") for cells in columns]
        wanted = max(map(len, units)) <= _LONGEST_UNIT and (
            not units[0] or any(map(_ANY_UNIT.fullmatch, units))
        )
        pairs = zip(names, units, strict=True)
        return [
            f"{name} ({unit})" if name and unit not in ("", name) and wanted else name or unit
            for name, unit in pairs
        ]

    def spread(left: Row, cells: Row) -> Row:
        first = next((at for at, cell in enumerate(cells) if cell), 0)
        return left[:first] + cells[first:] if is_word(left[-1]) or is_number(left[-1]) else cells

    return [" ".join(dict.fromkeys(filter(None, cells))) for cells in accumulate(columns, spread)]


def are_unlike(row: Row, below: list[Row]) -> bool:
    """Whether a row of numbers, such as wavelengths, lies far outside the columns under it."""
    cells = {at: cell for at, cell in enumerate(row[:50]) if is_number(cell)}
    numbers = [_rough(cell) for cell in cells.values()]
    columns = [[_rough(each[at]) for each in below if at < len(each) and is_number(each[at])] for at in cells]
    if len(set(numbers)) < max(len(numbers), 2) or min(map(len, columns)) < 5:
        return False
    in_order = numbers in (sorted(numbers), sorted(numbers, reverse=True))
    if in_order and len(cells) > 2 and all(map(str.isdigit, cells.values())) and _are_fractions(below):
        return True
    distances = [
        max(min(column) - number, number - max(column)) / (max(column) - min(column) or 1 + abs(column[0]))
        for number, column in zip(numbers, columns, strict=True)
    ]
    is_sum = any(abs(n - sum(each)) < abs(n) / 1000 for n, each in zip(numbers, columns, strict=True))
    far = sum(distance > (1 if in_order else 3) for distance in distances)
    return not is_sum and far >= max(2, len(distances) * (0.6 if in_order else 1))


def _rough(cell: str) -> float:
    """Near enough the value, before the decimal mark is known."""
    found = re.search(r"-?\d*\.?\d+([eE][-+]?\d+)?", cell.replace(",", "" if "." in cell else "."))
    return float(found[0]) if found else 0.0


def are_numbered_names(row: Row, below: list[Row]) -> bool:
    """Years, wavelengths or the 0, 1, 2 that pandas writes, above numbers that are unlike them."""
    named_first = not is_number(row[0])
    positions = [position for position, cell in enumerate(row) if is_number(cell)]
    cells = [row[position].strip() for position in positions]
    if len(cells) < 2 or not below or not all(re.fullmatch("[0-9]{1,4}", cell) for cell in cells):
        return False
    numbers = list(map(int, cells))
    steps = {after - before for before, after in pairwise(numbers)}
    under = [below[0][position].strip() for position in positions if position < len(below[0])]
    if min(steps) > 0 and numbers[0] >= 1900 and numbers[-1] <= 2100 and (named_first or len(numbers) > 2):
        return not any(re.fullmatch("(19|20)[0-9]{2}", cell) for cell in under)
    counts_up = steps == {1} and numbers[0] <= 1
    if counts_up and not row[0].strip():
        return all(other[0].strip() for other in below)
    evenly_spaced = len(steps) == 1 and min(steps) > 0 and len(numbers) > (2 if counts_up else 3)
    return evenly_spaced and _are_fractions(below)


def _are_fractions(rows: list[Row]) -> bool:
    numbers = [cell.strip().lstrip("-") for row in rows[:20] for cell in row[:50] if is_number(cell)]
    return len(rows) > 4 and sum(map(str.isdigit, numbers)) < len(numbers) / 4
