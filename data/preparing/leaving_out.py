"""Leaving rows out: by name, such as "World" among the countries, or all but a selection."""

import base64
import re
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms import UserError

from ..columns import naming_column, profile_columns
from ..columns.profile import NOT_SELECTED
from ..columns.vocabulary import GROUP_OF_ROWS
from ..columns.words import word_key, words_of
from ..conditions import AnyOf, Narrowing
from ..notices import Notice
from ..reading.currencies import CURRENCY_DOUBTS, currencies_of
from ..table import Table
from ..wording import named, quoted

AnyTable = TypeVar("AnyTable", bound=Table)
BY_NAME = "left out by name"


@dataclass(frozen=True)
class Only:
    """A selection of a table's rows, to be worked on alone. It holds their positions, and not their cells."""

    label: str
    """What the selection is, in words."""
    packed: str
    """A bit for each row of the table, deflated."""
    n_rows: int
    any_of: AnyOf = field(default=(), repr=False)
    """The conditions on the table's columns by which it was made, to narrow later rows in the same way."""

    @classmethod
    def of(cls, mask: ArrayLike, label: str, any_of: AnyOf = ()) -> Self:
        """`mask` is true for each row of the table's frame that is kept."""
        mask = np.asarray(mask, dtype=bool)
        packed = base64.b64encode(zlib.compress(np.packbits(mask).tobytes())).decode()
        return cls(label, packed, len(mask), any_of)

    def mask(self, n_rows: int) -> NDArray[np.bool_]:
        try:
            bits = zlib.decompressobj().decompress(base64.b64decode(self.packed), n_rows // 8 + 2)
        except (ValueError, zlib.error):
            bits = b""
        if self.n_rows != n_rows or len(bits) != -(-n_rows // 8):
            raise UserError(
                f"The selection {quoted(self.label)} was made on other rows. Go back to all rows."
            )
        return np.unpackbits(np.frombuffer(bits, np.uint8), count=n_rows).astype(bool)

    def applied(self, table: AnyTable) -> AnyTable:
        mask = self.mask(len(table.frame))
        if not (mask & table.is_data).any():
            raise UserError(f"The selection {quoted(self.label)} has no rows. Select some first.")
        table = table.leaving_out(np.flatnonzero(~mask), NOT_SELECTED)
        notices = tuple(each for each in table.notices if _still_holds(each, table))
        return replace(table, notices=notices, narrowing=Narrowing(self.label, self.any_of))


def _still_holds(notice: Notice, table: Table) -> bool:
    """Selecting the rows of one currency settles the doubt about several."""
    if notice.kind not in CURRENCY_DOUBTS or notice.columns[0] not in table.frame:
        return True
    return bool(currencies_of(table, notice.columns[0])[table.is_data].nunique() > 1)


def without_names(table: AnyTable, names: Sequence[str], row_names: str | None = "auto") -> AnyTable:
    """The table with these rows marked as left out. `row_names` is the column that names them."""
    if not (names := [names] if isinstance(names, str) else list(map(str, names))):
        return table
    if row_names == "auto":
        row_names = naming_column(table.frame, profile_columns(table))
    if row_names not in table.frame:
        raise UserError("No column names the rows, so none can be left out by name. Choose the row names.")
    codes, words = words_of(table.frame[row_names])
    places = {word_key(word): place for place, word in enumerate(words)}
    if unknown := [name for name in names if word_key(name) not in places]:
        raise UserError(
            f"No row is called {named(unknown)} in {named([str(row_names)])}. Check the spelling."
        )
    rows = np.flatnonzero(np.isin(codes, [places[word_key(name)] for name in names]))
    return table.leaving_out(rows, BY_NAME)


def likely_groups(names: Collection[str]) -> list[str]:
    """The names that sound like a total or a group of the other rows: "Euro area", "South Asia"."""
    bare = {name: " ".join(re.findall(r"\w+", name.split(" (")[0].lower())) for name in names}
    found = [name for name in names if GROUP_OF_ROWS.fullmatch(bare[name])]
    return found if len(found) < len(names) / 3 else []
