"""Typing columns of text: which hold numbers, and what those numbers are."""

import re
import string
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..table import text_series
from ..wording import named, quoted
from . import spelling as written
from .currencies import (
    IN_THOUSANDTHS,
    currencies_in,
    doubt_currencies,
    has_rarer_currency,
    without_currencies,
)
from .grid import Reading, sparingly
from .spelling import CURRENCY_SIGNS, MISSING, PLAIN, SPACES, UNIT, WITH_COMMA, WITH_POINT

Mask = NDArray[np.bool_]
_MISSING = pa.array(sorted(MISSING))
_NULL = pa.scalar(None, pa.string())
_MARK_NAMES = {".": "point", ",": "comma"}
_OTHER_MARK = {".": ",", ",": "."}
_EITHER_WAY = r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}"
_AROUND_DIGITS = f"-−–+()%{SPACES}{CURRENCY_SIGNS}${string.ascii_letters}łč"
_SPREAD = np.random.RandomState(0).randint(2**31 - 1, size=20_000)
"""Random positions, since evenly spaced ones can fall in step with a pattern in the rows."""
_CHOICES = "[1-9][0-9]?(?:[,;] ?[1-9][0-9]?)*"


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
    floats: Any = None
    """The values with a decimal point, where they are known already."""

    @property
    def strays(self) -> Mask:
        return _mask(self.cells.is_valid()) & ~self.numbers

    def votes(self, mark: str) -> int:
        """A stored number says nothing about how the file's author writes."""
        return 0 if self.exact and mark == "." else int(self.needs[mark].sum())

    def mark(self, of_file: str) -> str:
        """The file's decimal mark, unless most of this column can only have the other."""
        other = _OTHER_MARK[of_file]
        return other if self.needs[other].sum() > (self.needs[of_file] | self.either_way).sum() else of_file


def type_columns(
    columns: dict[str, Any], reading: Reading, exact: Container[str]
) -> tuple[dict[str, Any], dict[str, Mask]]:
    """The values of each column, and where each number column has stray cells.

    The `exact` columns were stored as numbers, so that 1.234 in them is never a thousand.
    """
    trimmed, n_rows = dict(columns), max(map(len, columns.values()), default=0)
    spellings, remarks = dict[str, _Spelling](), dict[str, list[str]]()
    partly, priced = list[str](), list[str]()
    for name, cells in sparingly(columns.items(), n_rows):
        # Most large columns have no padding and no missing values.
        if not (spelling := _spell_plain(cells, name in exact)) or np.isnan(spelling.floats).any():
            trimmed[name] = cells = pc.utf8_trim_whitespace(cells)
            present = _without(cells, pc.is_in(pc.ascii_lower(cells), _MISSING))
            if reading.rules.labelled_ends and (label := _label_among_numbers(present)):
                present = without_labels(present)
                remark = f"Cells such as {quoted(label)} were read as their number"
                remarks.setdefault(remark, []).append(name)
            is_priced = reading.rules.all_currencies and has_rarer_currency(_sample(present))
            spelling = _spell(without_currencies(present) if is_priced else present, name in exact)
            if spelling and (is_priced or not spelling.plain):
                signs = pc.unique(currencies_in(present.filter(spelling.numbers)).drop_null()).to_pylist()
                doubt_currencies("currencies", name, signs, reading)
                if signs and IN_THOUSANDTHS.isdisjoint(signs):
                    priced.append(name)
                if signs:
                    remarks.setdefault("Currency signs were removed", []).append(name)
        if spelling is None and (unit := _shared_unit(present)):
            spelling = _spell(pc.replace_substring_regex(present, f"([0-9])[{SPACES}]*{unit}$", r"\1"), False)
            remarks.setdefault(f"Units were removed ({unit})", []).append(name)
        elif reading.rules.marked_cells and (spelling is None or spelling.strays.any()):
            spelling = _spell_marked(present, name, name in exact, reading) or spelling
        if spelling and _are_codes(spelling):
            remarks.setdefault("Kept as text because of leading zeros", []).append(name)
        elif spelling:
            spellings[name] = spelling
        elif _number_share(_without(cells, pc.equal(cells, ""))) >= 0.2:
            partly.append(name)
    for name in _multiple_choices(spellings, reading) if reading.rules.marked_cells else ():
        del spellings[name]
    decimal = reading.options.decimal or _detect_decimal(spellings, reading, priced)
    reading.use(decimal=decimal)
    if decimal == ",":
        reading.add("The decimal mark is a comma.")

    values, strays, number_columns = {}, {}, [trimmed[name] for name in spellings]
    for name, cells in sparingly(trimmed.items(), n_rows):
        if spelling := spellings.pop(name, None):
            values[name] = _values(spelling, spelling.mark(decimal))
            if (stray := _mask(spelling.cells.is_valid()) & np.isnan(values[name])).any():
                strays[name] = stray
            _doubt_other_mark(name, spelling, decimal, reading)
            for remark in _remarks(spelling, decimal):
                remarks.setdefault(remark, []).append(name)
        else:
            values[name] = _words(name, cells, number_columns, reading)
    for remark, names in remarks.items():
        reading.add(f"{remark}: {named(names)}.", names)
    if partly:
        sentence = f"Read as text, because under half of the values are numbers: {named(partly)}."
        reading.doubt("partly numbers", sentence, partly)
    return values, strays


