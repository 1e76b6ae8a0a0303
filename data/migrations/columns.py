"""Which columns formats 1 to 3 clustered. They stored the user's choices, and left the rest to these rules.

This is a record, mistakes included. It shares nothing with today's rules, so that those are free to change.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

_LABEL, _ID, _DATE, _CONSTANT, _TEXT, _CODED, _SPARSE, _OTHER = (
    *("label", "looks like an ID", "date", "constant", "text", "coded category", "mostly empty", "other"),
)
_LABEL_WORDS = (
    *("truth", "label", "labels", "class", "classes", "species", "target", "variety", "diagnosis"),
    *("outcome", "cluster", "segment", "group", "category", "type", "标签", "类别"),
)
_ID_WORDS = re.compile("id|uid|uuid|idx|no|nr|code|zip|zipcode|postcode|phone|sku|编号|序号|学号")
_COUNTER_WORDS = re.compile("number|num|index|key|row|serial")
_COUNTED_THINGS = re.compile(
    "sample|serial|row|record|case|order|customer|account|phone|invoice|patient|subject|student|employee|"
    "item|part|ticket"
)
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
_HOLDERS = re.compile(
    "customer|client|user|member|patient|respondent|participant|subject|student|employee|household|person|"
    "account|invoice|kunde|cliente|cust|acct|ref"
)
_GLUED_ID = re.compile(r"\w+code|(?!(b|k|m|gr|lip|cov|hum|sol|rap|val)id$)\w*(?<![aou])(?<!ac)id")
_SAMPLING_WEIGHT = re.compile(
    r"(.* )?(survey|sampl\w*|design|person|household|hh|respondent|case|pop\w*|raking|raked|post ?strat\w*|"
    r"panel|expansion|analysis) ?(weights?|wts?|wgts?|factor)( .*)?|"
    r"[pad]weight|\w*wgh?t\w*|(per|hh)wt|wt(int|mec)\w+"
)
_PERIOD_WORDS = {"month": 12, "quarter": 4, "qtr": 4, "week": 53, "weekday": 7, "period": 60, "wave": 60}
_PERIOD_CODE = re.compile(r"(19[5-9]|20[0-3])\d([1-4]|[0-4]\d|5[0-3])?")
_YEAR, _MONTH, _DAY = r"(19|20)\d\d", "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_COMPACT_DATES = {
    rf"{_YEAR}{_MONTH}{_DAY}(([01]\d|2[0-3])([0-5]\d){{0,2}})?": 2,
    rf"{_DAY}{_MONTH}{_YEAR}|{_MONTH}{_DAY}{_YEAR}": 3,
    f"{_YEAR}{_MONTH}": 4,
    rf"\d\d{_MONTH}{_DAY}": 8,
}
_WRITTEN_DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?([-/.月]\d\d?日?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?[- ]\w{3,9}[- ,]+\d{2,4}"
    r"|[A-Z][a-z]{2,8}\.? \d\d?,? \d{4}|\d\d?:\d\d)([T ,:.]+\d.*| ?[AP]M)?"
)
_DURATION = r"-?\d+ days?,?( \+?\d\d?:\d\d:\d\d(\.\d+)?)?|P(\d+D)?(T[\d.HMS]+)?|(\d+ ?(d|h|min|m|s) ?){2,}"
_LASTING = re.compile(r"duration|length|elapsed|spent|wait|lap|runtime|tenure|dauer|durée|duración", re.I)
_AXES = {"x", "y", "z", "x1", "x2", "x3"}
_Reasons = dict[str, str | None]


def earlier_choices(table: Any, preparation: Any, is_ordered: Callable[[str], bool]) -> dict[str, Any]:
    """The fields of a `Preparation` that spell out what those formats decided for a `Table`."""
    automatic = "auto" in (preparation.scaling, preparation.missing)
    barred = [preparation.outcome, *preparation.ignoring] if preparation.outcome else []
    frame = table.data.drop(columns=barred, errors="ignore")
    columns = {name: _Column(name, cells) for name, cells in frame.items()}
    is_guided = bool(preparation.outcome and preparation.guided)
    reasons = _plain_reasons(columns, table)
    if automatic or is_guided:
        reasons = _stricter_reasons(columns, reasons, table.known_columns)

    added = [*preparation.categories, *(order[0] for order in preparation.orders if order)]
    defaults = [name for name, reason in reasons.items() if reason is None]
    numbers = [name for name, column in columns.items() if column.is_numeric]
    chosen = list(dict.fromkeys(preparation.columns or [*(defaults or added or numbers), *added]))
    kinds = {}
    if is_guided and not preparation.columns:
        words = [name for name in columns if reasons[name] in (_TEXT, _CODED, _LABEL)]
        kinds = {name: "category" for name in words if name in numbers and columns[name].can_be_category()}
        chosen += [name for name in words if name not in chosen and columns[name].can_be_category()]
    for name in (name for name in chosen if name in columns and name not in (*added, *kinds)):
        if columns[name].is_numeric:
            kinds[name] = "number"
        elif automatic and columns[name].is_duration():
            kinds[name] = "duration"
        else:
            kinds[name] = "ordered" if automatic and is_ordered(name) else "category"

    fields: dict[str, Any] = {"kinds": tuple(kinds.items()), "columns": tuple(chosen)}
    if is_guided and not preparation.columns:
        roles = tuple((name, "clustered" if name in chosen else "describing") for name in columns)
        fields |= {"columns": None, "roles": roles}
    if preparation.truth == "auto":
        fields["truth"] = _truth(columns, {n: r for n, r in reasons.items() if n not in chosen or not r})
    return fields


def _label_rank(words: list[str]) -> int | None:
    *before, last = words
    is_suffix = _ID_WORDS.fullmatch(last) or _COUNTER_WORDS.fullmatch(last) or last == "name"
    word = before[-1] if before and is_suffix else last
    return _LABEL_WORDS.index(word) + 1 if word in _LABEL_WORDS else None


class _Column:
    def __init__(self, name: str, cells: pd.Series) -> None:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r" \(\d+\)$", "", name))
        self.name, self.cells, self.words = name, cells, re.findall(r"[^\W_]+", spaced.lower()) or [name]
        self.is_numeric, self.is_axis = cells.dtype.kind in "iuf", name.lower() in _AXES
        present = cells.dropna()
        values = present.to_numpy(np.float64) if self.is_numeric else np.empty(0)
        self.values = values = values[np.isfinite(values)]
        self.low, self.high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
        self.whole = bool(len(values) and np.all(values == np.rint(values)))
        self.sample = [] if self.is_numeric else [str(cell) for cell in present.iloc[:50]]
        self.is_dated = sum(bool(_WRITTEN_DATE.fullmatch(c[:60])) for c in self.sample) > 0.8 * len(
            self.sample
        )
        if self.is_numeric:
            self.count, self.distinct = len(values), len(pd.unique(values)) if self.whole else 0
        else:
            self.count, self.distinct = len(present), present.astype(str).nunique()
        self.unique = self.whole and self.distinct == self.count
        self.is_run = self.unique and self.count > 2 and self.high - self.low == self.count - 1
        most = min(200, max(self.count / 2, min(self.count - 1, 5)))
        self.has_classes = 2 <= self.distinct <= most and not self.is_dated
        self.has_few_values = 2 <= self.distinct <= min(12, self.count / 3) and self.low >= 0

    def can_be_category(self) -> bool:
        first = self.cells.dropna().iloc[:2000].astype(str)
        keys = {" ".join(unicodedata.normalize("NFC", cell).split()).casefold() for cell in first} - {""}
        return 2 <= len(keys) <= min(50, max(len(first) // 2, 5))

    def is_duration(self) -> bool:
        pattern = rf"{_DURATION}|\d+:[0-5]\d(:[0-5]\d(\.\d+)?)?" if _LASTING.search(self.name) else _DURATION
        fits = sum(bool(re.fullmatch(pattern, cell.strip())) for cell in self.sample)
        return self.cells.dtype.kind == "m" or fits > 0.8 * len(self.sample)

    def reason_by_name(self) -> str | None:
        *before, last = self.words
        if not self.count:
            return _OTHER
        if not self.is_numeric:
            if self.is_dated or _label_rank(self.words):
                return _DATE if self.is_dated else _LABEL
            if self.distinct == 1 < self.count:
                return _CONSTANT
            return _ID if _ID_WORDS.fullmatch(last) or all(map(str.isdigit, self.sample)) else _TEXT
        if re.fullmatch(r"membership_\d+( \(\d+\))?", self.name) and self.low >= 0 and self.high <= 1:
            return _OTHER
        if not self.whole:
            return None
        if _label_rank(self.words) and self.distinct <= 200 and not (last == "target" and self.high > 200):
            return _LABEL
        is_counter = bool(_COUNTER_WORDS.fullmatch(last))
        if _ID_WORDS.fullmatch(last) or self.words[0] == "id" or (last.endswith("id") and self.is_run):
            return _ID
        if is_counter and before and _COUNTED_THINGS.fullmatch(before[-1]):
            return _ID
        is_counter = is_counter or self.words in (["#"], ["unnamed", "0"])
        return _ID if is_counter and self.unique and (not before or self.is_run or last == "0") else None

    def reason_by_values(self, n_strays: int) -> str | None:
        n_rows, words = len(self.cells), set(self.words)
        if n_strays > max(2, n_rows / 5):
            return _OTHER
        if self.count < n_rows / 2:
            return _SPARSE
        if self.low == self.high:
            return _CONSTANT
        is_year = (
            words & {"year", "yr", "jahr", "année", "año", "年份"} and 1500 <= self.low <= self.high <= 2200
        )
        is_part = self.words in (["month"], ["day"]) and (
            self.low > 20_000 or 1 <= self.low <= self.high <= 31
        )
        if (words & {"date", "timestamp", "datetime"} and self.low > 10_000) or (
            self.whole and (is_year or is_part)
        ):
            return _DATE
        if self.is_axis or not self.unique:
            return None
        if self.is_run and self.count >= (5 if np.all(np.diff(self.values) == 1) else 20):
            return _ID
        return _ID if self._is_one_length(1e8) and self.count >= 20 else None

    def _is_one_length(self, least: float) -> bool:
        return bool(self.low >= least and int(np.log10(self.low)) == int(np.log10(self.high)))

    def disguise(self, is_first: bool, stands_out: bool, has_header: bool) -> str | None:
        """What whole numbers surely are, if no measurement."""
        if not self.whole or self.is_axis:
            return None
        if self._is_compact_date():
            return _DATE
        is_amount = any(map(_AMOUNT_WORDS.fullmatch, self.words))
        if self.has_classes and self.low >= 0 and not is_amount and self.distinct <= 60:
            if _CATEGORY_WORDS.fullmatch(self.words[-1]) or self.words[0] in ("region", "channel", "type"):
                return _CODED if self.high <= 24 or self.has_few_values else None
            if self.has_few_values and stands_out:
                return None
        is_unnamed = re.fullmatch(r"column 1|Unnamed: 0|\.\.\.1|X|V1|_c0|level_0|obs", self.name, re.I)
        if is_first and is_unnamed and self.unique and self.low >= 0 and self.count >= 8:
            return _ID if has_header or np.all(np.diff(self.values) > 0) else None
        return None

    def _is_compact_date(self) -> bool:
        if self.high < 10_000 or self.high > 1e14 or self.low < 0:
            return False
        is_called_date = set(self.words) & {"datum", "fecha", "data", "дата", "日期", "日付"}
        if is_called_date and self.low > 20_000 and self.high < 60_000:
            return True
        cells = [f"{value:.0f}" for value in pd.unique(self.values)[:500]]
        cells = [cell.zfill(len(cell) + len(cell) % 2) for cell in cells]
        return any(
            len(cells) >= enough and sum(not re.fullmatch(pattern, cell) for cell in cells) <= len(cells) / 20
            for pattern, enough in _COMPACT_DATES.items()
        )

    def stricter_reason(self) -> str | None:
        values, words, span = self.values, self.words, self.high - self.low
        size = max(abs(self.low), abs(self.high))
        is_slight = (size < 1e-12 and not values.all()) or (span <= 1e-6 * size and span < 1)
        if span <= 1e-13 * size or (is_slight and len(pd.unique(values)) <= min(12, len(values) / 3)):
            return _CONSTANT
        is_weight = {"weight", "weights", "wt", "w", "gewicht", "poids", "peso"}.intersection(words)
        if self.low < 0:
            return None
        if (is_weight and abs(values.mean() - 1) < 0.1) or _SAMPLING_WEIGHT.fullmatch(" ".join(words)):
            return _OTHER
        if not self.whole:
            return None
        (distinct, copies), count = np.unique(values, return_counts=True), self.distinct
        is_period = self.high <= _PERIOD_WORDS.get(words[-1], -1) and "per" not in words and len(words) <= 2
        if is_period and self.low >= 1 and count >= 0.8 * self.high:
            return _OTHER
        if count <= min(500, len(values) / 3) and all(_PERIOD_CODE.fullmatch(f"{v:.0f}") for v in distinct):
            return _OTHER
        is_dealt_out = copies.min() >= 2 and copies.var() < 0.1 * copies.mean() and span < 1.3 * count
        is_dealt_out &= not any(re.fullmatch(r"age|rank|\w+(cile|tile)", word) for word in words)
        if count > 12 and (
            _HOLDERS.fullmatch(" ".join(words)) or _GLUED_ID.fullmatch(words[-1]) or is_dealt_out
        ):
            return _ID
        if words[-1] in ("postal", "plz", "fips", "prefix", "areacode"):
            return _CODED
        steps = np.diff(distinct)
        grid = np.gcd.reduce(steps.astype(np.int64)) if self.high < 2**53 else 1
        if self.unique:
            middle = distinct[3 * count // 4] - distinct[count // 4]
            is_even = (
                np.abs(distinct - np.linspace(self.low, self.high, count)).max() < 1.6 * span / count**0.5
            )
            is_drawn = count >= 30 and is_even and self._is_one_length(1e6)
            return _ID if (count / 2) ** 2 / (2 * middle / grid) > 10 or is_drawn else None
        is_scattered = 2 < count <= len(values) / 8 and grid == 1 and np.median(steps) > 4
        return _CODED if is_scattered and self._is_one_length(100) else None


def _plain_reasons(columns: Mapping[str, _Column], table: Any) -> _Reasons:
    reasons = {name: column.reason_by_name() for name, column in columns.items()}
    candidates = [name for name, reason in reasons.items() if reason is None]
    doubts = {name: columns[name].reason_by_values(table.strays.get(name, 0)) for name in candidates}
    doubts = {name: doubt for name, doubt in doubts.items() if doubt}
    if len(candidates) > 2 and candidates[-1] == list(columns)[-1] and _LABEL not in reasons.values():
        *others, last = (columns[name] for name in candidates)
        is_y = last.name.lower() == "y" and all(other.name.lower() != "x" for other in others)
        is_last = table.options.header is False and not any(other.has_classes for other in others)
        is_small = last.distinct <= len(last.cells) / 5 and last.high - last.low <= last.distinct
        if last.has_classes and is_small and (is_y or is_last):
            doubts.setdefault(last.name, _LABEL)
    nothing_else = all(reason in (None, _LABEL) for reason in reasons.values())
    if len(candidates) == 2 and (nothing_else or all(columns[name].is_axis for name in candidates)):
        doubts = {}
    elif len(doubts) == len(candidates):
        varied = any(doubt != _CONSTANT for doubt in doubts.values())
        doubts = {name: doubt for name, doubt in doubts.items() if varied and doubt == _CONSTANT}
    reasons |= doubts

    chosen = [columns[name] for name in candidates if not reasons[name]]
    stands_out = sum(column.has_few_values for column in chosen) <= min(len(chosen) / 2, 12)
    first, has_header = next(iter(columns), None), table.options.header is not False
    disguises = {each.name: each.disguise(each.name == first, stands_out, has_header) for each in chosen}
    if table.options.rules > 1 and not all(disguises.values()):
        reasons |= disguises
    return reasons | {name: reason for name, reason in table.known_columns.items() if name in reasons}


def _stricter_reasons(columns: Mapping[str, _Column], plain: _Reasons, known: Mapping[str, Any]) -> _Reasons:
    reasons = dict(plain)
    for name, column in columns.items():
        if plain[name] is None and name not in known and not column.is_axis:
            reasons[name] = column.stricter_reason()
        elif not column.is_numeric and plain[name] in (_TEXT, _DATE) and column.is_duration():
            reasons[name] = None
    n_numbers = list(reasons.values()).count(None)
    words = [columns[name] for name, reason in reasons.items() if reason == _TEXT and n_numbers <= 2]
    words = [each for each in words if each.count >= len(each.cells) / 2 and each.can_be_category()]
    if len(words) >= 3 * n_numbers:
        reasons |= {each.name: None for each in words}
    return reasons if n_numbers or words else plain


def _truth(columns: Mapping[str, _Column], reasons: _Reasons) -> str | None:
    if labels := [name for name, reason in reasons.items() if reason == _LABEL and columns[name].has_classes]:
        return min(labels, key=lambda name: _label_rank(columns[name].words) or len(_LABEL_WORDS) + 1)
    texts = [name for name in reasons if columns[name].has_classes and not columns[name].is_numeric]
    return texts[0] if texts and texts == list(reasons)[-1:] else None
