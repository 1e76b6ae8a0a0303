"""What the last run put on the screen, kept to make sense of the visitor's next action."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ui.scene.fits import Result
from ui.scene.stage import Scene

from .events import Event, Handler


@dataclass(frozen=True, eq=False)
class Offered:
    """The results of a page, made when they are asked for from the player's position."""

    page: str
    dataset_key: str
    makers: Sequence[Callable[[float | None], Result]]
    position: float | None
    run: str = ""
    ending: bool = False
    """Whether the first is the end of a run, whatever the position."""

    @property
    def subject(self) -> tuple[str, str, str]:
        return self.page, self.dataset_key, self.run

    def first(self) -> Result:
        return self.makers[0](self.position)


@dataclass(slots=True)
class Screen:
    page: str
    """The page that Streamlit last ran."""
    steps: dict[str, int] = field(default_factory=dict)
    """The step of the history at which each page was last shown."""
    shown: dict[str, list[Any]] = field(default_factory=dict)
    """The values that each control has been given since the visitor last changed it."""
    unfinished: dict[str, Any] = field(default_factory=dict)
    """Input that has not become a change of the state, such as half an order of words, or a mistake."""
    handlers: tuple[str, Mapping[str, Handler]] = ("", {})
    """For the events of the player last shown, with its page."""
    scene: Callable[[], Scene] | None = None
    """Builds that player's scene anew."""
    legends: dict[str, list[str]] = field(default_factory=dict)
    """The names in each page's player, which is drawn before the page's results are known."""
    offered: Offered | None = None
    dialog: Event | None = None
    click_waits: bool = False
    """Whether the browser is holding a click until this run has ended."""
