"""Leaving rows out by name, such as "World" among the countries."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from algorithms import UserError

from .categories import likely_row_names
from .columns import describe_columns
from .recipe import word_key, words_of
from .table import Table
from .wording import named, quoted

AnyTable = TypeVar("AnyTable", bound=Table)
BY_NAME = "left out by name"
_PARTS = r"(north|south|east|west)(ern)?|central|middle|latin|sub saharan|and|the"
_REGIONS = r"africa|americas?|asia|europe|oceania|pacific|caribbean|baltics"
_GROUP = re.compile(
    r".*\b(world|global|total|average|all|other|income|countries|economies|members|area|union|"
    r"small states|situations|dividend|excluding|only|blend|not classified)\b.*"
    rf"|(?!south africa$)(({_PARTS}) )*({_REGIONS})( ({_PARTS}|{_REGIONS}))*"
)


def without_names(table: AnyTable, names: Sequence[str], row_names: str | None = "auto") -> AnyTable:
    """The table with these rows marked as left out. `row_names` is the column that names them."""
    if not (names := [names] if isinstance(names, str) else list(map(str, names))):
        return table
    if row_names == "auto":
        row_names = likely_row_names(table.frame, describe_columns(table), ())
    if row_names not in table.frame:
        raise UserError("No column names the rows, so none can be left out by name. Choose the row names.")
    codes, words = words_of(table.frame[row_names])
    places = {word_key(word): place for place, word in enumerate(words)}
    if unknown := [name for name in names if word_key(name) not in places]:
        raise UserError(
            f"No row is called {named(unknown)} in {named([str(row_names)])}. Check the spelling."
        )
    rows = np.flatnonzero(np.isin(codes, [places[word_key(name)] for name in names]))
    return replace(
        table,
        left_out_rows={**dict.fromkeys(rows.tolist(), BY_NAME), **table.left_out_rows},
        warnings=tuple(each for each in table.warnings if not is_only_about(each, names)),
    )


def is_only_about(warning: str, names: Collection[str]) -> bool:
    """Whether all that a warning quotes are these rows' names, so that leaving them out settles it."""
    mentioned = set(re.findall("“.*?”", warning))
    return bool(mentioned) and mentioned <= set(map(quoted, names))


def likely_groups(names: Collection[str]) -> list[str]:
    """The names that sound like a total or a group of the other rows: "Euro area", "South Asia"."""
    found = [
        word for word in names if _GROUP.fullmatch(" ".join(re.findall(r"\w+", word.split(" (")[0].lower())))
    ]
    return found if len(found) < len(names) / 3 else []
