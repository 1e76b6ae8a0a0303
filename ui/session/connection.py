"""What is under way between the server and one tab. None of it is the visitor's work."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from lab.course import Snapshot
from ui.jobs.job import Task

from .state import Part, State
from .tokens import Tokens


def new_id() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True)
class Awaited:
    """A file that the browser has been asked to send back."""

    part: Part
    take: Callable[[Snapshot], None]
    """Is given the part once it is whole."""
    blocks: bool
    """Whether it is the data in use, so that the page waits for it."""


@dataclass(slots=True)
class Connection:
    session: str = field(default_factory=new_id)
    lock: "threading.RLock" = field(default_factory=threading.RLock)
    """Held from hearing events to committing them, since a run may overlap the one that it replaces."""
    greeted: bool = True
    """False until a browser has said what its tab kept, and what follows `#` in its address."""
    blank: bool = True
    """Whether the visit began without a link."""
    query: dict[str, str] | None = None
    """What the shell last wrote into the address."""
    tokens: tuple[State, Tokens] | None = None
    """The last state that was packed for the browser."""
    outbox: Any = None
    heard: dict[str, int] = field(default_factory=dict)
    """The number of the last event from each widget."""
    order: tuple[str, Task[bytes | str]] | None = None
    """A file that was asked for."""
    deliveries: dict[str, bytes] = field(default_factory=dict)
    """Files for the browser, until it says that it has them."""
    explorer_parts: set[str] = field(default_factory=set)
    """The keys of the bulky parts that the tab's explorer has been sent."""
    awaited: list[Awaited] = field(default_factory=list)
    """Asked for one at a time, the data in use first."""

    @property
    def blocking(self) -> Awaited | None:
        return next((each for each in self.awaited if each.blocks), None)

    @property
    def is_waiting(self) -> bool:
        """Whether the present state may not be the visitor's own yet, and so must not be shown."""
        return not self.greeted or self.blocking is not None

    @property
    def last_heard(self) -> int:
        return max(self.heard.values(), default=0)

    def heard_from(self, widget: str) -> dict[str, Any]:
        """Tells a widget whether the data that it is sent has taken its events in."""
        return {"session": self.session, "id": self.heard.get(widget, 0)}