def numbers_among(cells: Any) -> NDArray[np.float64]:
    """Arrow strings as a file's numbers are read, however few are numbers. The others are NaN."""
    bare = without_currencies(pc.utf8_trim_whitespace(cells))
    is_number = _matches(bare, f"{WITH_POINT}|{WITH_COMMA}")
    numbers = np.full(len(cells), np.nan)
    if spelling := _spell(bare.filter(is_number), False):
        numbers[is_number] = _values(spelling, _detect_decimal({"": spelling}, Reading(), [""]))
    return numbers


def without_labels(cells: Any) -> Any:
    bare = pc.replace_substring_regex(cells, written.LABELLED, r"\1")
    return pc.if_else(pc.match_substring_regex(cells, written.NO_ANSWER), cells, bare)


def _label_among_numbers(cells: Any) -> str | None:
    """A cell such as 4+, if the others are small whole numbers and few differ from them."""
    if not _matches(_sample(cells, 50), f"[0-9]{{1,2}}|{written.LABELLED}").all():
        return None
    distinct = pc.unique(cells).drop_null()
    labelled, plain = distinct.filter(_matches(distinct, written.LABELLED)), _matches(distinct, "[0-9]{1,2}")
    labelled = labelled.filter(pc.invert(pc.match_substring_regex(labelled, written.NO_ANSWER)))
    return labelled[0].as_py() if 0 < len(labelled) <= 3 and plain.sum() >= 2 else None


def _words(name: str, cells: Any, number_columns: Any, reading: Reading) -> Any:
    """Among words, None is a value, "-" is one beside "+", and NA unless it stands for missing numbers."""
    words = ["none", "nil", "unknown", "nd"]
    if reading.rules.minus_beside_plus and pc.index(_sample(cells), "+").as_py() >= 0:
        words += ["-", "--"]
    kept = pc.is_in(pc.ascii_lower(cells), pa.array(words))
    missing = pc.and_not(pc.is_in(pc.ascii_lower(cells), _MISSING), kept)
    is_na = pc.is_in(cells, pa.array(["NA", "Na"]))
    if (
        reading.rules.marked_cells
        and pc.any(is_na).as_py()
        and (name, "NA") not in reading.options.missing_codes
    ):
        others = pc.unique(_sample(_without(cells, missing)))
        among_codes = len(others) and _matches(others, "[A-Z][A-Za-z]|[A-Z]{3,5}").mean() > 0.7
        among_groups = 0 < len(others) <= 20 and not _matches(others, r"\d.*").any()
        if among_codes or (
            among_groups and not any(pc.index(each, "NA").as_py() >= 0 for each in number_columns)
        ):
            missing = pc.and_not(missing, is_na)
            sentence = f"“NA” in {quoted(name)} was read as a name, not as a missing value."
            reading.doubt(
                "NA as a name",
                sentence,
                [name],
                {"Treat it as missing": reading.adding("missing_codes", (name, "NA"))},
            )
    return text_series(_without(cells, missing))


