"""The settings that pages share, and the table of all settings, which links are checked against."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from algorithms import UserError
from data.checks import Choice, Number, Switch, Text

from .catalog import CATALOG, METHODS, PAGED
from .specs import MAX_K, MAX_SEED, ROW_NUMBER, Setting

PAGES = tuple(PAGED)

K = Setting("k", Number(4, 1, MAX_K))
SEED = Setting("seed", Number(0, 0, MAX_SEED))
ROW = Setting("row", ROW_NUMBER, about_data=True)
TABLES = Setting("tables", Switch(False))
PRESENTING = Setting("presenting", Switch(False))
LESSON = Setting("lesson", Text(40, "abcdefghijklmnopqrstuvwxyz0123456789-"))
CLUSTERER = Setting(
    "clusterer",
    Choice({key: each.usual_name for key, each in METHODS.items() if each.clusterer}),
)
_METHOD = Choice({key: each.usual_name for key, each in METHODS.items()})
COMPARE_A = Setting("compare_a", _METHOD.starting_at("kmeans"))
COMPARE_B = Setting("compare_b", _METHOD.starting_at("ercan"))

_ALL: tuple[Setting[Any], ...] = (
    *(K, SEED, ROW, TABLES, PRESENTING, LESSON, CLUSTERER, COMPARE_A, COMPARE_B),
    *(page.view for _, page in PAGED.values() if page.view),
    *(setting for entry in CATALOG for setting in entry.settings),
)
SETTINGS = {setting.name: setting for setting in _ALL}


def complete(changes: Any) -> dict[str, Any]:
    """All the settings, given those that differ from the defaults. Raises UserError for a bad one."""
    if not isinstance(changes, Mapping) or set(changes) - set(SETTINGS):
        raise UserError("It has a setting that this app does not know.")
    return dict(
        each.to(changes[name]) if name in changes else each.reset() for name, each in SETTINGS.items()
    )


def changed(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value != SETTINGS[name].spec.default}


def _words(text: str, whole: bool) -> Iterator[str]:
    for word in re.split(r"[;\s]", text):
        word = word.strip(",")
        pair = re.fullmatch(r"(-?\d+),(\d+)", word)
        if pair and ";" in text:
            yield word
        elif pair and not whole:
            one, two = (joint.join(pair.groups()) for joint in (".", ", "))
            raise UserError(f"Is “{word}” one number or two? Type {one} for one, or {two} for two.")
        else:
            yield from filter(None, word.split(","))


def parse_numbers(text: str, whole: bool) -> tuple[Any, ...]:
    """Numbers typed with commas, semicolons or spaces between them. With semicolons, 0,5 is a half."""
    numbers = []
    for word in _words(text, whole):
        try:
            numbers.append(int(word) if whole else float(word.replace(",", ".")))
        except ValueError:
            numbers.append(math.nan)
        if not abs(numbers[-1]) < math.inf:
            example = "0, 1, 14" if whole else "0.1, 0.5, 0.9"
            raise UserError(
                f"“{word}” is not a {'whole ' if whole else ''}number. Type a list such as {example}."
            )
    return tuple(numbers)
