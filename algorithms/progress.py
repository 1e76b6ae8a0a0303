"""How long work reports its progress, and is cancelled."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

Progress = Callable[[float, str], None]
"""Called with the fraction done and a few words on the work in hand. It may raise to cancel."""


def no_progress(fraction: float, text: str) -> None:
    """The default `Progress`."""


def stage(progress: Progress, start: float, share: float) -> Progress:
    """The `Progress` of one part of a longer job, which begins at `start` and takes `share` of it."""
    return lambda done, text: progress(start + share * done, text)


@contextmanager
def reporting_calls(report: Callable[[str], None]) -> Iterator[None]:
    """scikit-learn reports no progress, so its calls stand in for reports, and its loops can be ended."""

    def on_call(frame: FrameType, event: str, argument: Any) -> None:
        if event == "call" and frame.f_globals.get("__name__", "").startswith(("sklearn.", "scipy.")):
            report(frame.f_code.co_name)

    tracer = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(tracer)
