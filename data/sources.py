"""Where a table comes from: an example, a drawing or a file. Each is small, immutable and fits in a link."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms import UserError

from . import ReadOptions, Table, read_table, table_from_frame
from .examples import EXAMPLES
from .keys import digest

GRID = (4000, 4000)
"""Cells across and up the pad. Each fits 12 bits, so a link holds a point in 3 bytes without loss."""
_DATA_CELLS = (3000, 1800)
"""The middle part that data is fitted into, leaving paper around it on screens of any shape."""
MAX_DRAWN = 10_000


@dataclass(frozen=True)
class ExampleSource:
    name: str = "blobs"
    size: int | None = None
    noise: float = 1.0
    seed: int = 0
    private = False

    @property
    def key(self) -> str:
        return digest(self)

    def table(self) -> Table:
        example = EXAMPLES[self.name]
        return table_from_frame(example.rows(self.size, self.noise, self.seed), example.title)


@dataclass(frozen=True)
class Drawing:
    cells: tuple[int, ...] = ()
    """x and y in turn, in whole cells of the grid."""
    origin: tuple[float, ...] = (-12.0, -15.0)
    step: tuple[float, ...] = (0.01, 0.01)
    names: tuple[str, ...] = ("x", "y")
    private: bool = False
    """True if it began as uploaded rows, which enter a link only with consent."""

    def __post_init__(self) -> None:
        if len(self.cells) % 2 or len(self.cells) > 2 * MAX_DRAWN:
            raise UserError(f"A drawing has at most {MAX_DRAWN:,} points.")
        if not all(type(cell) is int and 0 <= cell <= GRID[i % 2] for i, cell in enumerate(self.cells)):
            raise UserError("A drawn point lies outside the pad.")
        if not len(self.origin) == len(self.step) == len(set(self.names)) == len(self.names) == 2:
            raise UserError("A drawing has two axes.")

    @classmethod
    def of_points(cls, xy: NDArray[np.float64], names: tuple[str, ...], private: bool) -> Self:
        """Put 2-D points on a pad with room around them. The grid is decimal, so typed values stay exact."""
        xy = xy[np.linspace(0, len(xy) - 1, min(len(xy), MAX_DRAWN)).astype(int)]
        spans = np.where(np.ptp(xy, axis=0) > 0, np.ptp(xy, axis=0), np.ptp(xy, axis=0).max() or 1.0)
        step = np.array([_round_up(span / cells) for span, cells in zip(spans, _DATA_CELLS, strict=True)])
        if step.max() <= 10 * step.min():
            step[:] = step.max()
        corner = np.floor((xy.min(axis=0) + xy.max(axis=0)) / 2 / step - np.array(GRID) / 2)
        cells = np.clip(np.rint(xy / step - corner), 0, GRID).astype(int).ravel().tolist()
        return cls(tuple(cells), tuple((corner * step).tolist()), tuple(step.tolist()), names, private)

    def holding(self, xy: NDArray[np.float64]) -> Self:
        """These points in place of its own, on the same sheet if they fit on it."""
        if len(xy) > MAX_DRAWN:
            raise UserError(f"A drawing has at most {MAX_DRAWN:,} points.")
        cells = np.rint((xy - self.origin) / self.step)
        if np.all((cells >= 0) & (cells <= GRID)):
            return replace(self, cells=tuple(cells.astype(int).ravel().tolist()))
        return self.of_points(xy, self.names, self.private)

    @cached_property
    def key(self) -> str:
        return digest(self)

    def table(self) -> Table:
        columns = {}
        for axis, (name, origin, step) in enumerate(zip(self.names, self.origin, self.step, strict=True)):
            decimals = -math.floor(math.log10(step) + 1e-9)
            columns[name] = np.round(origin + step * np.array(self.cells[axis::2], dtype=float), decimals)
        return table_from_frame(pd.DataFrame(columns), "Your drawing")


def _round_up(value: float) -> float:
    """The next of 1, 2, 5, 10, 20, …, in either direction from 1."""
    power = math.floor(math.log10(value))
    return next(step for digit in (1, 2, 5, 10) if (step := float(f"{digit}e{power}")) >= value)


@dataclass(frozen=True)
class Upload:
    content: bytes = field(repr=False)
    name: str
    options: ReadOptions = field(default_factory=ReadOptions)
    private: bool = True
    typed: bool = False
    """Pasted or edited in the app, so that the user has no file of it."""
    hosted: str = ""
    """Its `content_id`, if it is one of the host's own tables. Links then leave its content out."""

    @cached_property
    def key(self) -> str:
        return digest(self.content_id, self.name, self.options, self.private, self.typed, self.hosted)

    @cached_property
    def content_id(self) -> str:
        return self.hosted if self.hosted and self.content else digest(self.content)

    def table(self) -> Table:
        return read_table(self.content, self.name, self.options)


Source = ExampleSource | Drawing | Upload
