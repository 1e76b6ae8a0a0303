"""Cluster Lab from Python: `segment` a table, `load` saved segments, or `show` a fit in a notebook.

The libraries behind them are `clusterlab.algorithms`, `clusterlab.data`, `clusterlab.segments` and
`clusterlab.lab`. Each is imported on first use.
"""

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from segments import load, segment

    from .notebook import show

__version__ = "0.2.0"
__all__ = ["load", "segment", "show"]
_LIBRARIES = ("algorithms", "data", "lab", "segments")

if not Path(__file__).with_name("data").is_dir():
    from ._checkout import NestedNames

    # First, or a module beneath a nested name would be loaded a second time.
    sys.meta_path.insert(0, NestedNames(_LIBRARIES))


def __getattr__(name: str) -> Any:
    if name in _LIBRARIES:
        return import_module(f"{__name__}.{name}")
    if name in ("load", "segment"):
        import segments

        return getattr(segments, name)
    if name == "show":
        from .notebook import show

        return show
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__, *_LIBRARIES})
