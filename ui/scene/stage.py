"""A scene: a sentence for each frame, over a grid of plots and sheets."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from .marks import Integers, Mark, Numbers
from .wire import Varying

Legend = Sequence[tuple[int, str]]
"""Clusters' numbers and names."""


@dataclass(frozen=True)
class Axis:
    range: tuple[float, float]
    label: str = ""
    _: KW_ONLY
    log: bool = False
    whole: bool = False
    """Ticks stand only at whole numbers."""
    hidden: bool = False
    cells: bool = False
    """Its ticks stand in the middles of cells, so no lines are ruled through them."""
    names: Sequence[str] | None = None
    """The ticks at 0, 1, 2…"""


@dataclass(frozen=True)
class Panel:
    area: str
    """Its name in the scene's grid."""
    title: Varying[str]


@dataclass(frozen=True)
class Plot(Panel):
    x: Varying[Axis]
    y: Varying[Axis]
    layers: Sequence[Mark]
    """From the bottom up."""
    _: KW_ONLY
    legend: Varying[Legend | None] = None
    seek: Numbers | Integers | None = None
    """Each frame's x, so that a click goes to the nearest frame."""
    equal: bool = False
    """One unit is equally long on both axes."""
    zoom: bool = False
    wide: bool = False
    """Gets more room on a phone."""


@dataclass(frozen=True)
class Sheet(Panel):
    """Rows of text."""

    rows: Varying[Sequence[Sequence[str]]] = ()
    _: KW_ONLY
    header: Varying[Sequence[str] | None] = None
    active: Varying[int | None] = None
    foot: Varying[str] = ""
    point: int | None = None
    """Fills the sheet with this point's softmax arithmetic at the player's τ."""


@dataclass(frozen=True)
class Grid:
    """A CSS grid: each row's areas by name, and the sizes."""

    areas: Sequence[str] = ("main",)
    columns: str = "1fr"
    rows: str = "none"


@dataclass(frozen=True)
class Action:
    """A button, which sends the event `name`."""

    name: str
    label: Varying[str]


@dataclass(frozen=True)
class Temperature:
    """Makes τ the timeline."""

    low: float
    high: float
    k: int
    distances: Numbers
    """(n, k), squared, of the drawn points."""


@dataclass(frozen=True)
class Scene:
    captions: Sequence[str]
    """One sentence for each frame."""
    panels: Sequence[Panel]
    grid: Grid = Grid()
    _: KW_ONLY
    note: str = ""
    invitation: str = ""
    """What to click or drag, where the server must answer. A saved page leaves it out."""
    counter: Sequence[str] | None = None
    """What the play bar calls each frame, if not its number."""
    pace: int = 900
    """Milliseconds a frame."""
    actions: Sequence[Action] = ()
    temperature: Temperature | None = None

    def __post_init__(self) -> None:
        if lost := {panel.area for panel in self.panels} - set(" ".join(self.grid.areas).split()):
            raise LookupError(f"The grid has no area named {min(lost)!r}.")
