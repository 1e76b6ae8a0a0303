"""Which columns of a matrix belong to one variable of the table, and what kind of variable it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .common import UserError

VariableKind = Literal["number", "category", "flags", "circle", "place"]


@dataclass(frozen=True)
class Variable:
    """The columns `start` to `stop` of X. They may be shifted and scaled.

    | kind | Columns |
    |---|---|
    | "number" | One |
    | "category" | One for each level, higher where the row has it. Two levels have a single column |
    | "flags" | As for a category, but a row may have any number of them, as with tags |
    | "circle" | The cosine and the sine of an angle |
    | "place" | Two or three, in one unit of distance |
    """

    kind: VariableKind
    start: int
    stop: int
    weight: float = 1.0
    """The weight that a user gave it. X is scaled by it already, but a likelihood ignores scale."""
    is_yes_no: bool = False
    """Whether it is a category whose one column is higher for a yes."""

    @property
    def span(self) -> slice:
        return slice(self.start, self.stop)

    @property
    def is_discrete(self) -> bool:
        return self.kind in ("category", "flags")


def check_variables(variables: Sequence[Variable] | None, n_columns: int) -> tuple[Variable, ...]:
    """By default every column is a number."""
    if variables is None:
        return tuple(Variable("number", column, column + 1) for column in range(n_columns))
    covered = sorted(column for each in variables for column in range(each.start, each.stop))
    if covered != list(range(n_columns)) or any(each.start >= each.stop for each in variables):
        raise UserError(f"variables must cover each of the {n_columns} columns exactly once.")
    return tuple(variables)


def check_known(known: ArrayLike | None, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """By default every value was measured."""
    if known is None:
        return np.broadcast_to(True, shape)
    if np.shape(known) != shape:
        raise UserError(f"known must have the shape of X, {shape}; got {np.shape(known)}.")
    return np.asarray(known, dtype=bool)