def _spell_marked(cells: Any, name: str, exact: bool, reading: Reading) -> _Spelling | None:
    """A number column without its flags, and without the sign of <0.1 if the user says so."""
    pattern = f"{written.FLAGGED}|{written.UNPUBLISHED}"
    if reading.options.bounds:
        pattern += f"|{written.BOUND}"
    if not _matches(_sample(cells, 20_000), pattern).any():
        return None
    flagged = _matches(cells, written.FLAGGED) & ~_matches(cells, written.NO_FLAG)
    bare = pc.if_else(flagged, pc.replace_substring_regex(cells, written.FLAGGED, r"\1"), cells)
    if reading.options.bounds:
        bare = pc.replace_substring_regex(bare, written.BOUND, r"\1")
    spelling = _spell(_without(bare, _matches(bare, written.UNPUBLISHED)), exact)
    if spelling and flagged.any():
        # Where every cell is like 12 A, they are seats or houses.
        all_flagged = not (spelling.numbers & ~flagged).any()
        if all_flagged and not _matches(cells, f".*(?:[.,]|{written.SYMBOLS}).*").any():
            return None
        example = quoted(cells[int(flagged.argmax())].as_py())
        reading.warn(
            "flags", f"The marks after numbers such as {example} in {quoted(name)} were ignored.", [name]
        )
    return spelling


def _multiple_choices(spellings: dict[str, _Spelling], reading: Reading) -> list[str]:
    """Columns of ticked boxes, such as 1,3, which would pass for decimals."""
    answers = {}
    for name, each in spellings.items():
        has_commas = each.needs[","].sum() > 1 and len(each.cells) >= 6
        if has_commas and _matches(_sample(each.cells), _CHOICES).all():
            cells = pc.unique(_sample(each.cells)).to_pylist()
            answers[name] = [list(map(int, re.split("[,;]", cell))) for cell in cells if not cell.isdigit()]
    others = [each for name, each in spellings.items() if name not in answers]
    points, commas = (any(each.needs[mark].any() for each in others) for mark in ".,")
    found = []
    for name, ticks in answers.items():
        could_be = all(len(set(tick)) == len(tick) and max(tick) <= 20 for tick in ticks)
        ordered = reading.used.delimiter != ";" and all(tick == sorted(tick) for tick in ticks)
        likely = others and not commas and (points or (ordered and len({tick[-1] for tick in ticks}) > 1))
        if could_be and (max(map(len, ticks), default=0) > 2 or (likely and reading.options.decimal != ",")):
            found.append(name)
    if found:
        reading.doubt(
            "several answers",
            f"Cells such as “1,3” were read as several answers, not as numbers, in {named(found, 12)}.",
            found,
            {"They are decimals": {"decimal": ","}},
        )
    return found


def _mask(flags: Any) -> Mask:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def _matches(cells: Any, pattern: str) -> Mask:
    return _mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def _without(cells: Any, unwanted: Any) -> Any:
    return pc.if_else(unwanted, _NULL, cells) if pc.any(pa.array(unwanted)).as_py() else cells


def _sample(cells: Any, size: int = 2_000) -> Any:
    present = cells.drop_null()
    return present if len(present) <= size else present.take(_SPREAD[:size] % len(present))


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


def _spell_plain(cells: Any, exact: bool) -> _Spelling | None:
    """None unless every cell is a number as a program writes it."""
    if not _matches(_sample(cells), PLAIN).all() or (floats := _cast(cells, pa.float64())) is None:
        return None
    present, nowhere = _mask(cells.is_valid()), np.zeros(len(cells), dtype=bool)
    point = pc.find_substring(cells, ".")
    # Only cells with three decimals are worth the slower pattern.
    either_way = _mask(pc.equal(pc.subtract(pc.binary_length(cells), point), 4)) & (not exact)
    either_way[either_way] = _matches(cells.filter(either_way), _EITHER_WAY)
    needs = {".": _mask(pc.not_equal(point, -1)) & ~either_way, ",": nowhere}
    return _Spelling(cells, present, needs, either_way, True, exact, floats)


