"""What each column of a table holds, and what it is used for."""

from .naming import known_groups_column, naming_column
from .profile import KINDS, ROLES, ColumnProfile
from .profiling import profile_columns
from .values import typed_values

__all__ = [
    "KINDS",
    "ROLES",
    "ColumnProfile",
    "known_groups_column",
    "naming_column",
    "profile_columns",
    "typed_values",
]
