"""What a plot can draw. Each mark declares its channels, and the function of its name in web/ draws it.

Places are (n, 2) arrays in the plot's own units; sizes are in pixels unless said otherwise.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .wire import Varying

Numbers = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Ink = int | Literal["text", "muted", "accent"]
"""A cluster's number (−1 is grey), or a colour of the theme."""


@dataclass(frozen=True)
class Mark:
    hidden: Varying[bool] = field(default=False, kw_only=True)


@dataclass(frozen=True)
class Points(Mark):
    """Markers in the colour and shape of their cluster; grey without one."""

    xy: Varying[Numbers]
    labels: Varying[Integers | None] = None
    soft: bool = False
    """Mix the colours by the memberships at the player's τ."""
    shares: Varying[Integers | None] = None
    """Or by these: (n, k), out of 255."""
    hollow: Varying[Integers | None] = None
    """1 for each marker that is only outlined."""
    radius: float | None = None
    """By default it suits the number of points."""
    rows: Integers | None = None
    """The table's row for each point, where that is not its own place."""
    row_names: Sequence[str] | None = None
    """What a tip calls each point, if not by its row."""
    names: Sequence[str] | None = None
    """What a tip calls each cluster."""
    pick: str | None = None
    """The event that a click sends, with the row as its `index`."""


@dataclass(frozen=True)
class Edges(Mark):
    """Lines between `pairs` of places, in one ink or that of the first one's label."""

    xy: Varying[Numbers]
    pairs: Varying[Integers]
    labels: Varying[Integers | None] = None
    strength: Varying[Integers | None] = None
    """Of each line, from 0 to 255."""
    ink: Ink | None = None
    dashed: bool = False
    width: float = 1


@dataclass(frozen=True)
class Regions(Mark):
    """The region nearest to each centre."""

    xy: Varying[Numbers]
    offsets: Varying[Numbers | None] = None
    """Added to each centre's squared distances."""
    outline: bool = False


@dataclass(frozen=True)
class Field(Mark):
    """Membership at each place p: the softmax of −(curvature·‖p − xy‖² + slope·(p − xy) + offset)/τ."""

    xy: Varying[Numbers]
    offsets: Varying[Numbers]
    curvature: Varying[Numbers | None] = None
    slope: Varying[Numbers | None] = None
    tau: Varying[float | None] = None
    """The player's unless given; 0 is a hard choice."""
    show: int | str = "blend"
    """One cluster's number, "blend" or "entropy"."""
    strength: float = 1
    """Scales the blend's opacity."""
    numbers: Integers | None = None
    """The cluster that each centre stands for, where that is not its own place."""


@dataclass(frozen=True)
class Centres(Mark):
    """Numbered centres."""

    xy: Varying[Numbers]
    trail: Sequence[Numbers] = ()
    """Their places on every frame, of which the earlier ones are drawn."""
    numbers: Integers | None = None
    radius: float = 11
    drag: Varying[Literal["place", "probe"] | None] = None
    """Whether dragging one places it, or shows how far `sse` would rise."""
    sse: Varying[float | None] = None


@dataclass(frozen=True)
class Ellipses(Mark):
    """Outlines in one ink, or each in its cluster's."""

    shapes: Varying[Numbers]
    """(k, 5): x, y, both half-axes in the plot's units, and the angle."""
    ink: Ink | None = None
    dashed: bool = False
    width: float | None = None


@dataclass(frozen=True)
class Rings(Mark):
    """Rings that single points out."""

    xy: Varying[Numbers]
    radius: float = 9


@dataclass(frozen=True)
class Line(Mark):
    xy: Varying[Numbers]
    upto: Varying[int | None] = None
    """The curve is faint beyond this many points, and the last of them is marked."""
    ink: Ink = "text"
    stairs: bool = False
    dots: bool = False
    dashed: bool = False


@dataclass(frozen=True)
class Bars(Mark):
    """Bars up to each place, from its `base` or from 0."""

    xy: Varying[Numbers]
    base: Varying[Numbers | None] = None
    inks: Varying[Sequence[Ink]] = (-1,)
    """Repeated if too few."""
    current: Varying[int | None] = None
    """The one that is outlined."""
    width: float = 0.72
    """In the plot's units."""
    tips: Varying[Sequence[str] | None] = None
    pick: str | None = None


@dataclass(frozen=True)
class Rules(Mark):
    """Dashed lines right across the plot."""

    x: Varying[Sequence[float]] = ()
    y: Varying[Sequence[float]] = ()
    ink: Ink = "muted"


@dataclass(frozen=True)
class Handle(Mark):
    """A line across the plot, which is dragged up and down. Letting go sends `event`, with its `value`."""

    y: Varying[float]
    text: Varying[str]
    event: str
    stops: Numbers | None = None
    """The least y of each frame. Dragging then goes from frame to frame, and `value` is the frame."""
    curve: Numbers | None = None
    hint: str = ""
    """Said while dragging, with the {value}, and the {share} of `curve` that is no higher."""


@dataclass(frozen=True)
class Dendrogram(Mark):
    """Merges from the lowest up: faint, but in their clusters' colours below the `cut`."""

    merges: Numbers
    """(n, 5): x and y at the foot of the left leg, the same for the right, and the height."""
    labels: Varying[Integers]
    """(n, 2): each leg's cluster."""
    upto: Varying[int]
    """How many have happened. The last of them is marked."""
    cut: Varying[float]


@dataclass(frozen=True)
class Labels(Mark):
    """Text, `rise` above each place."""

    xy: Varying[Numbers]
    texts: Varying[Sequence[str]]
    inks: Varying[Sequence[Ink] | None] = None
    """Puts each text in a box of that colour."""
    rise: float = 0
    size: float = 11.5
    pick: str | None = None


@dataclass(frozen=True)
class Image(Mark):
    """Cells of strength 0 to 255, `width` to a row, each centred on (its column, its row)."""

    cells: Varying[Integers]
    width: int
    labels: Varying[Integers | None] = None
    """Gives each row its cluster's colour."""
    ink: int | None = None


@dataclass(frozen=True)
class Matrix(Mark):
    """The n × k memberships at the player's τ."""

    order: Integers
    """The points from top to bottom."""
    rows: Integers