def _spell(cells: Any, exact_points: bool) -> _Spelling | None:
    """None unless at least half of the cells that are not missing are numbers."""
    present = _mask(cells.is_valid())
    if _number_share(cells) < 0.4:
        return None
    if spelling := _spell_plain(cells, exact_points):
        return spelling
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


def _cast(cells: Any, to: Any) -> NDArray[Any] | None:
    try:
        return pc.cast(cells, to).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def _are_codes(spelling: _Spelling) -> bool:
    """Zero-padded whole numbers, such as postcodes. One padded typo among measurements does not count."""
    if any(mask.any() for mask in (*spelling.needs.values(), spelling.either_way)):
        return False
    cells = spelling.cells.filter(spelling.numbers)
    padded = _matches(cells, "0[0-9]+")
    one_length = padded.any() and pc.count_distinct(pc.binary_length(cells)).as_py() == 1
    return bool(one_length or padded.sum() > 0.05 * len(cells))


def _detect_decimal(spellings: dict[str, _Spelling], reading: Reading, priced: Container[str]) -> str:
    """The `priced` columns are money, which seldom has three decimals."""
    delimiter = reading.used.delimiter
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
        beside_whole = [name for name, each in doubtful.items() if (each.numbers & ~each.either_way).any()]
        if reading.rules.all_currencies and not with_comma and any(name in priced for name in beside_whole):
            decimal = ","  # As in $788 beside $25.985.
        unsure = with_comma or [
            name
            for name in doubtful
            if delimiter == ";" or name in priced or (delimiter != "," and name in beside_whole)
        ]
    if unsure:
        example = examples[unsure[0]]
        mark = "," if "," in example else "."
        role = "the decimal mark" if mark == decimal else "a thousands separator"
        other = _OTHER_MARK[decimal]
        reading.doubt(
            "decimal mark",
            f"Numbers such as {quoted(example)} in {named(unsure)} are ambiguous: the {_MARK_NAMES[mark]} "
            f"was read as {role}.",
            unsure,
            {f"Use a decimal {_MARK_NAMES[other]}": {"decimal": other}},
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
    may_be_whole = not cells.null_count and _cast(cells[:100], pa.int64()) is not None
    if may_be_whole and (whole := _cast(cells, pa.int64())) is not None:
        return whole
    is_known = spelling.floats is not None and not with_comma.any()
    values: Any = spelling.floats if is_known else _cast(cells, pa.float64())
    return values if np.isfinite(values).all() else np.where(np.isfinite(values), values, np.nan)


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


def _doubt_other_mark(name: str, spelling: _Spelling, decimal: str, reading: Reading) -> None:
    if (odd := spelling.needs[_OTHER_MARK[spelling.mark(decimal)]]).any():
        row = int(odd.argmax())
        example = f"{quoted(spelling.cells[row].as_py())} in row {row:,}"
        reading.doubt(
            "mixed marks", f"The column mixes decimal marks, as with {example}: {quoted(name)}.", [name]
        )


def _remarks(spelling: _Spelling, decimal: str) -> list[str]:
    mark, found = spelling.mark(decimal), []
    if mark != decimal and not spelling.exact:
        found.append(f"Read with a decimal {_MARK_NAMES[mark]}")
    if spelling.plain and mark == ".":
        return found
    sample = _sample(spelling.cells.filter(spelling.numbers))
    patterns = {
        "Thousands separators were removed": f"[0-9][^0-9eE{mark}][0-9]{{3}}",
        "Percent signs were removed, so that 12% is 12": "%",
        "Numbers in brackets were read as negative": r"\(",
    }
    return found + [remark for remark, each in patterns.items() if _matches(sample, f".*{each}.*").any()]
