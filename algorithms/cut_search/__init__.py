"""The cut search: this project's own method, which cuts a neighbour graph where it is thinnest."""

from ._estimator import CutSearch
from ._search import CutStep, Search, search_cuts

__all__ = ["CutSearch", "CutStep", "Search", "search_cuts"]
