"""Which columns are measurements. Stricter than `describe_columns`, whose choices stored links rely on."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ..categories import can_be_category
from ..columns import AXES, CODED, CONSTANT, DATE, ID, TEXT, ColumnInfo, name_words
from ..decisions import MOST_NAMED, Decision
from ..durations import duration_unit
from ..recipe import Floats
from ..table import Table
from ..wording import named

WEIGHT, PERIOD = "sampling weight", "year or period"
_SURE_WEIGHT = re.compile(
    r"(.* )?(survey|sampl\w*|design|person|household|hh|respondent|case|pop\w*|raking|raked|post ?strat\w*|"
    r"panel|expansion|analysis) ?(weights?|wts?|wgts?|factor)( .*)?|"
    r"[pad]weight|\w*wgh?t\w*|(per|hh)wt|wt(int|mec)\w+"
)
_ANY_WEIGHT = {"weight", "weights", "wt", "w", "gewicht", "poids", "peso"}
_PERIOD_WORDS = {"month": 12, "quarter": 4, "qtr": 4, "week": 53, "weekday": 7, "period": 60, "wave": 60}
"""Each with its highest code."""
_PERIOD_CODE = re.compile(r"(19[5-9]|20[0-3])\d([1-4]|[0-4]\d|5[0-3])?")
"""A year, alone or with its quarter, month or week."""
_HOLDERS = {
    "customer",
    "client",
    "user",
    "member",
    "patient",
    "respondent",
    "participant",
    "subject",
    "student",
}
_HOLDERS |= {
    "employee",
    "household",
    "person",
    "account",
    "invoice",
    "kunde",
    "cliente",
    "cust",
    "acct",
    "ref",
}
_RUN_IN_ID = re.compile(r"\w+code|(?!(b|k|m|gr|lip|cov|hum|sol|rap|val)id$)\w*(?<![aou])(?<!ac)id")
"""As "userid" and "storecode", but not "paid" or "lipid"."""
_RANKS = re.compile(r"age|rank|\w+(cile|tile)")
"""Measurements that can be shared out evenly."""
_PLACE_CODES = {"postal", "plz", "fips", "prefix", "areacode"}


def hardly_varies(values: Floats) -> bool:
    """Whether the values differ by no more than rounding errors, of 32-bit floats too."""
    size, span = float(np.abs(values).max()), float(np.ptp(values))
    if span <= 1e-13 * size:
        return True
    # The remains of a subtraction that should give zero.
    is_dust = size < 1e-12 and not values.all()
    return (is_dust or (span <= 1e-6 * size and span < 1)) and len(pd.unique(values)) <= min(
        12, len(values) / 3
    )


def measurements(table: Table, infos: Mapping[str, ColumnInfo]) -> dict[str, ColumnInfo]:
    """`infos`, with more numbers left out, durations taken in, and words too if there is little else."""
    frame, judged = table.data, dict(infos)
    numbers = {
        name: frame[name].dropna().to_numpy(np.float64)
        for name, info in infos.items()
        if info.left_out is None and name.lower() not in AXES and name not in table.known_columns
    }
    numbers = {name: values[np.isfinite(values)] for name, values in numbers.items()}
    for name, values in numbers.items():
        if len(values) and (reason := _reason(name, values)):
            judged[name] = replace(infos[name], left_out=reason, doubt=None)
        elif infos[name].doubt == CODED and re.search(r"[^aisu]s$", name_words(name)[-1]):
            judged[name] = replace(infos[name], doubt=None)  # A plural, such as "calls", is a count.
    for name, info in infos.items():
        if not info.numeric and info.left_out in (TEXT, DATE) and duration_unit(name, frame[name]):
            judged[name] = ColumnInfo(True, None, False)

    n_numbers = sum(info.left_out is None for info in judged.values())
    words = [name for name, info in judged.items() if info.left_out == TEXT] if n_numbers <= 2 else []
    words = [name for name in words if frame[name].count() >= len(frame) / 2 and can_be_category(frame[name])]
    if len(words) >= 3 * n_numbers:
        judged |= {name: replace(infos[name], left_out=None) for name in words}
    return judged if n_numbers or words else dict(infos)


def _reason(name: str, values: Floats) -> str | None:
    words = name_words(name)
    if hardly_varies(values):
        return CONSTANT
    averages_one = abs(values.mean() - 1) < 0.1 and _ANY_WEIGHT.intersection(words)
    if values.min() >= 0 and (averages_one or _SURE_WEIGHT.fullmatch(" ".join(words))):
        return WEIGHT
    if values.min() < 0 or (values != np.rint(values)).any():
        return None
    distinct, copies = np.unique(values, return_counts=True)
    low, high, count = distinct[0], distinct[-1], len(distinct)
    is_named = high <= _PERIOD_WORDS.get(words[-1], -1) and "per" not in words and len(words) <= 2
    repeats = count <= len(values) / 3
    if (is_named and low >= 1 and count >= 0.8 * high) or (
        repeats and count <= 500 and all(_PERIOD_CODE.fullmatch(f"{value:.0f}") for value in distinct)
    ):
        return PERIOD
    is_holder = len(words) == 1 and words[0] in _HOLDERS
    # Chance would leave the counts of a measurement's values further apart.
    is_dealt_out = copies.min() >= 2 and copies.var() < 0.1 * copies.mean() and high - low < 1.3 * count
    if count > 12 and (
        is_holder
        or _RUN_IN_ID.fullmatch(words[-1])
        or (is_dealt_out and not any(map(_RANKS.fullmatch, words)))
    ):
        return ID
    if words[-1] in _PLACE_CODES:
        return CODED
    steps = np.diff(distinct)
    grid = np.gcd.reduce(steps.astype(np.int64)) if high < 2**53 else 1
    same_length = low >= 100 and int(np.log10(low)) == int(np.log10(high))
    if count == len(values):
        # Among so many measurements this close together, about this many pairs would be equal.
        middle = distinct[3 * count // 4] - distinct[count // 4]
        is_even = (
            count >= 30
            and np.abs(distinct - np.linspace(low, high, count)).max() < 1.6 * (high - low) / count**0.5
        )
        return (
            ID
            if (count / 2) ** 2 / (2 * middle / grid) > 10 or (same_length and low >= 1e6 and is_even)
            else None
        )
    # A measurement repeats only where its values crowd together. Codes repeat though far apart.
    is_scattered = count > 2 and grid == 1 and np.median(steps) > 4
    return CODED if same_length and is_scattered and count <= len(values) / 8 else None


def column_decisions(
    infos: Mapping[str, ColumnInfo], chosen: tuple[str, ...], truth: str | None, row_names: str | None
) -> Iterator[Decision]:
    """About the default columns: those that are left out, and the words that are not."""
    unused: dict[str, list[str]] = {}
    for name, info in infos.items():
        # A doubt is a warning already, and nobody expects the rows' names to be clustered.
        if info.left_out and not info.doubt and (info.numeric or name not in (truth, row_names)):
            unused.setdefault(info.left_out, []).append(name)
    if unused:
        reasons = "; ".join(f"{named(names, MOST_NAMED // 2)} ({reason})" for reason, names in unused.items())
        columns = tuple(name for names in unused.values() for name in names)
        numbers = [name for name in columns if infos[name].numeric and infos[name].left_out != CONSTANT]
        undo = ("Cluster the numbers too", {"columns": [*chosen, *numbers]}) if numbers else ()
        yield Decision("left out", columns, f"Not clustered: {reasons}.", *undo)
    if words := tuple(name for name, info in infos.items() if not info.numeric and info.left_out is None):
        sentence = f"The table has few numbers, so its words are clustered: {named(words, MOST_NAMED)}."
        rest = [name for name in chosen if name not in words]
        yield Decision("words", words, sentence, *(("Use numbers only", {"columns": rest}) if rest else ()))
