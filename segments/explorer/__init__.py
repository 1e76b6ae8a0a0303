"""What the explorer in the browser is given, and what its selections mean. ui/web/explorer/ draws it."""

from .exploration import Exploration, Selection
from .saved import Explorer, explore, script
from .view import View

__all__ = ["Exploration", "Explorer", "Selection", "View", "explore", "script"]
