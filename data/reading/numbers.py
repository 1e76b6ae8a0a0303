"""Typing columns of text: which hold numbers, and what those numbers are."""

import string
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..table import ReadOptions, text_series
from ..wording import Notes, counted, listed, named, quoted
from .spelling import CURRENCY, CURRENCY_SIGNS, MISSING, PLAIN, SPACES, UNIT, WITH_COMMA, WITH_POINT

Mask = NDArray[np.bool_]
_MISSING = pa.array(sorted(MISSING))
_NULL = pa.scalar(None, pa.string())
_MARK_NAMES = {".": "point", ",": "comma"}
_OTHER_MARK = {".": ",", ",": "."}
_EITHER_WAY = r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}"
_AROUND_DIGITS = f"-−–+()%{SPACES}{CURRENCY_SIGNS}${string.ascii_letters}łč"
_MOST_COLUMN_WARNINGS = 5


@dataclass(frozen=True)
class _Spelling:
    """The cells of a number column, sorted by the decimal mark that they need."""

    cells: Any
    """Without padding, and null where missing."""
    numbers: Mask
    needs: dict[str, Mask]
    either_way: Mask
    """Cells such as 1,234, whose value depends on the mark."""
    plain: bool
    exact: bool

    def votes(self, mark: str) -> int:
        """A stored number says nothing about how the file's author writes."""
        return 0 if self.exact and mark == "." else int(self.needs[mark].sum())

    def mark(self, of_file: str) -> str:
        """The file's decimal mark, unless most of this column can only have the other."""
        other = _OTHER_MARK[of_file]
        return other if self.needs[other].sum() > (self.needs[of_file] | self.either_way).sum() else of_file


def type_columns(
    columns: dict[str, Any], options: ReadOptions, notes: Notes, exact: Container[str] = ()
) -> tuple[pd.DataFrame, str, dict[str, int]]:
    """The frame, the decimal mark used, and the count of stray cells in each number column.

    The `exact` columns were stored as numbers, so that 1.234 in them is never a thousand.
    """
    frame: dict[str, Any] = {}
    spellings, codes, units = {}, [], {}
    for name, typed in columns.items():
        trimmed = pc.utf8_trim_whitespace(typed)
        cells = _without(trimmed, pc.is_in(pc.ascii_lower(trimmed), _MISSING))
        spelling = _spell(cells, exact_points=name in exact)
        if spelling is None and (unit := _shared_unit(cells)):
            spelling = _spell(pc.replace_substring_regex(cells, f"([0-9])[{SPACES}]*{unit}$", r"\1"), False)
            units[name] = unit
        if spelling is None:
            # Words such as "None" and "Unknown" are values in a text column.
            worded = pc.is_in(pc.ascii_lower(trimmed), pa.array(["none", "nil", "unknown", "nd"]))
            frame[name] = text_series(pc.if_else(worded, trimmed, cells))
        elif _are_codes(spelling):
            frame[name] = text_series(cells)
            codes.append(name)
        else:
            frame[name], spellings[name] = None, spelling
    decimal = options.decimal or _detect_decimal(spellings, options.delimiter, notes)

    strays, problems = {}, list[str]()
    for name, spelling in spellings.items():
        frame[name] = _values(spelling, spelling.mark(decimal))
        stray = _mask(spelling.cells.is_valid()) & np.isnan(frame[name])
        if stray.any():
            strays[name] = int(stray.sum())
        problems += _problems(name, spelling, stray, decimal)
    for problem in problems[:_MOST_COLUMN_WARNINGS]:
        notes.warn(problem)
    if len(problems) > _MOST_COLUMN_WARNINGS:
        notes.warn(f"Other columns have {counted(len(problems) - _MOST_COLUMN_WARNINGS, 'such problem')}.")
    _note_spellings(spellings, decimal, notes)
    if measured := [f"{quoted(name)} ({unit})" for name, unit in units.items() if name in spellings]:
        notes.add(f"Units were removed: {listed(measured)}.")
    if codes:
        notes.add(f"Kept as text because of leading zeros: {named(codes)}.")
    _note_part_numbers({name: columns[name] for name in frame.keys() - {*spellings, *codes}}, notes)
    return pd.DataFrame(frame, copy=False), decimal, strays


def _mask(flags: Any) -> Mask:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def _matches(cells: Any, pattern: str, among: Mask | None = None) -> Mask:
    if among is None:
        return _mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))
    found = among.copy()
    if among.any():
        found[among] = _matches(cells.filter(among), pattern)
    return found


def _three_decimals(cells: Any) -> Mask:
    return _mask(pc.equal(pc.subtract(pc.binary_length(cells), pc.find_substring(cells, ".")), 4))


