"""Cluster Lab from Python: `segment` a table, `load` saved segments, or `show` a fit in a notebook.

The libraries behind them are `clusterlab.algorithms`, `clusterlab.data` and `clusterlab.segments`.
Each is imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._aliases import LIBRARIES as _LIBRARIES

if TYPE_CHECKING:
    from segments import load, segment

    from .notebook import show

__version__ = "0.1.0"
__all__ = ["load", "segment", "show"]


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
