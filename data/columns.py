"""What each column is for: a measurement to cluster on, an identifier, a date or a known grouping."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .table import Table, is_number_column
from .wording import named

LABEL, ID, DATE, CONSTANT, TEXT = "label", "looks like an ID", "date", "constant", "text"
CODED = "coded category"
_MOST_CLASSES = 200
_MOST_CODES = 12
_LABEL_WORDS = (
    *("truth", "label", "labels", "class", "classes", "species", "target", "variety", "diagnosis"),
    *("outcome", "cluster", "segment", "group", "category", "type", "标签", "类别"),
)
"""Most telling first."""
_ID_WORDS = {"id", "uid", "uuid", "idx", "no", "nr", "code", "zip", "zipcode", "postcode", "phone", "sku"}
_ID_WORDS |= {"编号", "序号", "学号"}
_COUNTER_WORDS = {"number", "num", "index", "key", "row", "serial"}
"""Also the names of measurements (Mach number, price index), so the values must agree."""
_COUNTED_THINGS = {"sample", "serial", "row", "record", "case", "order", "customer", "account", "phone"}
_COUNTED_THINGS |= {"invoice", "patient", "subject", "student", "employee", "item", "part", "ticket"}
_CATEGORY_WORDS = re.compile(
    r"(region|channel|gender|sex|country|state|province|county|city|district|zone|branch|store|shop|site|"
    r"department|dept|division|team|brand|colou?r|race|ethnicity|religion|language|nationality|marital|status|"
    r"occupation|industry|sector|origin|season|weekday|treatment|condition|method|mode|plan|kind|cat|"
    r"geschlecht|kanal|land|gruppe|typ|kategorie|filiale|sexe|canal|région|pays|catégorie|sexo|región|género|"
    r"tipo|grupo|categoría|regione|пол|регион|тип|性别|地区|渠道|性別|地域)\d?"
)
_AMOUNT_WORDS = re.compile(
    r"n|num|number|count|qty|quantity|total|size|age|score|rating|rank|grade|level|stars|points|per|"
    r"(year|month|week|day|hour|minute|time|room|bedroom|bathroom|kid|visit|order|item|unit|cylinder)s|children"
)
_YEAR, _MONTH, _DAY = r"(19|20)\d\d", "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_FULL_DATE = rf"{_YEAR}{_MONTH}{_DAY}(([01]\d|2[0-3])([0-5]\d){{0,2}})?"
_COMPACT_DATES = {
    _FULL_DATE: 2,
    rf"{_DAY}{_MONTH}{_YEAR}|{_MONTH}{_DAY}{_YEAR}": 3,
    f"{_YEAR}{_MONTH}": 4,
    rf"\d\d{_MONTH}{_DAY}": 8,
}
"""How many different values must fit each pattern before chance is ruled out."""
_DOUBTS = {
    CODED: "may hold codes for categories, which have no distances",
    DATE: "may hold dates written as numbers",
    ID: "may only number the rows",
}
AXES = {"x", "y", "z", "x1", "x2", "x3"}
_DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?([-/.月]\d\d?日?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?[- ]\w{3,9}[- ,]+\d{2,4}"
    r"|[A-Z][a-z]{2,8}\.? \d\d?,? \d{4}|\d\d?:\d\d)([T ,:.]+\d.*| ?[AP]M)?"
)


@dataclass(frozen=True)
class ColumnInfo:
    numeric: bool
    """Whether it can be clustered."""
    left_out: str | None
    """Why it is not used by default; None if it is."""
    can_be_truth: bool
    doubt: str | None = None
    """What its numbers may be instead of measurements, if the user should be told: CODED, DATE or ID."""


def describe_columns(table: Table) -> dict[str, ColumnInfo]:
    """Judge every column by its name and values, in time linear in the cells."""
    frame = table.data
    infos, doubts, numbers = {}, {}, {}
    for name, values in frame.items():
        present = values.dropna()
        if not is_number_column(values):
            infos[name] = _describe_text(name, present)
            continue
        column = numbers[name] = _NumberColumn(name, present.to_numpy(dtype=np.float64))
        reason = "empty" if len(frame) and not len(column.values) else column.named_reason()
        infos[name] = ColumnInfo(reason != "empty", reason, column.has_classes)
        if reason is None and (doubt := column.doubt(len(frame), table.strays.get(name, 0))):
            doubts[name] = doubt

    candidates = [name for name, info in infos.items() if info.left_out is None]
    if label := _unnamed_label(table, candidates, infos):
        doubts.setdefault(label, LABEL)
    # Two plain columns are the points of a plane, even if x counts 1, 2, 3 or y never changes.
    nothing_else = all(info.left_out in (None, LABEL) for info in infos.values())
    if len(candidates) == 2 and (nothing_else or {name.lower() for name in candidates} <= AXES):
        doubts = {}
    elif len(doubts) == len(candidates):
        varied = any(doubt != CONSTANT for doubt in doubts.values())
        doubts = {name: doubt for name, doubt in doubts.items() if varied and doubt == CONSTANT}
    for name, doubt in doubts.items():
        infos[name] = ColumnInfo(True, doubt, infos[name].can_be_truth)
    _unmask(infos, {name: numbers[name] for name in candidates if not infos[name].left_out}, table)
    for name, reason in table.known_columns.items():
        infos[name] = ColumnInfo(infos[name].numeric, reason, can_be_truth=False)
    return infos


def _unmask(infos: dict[str, ColumnInfo], chosen: dict[str, "_NumberColumn"], table: Table) -> None:
    """Doubt the chosen columns that may not be measurements, and leave out the sure ones."""
    few = [name for name, column in chosen.items() if column.has_few_values]
    # Where most columns have a few values, they are ratings, counts or pixels.
    stand_out = len(few) <= min(len(chosen) / 2, _MOST_CODES)
    first, has_header = next(iter(infos), None), table.options.header is not False
    guises = {name: column.guise(name == first, stand_out, has_header) for name, column in chosen.items()}
    any_left = not all(is_sure for _, is_sure in guises.values())
    for name, (guise, is_sure) in guises.items():
        leave_out = is_sure and any_left and table.options.rules > 1
        is_plain = leave_out and guise == ID
        infos[name] = replace(
            infos[name], left_out=guise if leave_out else None, doubt=None if is_plain else guise
        )


def column_doubts(infos: dict[str, ColumnInfo], clustered: Container[str]) -> dict[str, list[str]]:
    """A sentence for each kind of doubt, and the columns that it is about."""
    groups: dict[tuple[str, bool], list[str]] = {}
    for name, info in infos.items():
        if info.doubt:
            groups.setdefault((info.doubt, name in clustered), []).append(name)
    sentences = {}
    for (doubt, is_used), names in groups.items():
        verb = "is" if len(names) == 1 else "are"
        outcome = f"but {verb} clustered" if is_used else f"and {verb} left out"
        sentences[f"{named(names, _MOST_CODES)} {_DOUBTS[doubt]}, {outcome}."] = names
    return sentences


def likely_truth(infos: dict[str, ColumnInfo]) -> str | None:
    """The column that most looks like a known grouping: by its name, or as the only text, at the end."""
    labels = [name for name, info in infos.items() if info.left_out == LABEL and info.can_be_truth]
    if labels:
        return min(labels, key=lambda name: _label_rank(name) or len(_LABEL_WORDS) + 1)
    texts = [name for name, info in infos.items() if info.can_be_truth and not info.numeric]
    return texts[0] if texts and texts == list(infos)[-1:] else None


def name_words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r" \(\d+\)$", "", name))
    return re.findall(r"[^\W_]+", spaced.lower()) or [name]


def _label_rank(name: str) -> int | None:
    """From 1 for the surest names. "True class" and "class id" are labels; "class size" is not."""
    *before, last = name_words(name)
    word = before[-1] if before and last in _ID_WORDS | _COUNTER_WORDS | {"name"} else last
    return _LABEL_WORDS.index(word) + 1 if word in _LABEL_WORDS else None


def _are_classes(distinct: int, count: int) -> bool:
    return 2 <= distinct <= _MOST_CLASSES and distinct <= max(count / 2, min(count - 1, 5))


def _describe_text(name: str, present: pd.Series) -> ColumnInfo:
    if present.dtype == object:
        present = present.astype(str)
    distinct = present.nunique()
    sample = [str(value) for value in present.iloc[:50]]
    dated = sum(bool(_DATE.fullmatch(value[:60])) for value in sample) > 0.8 * len(sample)
    if not distinct:
        reason = "empty"
    elif dated:
        reason = DATE
    elif _label_rank(name):
        reason = LABEL
    elif distinct == 1 and len(present) > 1:
        reason = CONSTANT
    elif name_words(name)[-1] in _ID_WORDS or all(map(str.isdigit, sample)):
        reason = ID
    else:
        reason = TEXT
    return ColumnInfo(False, reason, not dated and _are_classes(distinct, len(present)))


class _NumberColumn:
    def __init__(self, name: str, values: np.ndarray) -> None:
        self.name, self.words = name, name_words(name)
        self.values = values = values[np.isfinite(values)]
        self.low, self.high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
        self.whole = bool(len(values)) and all(
            np.all(part == np.rint(part)) for part in (values[:99], values)
        )
        self.distinct = len(pd.unique(values)) if self.whole else 0
        self.unique = self.whole and self.distinct == len(values)
        self.has_classes = _are_classes(self.distinct, len(values))

    def named_reason(self) -> str | None:
        """A reason that the name gives and the values allow."""
        *before, last = self.words
        if re.fullmatch(r"membership_\d+( \(\d+\))?", self.name) and self.low >= 0 and self.high <= 1:
            return "an earlier result"
        if not len(self.values):
            return LABEL if _label_rank(self.name) else None
        if not self.whole:
            return None
        is_amount = last == "target" and self.high > _MOST_CLASSES  # As in "sales target".
        if _label_rank(self.name) and self.distinct <= _MOST_CLASSES and not is_amount:
            return LABEL
        counts_things = last in _COUNTER_WORDS and bool(before) and before[-1] in _COUNTED_THINGS
        if last in _ID_WORDS or self.words[0] == "id" or counts_things:
            return ID
        glued = last.endswith("id") and self._is_run()
        counter = last in _COUNTER_WORDS or self.words in (["#"], ["unnamed", "0"])
        return (
            ID
            if glued or (counter and self.unique and (not before or self._is_run() or last == "0"))
            else None
        )

    def doubt(self, n_rows: int, n_strays: int) -> str | None:
        """A reason that yields when the table has little else to offer."""
        if not n_rows:
            return None
        if n_strays > max(2, n_rows / 5):
            return "partly text"
        if len(self.values) < n_rows / 2:
            return "mostly empty"
        if self.low == self.high:
            return CONSTANT
        if self._is_date():
            return DATE
        if self.name.lower() in AXES or not self.unique:
            return None
        in_order = bool(np.all(np.diff(self.values) == 1))
        if self._is_run() and len(self.values) >= (5 if in_order else 20):
            return ID
        same_length = self.low >= 1e8 and int(np.log10(self.low)) == int(np.log10(self.high))
        return ID if same_length and len(self.values) >= 20 else None

    @property
    def has_few_values(self) -> bool:
        return 2 <= self.distinct <= min(_MOST_CODES, len(self.values) / 3) and self.low >= 0

    def guise(self, is_first: bool, stands_out: bool, has_header: bool) -> tuple[str | None, bool]:
        """What whole numbers may be other than a measurement, and whether that is sure."""
        if not self.whole or self.name.lower() in AXES:
            return None, False
        if self._is_compact_date():
            return DATE, True
        is_amount = any(map(_AMOUNT_WORDS.fullmatch, self.words))
        if self.has_classes and self.low >= 0 and not is_amount and self.distinct <= 5 * _MOST_CODES:
            if _CATEGORY_WORDS.fullmatch(self.words[-1]) or self.words[0] in ("region", "channel", "type"):
                return CODED, self.high <= 2 * _MOST_CODES or self.has_few_values
            if self.has_few_values and stands_out:
                return CODED, False
        if is_first and self.unique and self.low >= 0 and len(self.values) >= 8:
            rises = bool(np.all(np.diff(self.values) > 0))
            unnamed = re.fullmatch(r"column 1|Unnamed: 0|\.\.\.1|X|V1|_c0|level_0|obs", self.name, re.I)
            if unnamed or rises:
                return ID, bool(unnamed) and (rises or has_header)
        return None, False

    def _is_compact_date(self) -> bool:
        if self.high < 10_000 or self.high > 1e14 or self.low < 0:
            return False
        if (
            set(self.words) & {"datum", "fecha", "data", "дата", "日期", "日付"}
            and 20_000 < self.low <= self.high < 60_000
        ):
            return True
        cells = [f"{value:.0f}" for value in pd.unique(self.values)[:500]]
        cells = [cell.zfill(len(cell) + len(cell) % 2) for cell in cells]  # A day's leading zero is lost.
        return any(
            len(cells) >= enough and sum(not re.fullmatch(pattern, cell) for cell in cells) <= len(cells) / 20
            for pattern, enough in _COMPACT_DATES.items()
        )

    def _is_run(self) -> bool:
        return self.unique and len(self.values) > 2 and self.high - self.low == len(self.values) - 1

    def _is_date(self) -> bool:
        words = set(self.words)
        if words & {"date", "timestamp", "datetime"} and self.low > 10_000:
            return True
        if not self.whole:
            return False
        if words & {"year", "yr", "jahr", "année", "año", "年份"} and self.low >= 1500 and self.high <= 2200:
            return True
        is_serial = self.low > 20_000  # A spreadsheet's count of days.
        return self.words in (["month"], ["day"]) and (is_serial or 1 <= self.low <= self.high <= 31)


def _unnamed_label(table: Table, candidates: list[str], infos: dict[str, ColumnInfo]) -> str | None:
    """A last column of a few whole numbers, beside measurements: headerless, or the y of x1, x2, …, y."""
    *others, last = candidates or [""]
    if len(others) < 2 or last != table.frame.columns[-1] or not infos[last].can_be_truth:
        return None
    if any(info.left_out == LABEL for info in infos.values()):
        return None
    values = table.frame[last]
    if values.nunique() > len(values) / 5 or values.max() - values.min() > values.nunique():
        return None
    if last.lower() == "y" and "x" not in map(str.lower, others):
        return last
    measured = not any(infos[name].can_be_truth for name in others)
    return last if table.options.header is False and measured else None