def _without(cells: Any, unwanted: Any) -> Any:
    return pc.if_else(unwanted, _NULL, cells) if pc.any(unwanted).as_py() else cells


def _sample(cells: Any, size: int = 2_000) -> Any:
    present = cells.drop_null()
    if len(present) <= size:
        return present
    # Random positions, since evenly spaced ones can fall in step with a pattern in the rows.
    return present.take(np.random.default_rng(0).integers(len(present), size=size))


def _number_share(cells: Any) -> float:
    sample = _sample(cells)
    return float(_matches(_narrowed(sample), f"{WITH_POINT}|{WITH_COMMA}").mean()) if len(sample) else 0.0


def _shared_unit(cells: Any) -> str | None:
    """The unit that nearly every cell ends in, as in 5 kg."""
    parts = pc.extract_regex(_sample(cells, 200), f"^[-+]?[0-9.,]+[{SPACES}]*(?P<unit>{UNIT})$")
    units = Counter(part["unit"] for part in parts.to_pylist() if part)
    return next((unit for unit, count in units.items() if count >= 0.8 * len(parts)), None)


def _narrowed(cells: Any) -> Any:
    """Full-width digits and signs, as East Asian keyboards type them, in their ASCII forms."""
    wide = pc.match_substring_regex(cells, "[０-９％]")
    return pc.if_else(wide, pc.utf8_normalize(cells, "NFKC"), cells) if pc.any(wide).as_py() else cells


def _spell(cells: Any, exact_points: bool) -> _Spelling | None:
    """None unless at least half of the cells that are not missing are numbers."""
    present, nowhere = _mask(cells.is_valid()), np.zeros(len(cells), dtype=bool)
    if not present.any():
        return None
    sample = _sample(cells)
    if _matches(sample, PLAIN).all() and _casts(cells, pa.float64()):
        pointed = _mask(pc.match_substring(cells, "."))
        either_way = nowhere if exact_points else _matches(cells, _EITHER_WAY, among=_three_decimals(cells))
        return _Spelling(
            cells, present, {".": pointed & ~either_way, ",": nowhere}, either_way, True, exact_points
        )
    if _number_share(sample) < 0.4:
        return None
    cells = _narrowed(cells)
    point, comma = _matches(cells, WITH_POINT), _matches(cells, WITH_COMMA)
    if 2 * (point | comma).sum() < present.sum():
        return None
    plain = _matches(cells, PLAIN)
    if exact_points:
        comma = comma & ~(plain & _mask(pc.match_substring(cells, ".")))
    either_way = point & comma & _mask(pc.match_substring_regex(cells, "[0-9][.,]"))
    needs = {".": point & ~comma, ",": comma & ~point}
    only_plain = bool((plain == (point | comma)).all()) and pc.all(pc.string_is_ascii(cells)).as_py()
    return _Spelling(cells, point | comma, needs, either_way, only_plain, exact_points)


def _casts(cells: Any, to: Any) -> bool:
    try:
        pc.cast(cells, to)
    except pa.ArrowInvalid:
        return False
    return True


def _are_codes(spelling: _Spelling) -> bool:
    """Zero-padded whole numbers, such as postcodes. One padded typo among measurements does not count."""
    if any(mask.any() for mask in (*spelling.needs.values(), spelling.either_way)):
        return False
    cells = spelling.cells.filter(spelling.numbers)
    padded = _matches(cells, "0[0-9]+")
    if not padded.any():
        return False
    return bool(padded.mean() > 0.05 or pc.count_distinct(pc.binary_length(cells)).as_py() == 1)


def _detect_decimal(spellings: dict[str, _Spelling], delimiter: str | None, notes: Notes) -> str:
    votes = {mark: sum(each.votes(mark) for each in spellings.values()) for mark in ".,"}
    doubtful = {name: each for name, each in spellings.items() if each.either_way.any()}
    examples = {name: each.cells[int(each.either_way.argmax())].as_py() for name, each in doubtful.items()}
    with_comma = [name for name, example in examples.items() if "," in example]
    if votes["."] != votes[","]:
        decimal = max(votes, key=votes.__getitem__)
        # Reading thousands is a large step to take on the word of a cell or two in other columns.
        settled = votes[decimal] > 2 and not votes[_OTHER_MARK[decimal]]
        unsure = [
            name
            for name, each in doubtful.items()
            if not settled
            and decimal not in examples[name]
            and not each.needs[decimal].any()
            and each.mark(decimal) == decimal
        ]
    else:
        # Semicolons separate the columns where the comma is the decimal mark.
        decimal = "," if delimiter == ";" and with_comma else "."
        unsure = with_comma or [
            name
            for name, each in doubtful.items()
            if delimiter == ";" or (delimiter != "," and (each.numbers & ~each.either_way).any())
        ]
    if unsure:
        example = examples[unsure[0]]
        mark = "," if "," in example else "."
        role = "the decimal mark" if mark == decimal else "a thousands separator"
        notes.warn(
            f"Numbers such as {quoted(example)} in {named(unsure)} are ambiguous. The {_MARK_NAMES[mark]} "
            f"was read as {role}; if that is wrong, set the decimal mark to a "
            f"{_MARK_NAMES[_OTHER_MARK[decimal]]}."
        )
    return decimal


