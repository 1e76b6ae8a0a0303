"""From a log, or a table by year, to one row for each customer or country.

`planning.py` decides what to measure, once, and `plan.py` replays that on any log.
"""

from .by import LEVELS, By
from .plan import Plan, Summarised
from .planning import one_row_each
from .roles import Repeat, repeating_id

__all__ = ["LEVELS", "By", "Plan", "Repeat", "Summarised", "one_row_each", "repeating_id"]
