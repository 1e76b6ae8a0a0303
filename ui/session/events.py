"""What the browser tells the server. outbox.js numbers each event and resends it until it is heard."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from algorithms import UserError
from lab.specs import POSITION

Item = TypeVar("Item")


@dataclass(frozen=True)
class Event:
    details: Mapping[str, Any]
    """As the browser sent them, so unchecked."""

    @property
    def type(self) -> str:
        return str(self.details.get("type"))

    @property
    def position(self) -> float | None:
        """Where the player stood."""
        try:
            return POSITION.check("The step", self.details.get("position"))
        except UserError:
            return None

    @property
    def again(self) -> bool:
        """Whether it came before the scene had answered the last one, so that `position` is out of date."""
        return self.details.get("again") is True

    def picked(self, items: Sequence[Item]) -> Item:
        """The item that was clicked."""
        return item_at(items, self.details.get("index"))


Handler = Callable[[Event], None]


def item_at(items: Sequence[Item], place: object) -> Item:
    """The scene may have changed since the browser named a place, so the place is clamped."""
    return items[int(min(max(place, 0), len(items) - 1)) if isinstance(place, int | float) else 0]


def unheard(outbox: Any, session: str, heard: int) -> list[tuple[int, Event]]:
    if not isinstance(outbox, Mapping) or outbox.get("session") != session:
        return []
    return [(each["id"], Event(each)) for each in outbox["events"] if each["id"] > heard]