def _values(spelling: _Spelling, mark: str) -> NDArray[Any]:
    cells = spelling.cells
    if not spelling.numbers.all():
        cells = pc.if_else(spelling.numbers, cells, _NULL)
    with_comma = spelling.needs[","] | (spelling.either_way & (mark == ","))
    if with_comma.any():
        swapped = pc.replace_substring(pc.replace_substring(cells, ".", ""), ",", ".")
        cells = pc.if_else(with_comma, swapped, cells)
    if not spelling.plain and not _matches(cells, "-?[0-9.]+")[spelling.numbers].all():
        cells = _undecorated(cells)
    whole = not cells.null_count and _casts(cells[:100], pa.int64()) and _casts(cells, pa.int64())
    values = pc.cast(cells, pa.int64() if whole else pa.float64()).to_numpy(zero_copy_only=False)
    return values if whole else np.where(np.isfinite(values), values, np.nan)


def _undecorated(cells: Any) -> Any:
    """Valid numbers with a decimal point, stripped to what a program reads."""
    negative = pc.match_substring_regex(cells, r"^[^0-9]*[-−–(]|-$")
    if pc.any(pc.match_substring_regex(cells, r"(kr|Rs)\.")).as_py():
        cells = pc.replace_substring_regex(cells, r"(kr|Rs)\.", "")
    digits = pc.utf8_trim(cells, _AROUND_DIGITS)
    for inside, plain in (*((mark, "") for mark in f",'’{SPACES}"), ("−", "-")):
        if pc.any(pc.match_substring(digits, inside)).as_py():
            digits = pc.replace_substring(digits, inside, plain)
    return pc.if_else(negative, pc.binary_join_element_wise("-", digits, ""), digits)


def _problems(name: str, spelling: _Spelling, stray: Mask, decimal: str) -> Iterator[str]:
    def examples(found: Mask) -> str:
        rows = np.flatnonzero(found)
        shown = [f"{quoted(spelling.cells[int(row)].as_py())} in row {row + 1:,}" for row in rows[:3]]
        return listed(shown + [f"{len(rows) - 3:,} more"] * (len(rows) > 3))

    if stray.any():
        others = counted(int(stray.sum()), "other value")
        yield f"The number column {quoted(name)} has {others}, read as missing: {examples(stray)}."
    mark = _OTHER_MARK[spelling.mark(decimal)]
    if (odd := spelling.needs[mark]).any():
        yield f"{quoted(name)} mixes decimal marks. Read with a decimal {_MARK_NAMES[mark]}: {examples(odd)}."


def _note_spellings(spellings: dict[str, _Spelling], decimal: str, notes: Notes) -> None:
    if decimal == ",":
        notes.add("The decimal mark is a comma.")
    found: dict[str, list[str]] = {}
    for name, spelling in spellings.items():
        mark = spelling.mark(decimal)
        if mark != decimal and not spelling.exact:
            found.setdefault(f"Read with a decimal {_MARK_NAMES[mark]}", []).append(name)
        if spelling.plain and mark == ".":
            continue
        sample = _sample(spelling.cells.filter(spelling.numbers))
        for sentence, pattern in (
            ("Thousands separators were removed", f"[0-9][^0-9eE{mark}][0-9]{{3}}"),
            ("Currency signs were removed", CURRENCY),
            ("Percent signs were removed, so that 12% is 12", "%"),
            ("Numbers in brackets were read as negative", r"\("),
        ):
            if pc.any(pc.match_substring_regex(sample, pattern)).as_py():
                found.setdefault(sentence, []).append(name)
    for sentence, names in found.items():
        notes.add(f"{sentence}: {named(names)}.")


def _note_part_numbers(texts: dict[str, Any], notes: Notes) -> None:
    shares = {name: _number_share(pc.utf8_trim_whitespace(_sample(cells))) for name, cells in texts.items()}
    if partly := sorted(name for name, share in shares.items() if share >= 0.2):
        notes.warn(f"Read as text, because under half of the values are numbers: {named(partly)}.")
