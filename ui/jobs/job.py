"""What is to be computed, for whom, and how far it is."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from algorithms import Progress

Value = TypeVar("Value")


class Lane(Enum):
    """When and where a task starts."""

    NOW = auto()
    LINE = auto()
    """In the order in which the visitors came."""
    WORKER = auto()
    """The same, in a worker process if there is one: the work and its value must pickle."""
    LATER = auto()
    """As WORKER, once nobody is in line. For what only adds to an answer that is already shown."""
    LAST = auto()
    """As LATER, and after all of those. For what the visitor may never look at."""

    @property
    def adds(self) -> bool:
        """Whether the visitor has an answer meanwhile."""
        return self in (Lane.LATER, Lane.LAST)


@dataclass(frozen=True)
class Task(Generic[Value]):
    key: str
    """A digest of all that the value depends on."""
    doing: str
    work: Callable[[Progress], Value]
    kept: bool = True
    """Whether the value goes into the cache."""
    needs: int = 0
    """Roughly the bytes that it takes while it runs."""
    lane: Lane = Lane.NOW


@dataclass(eq=False)
class Share:
    """One visitor's claim on the turns, and their place in the line."""

    served: float = 0.0
    arrived: float = 0.0
    last_in_line: float = float("-inf")


@dataclass(eq=False)
class Job:
    task: Task[Any]
    share: Share
    future: Future[Any] = field(default_factory=Future)
    fraction: float = 0.0
    text: str = ""
    watchers: int = 0
    left: float = 0.0
    """When the last watcher left."""
    place: int = 0
    """While it stands in line, its place there, from 1."""
    used: float = 0.0
    """Processor seconds, as of its last report."""
    queued: bool = False
    turn_began: float = 0.0
    """0 until it has proved long."""
    next_check: float = 0.0
    reserved: int = 0
