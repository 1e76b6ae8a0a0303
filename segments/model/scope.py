"""The part of a table that segments were found in. Later rows outside it get no segment."""

from itertools import chain

import msgspec
import numpy as np

from data import Prepared, Table
from data.columns.profile import NOT_SELECTED
from data.conditions import columns_of

from .membership import Membership

_MOST_STRAYS = 0.02
"""A selection holds only clustered rows, so its conditions may also fit a few that had too few values."""


class Scope(msgspec.Struct, frozen=True, omit_defaults=True):
    label: str
    membership: Membership | None = None
    """None if no conditions on the columns pick out the part, as when it was a segment."""


def scope_of(table: Table, prepared: Prepared) -> Scope | None:
    if table.narrowing is None:
        return None
    label, any_of = table.narrowing
    if not any_of or not set(columns_of(chain(*any_of))) <= prepared.profiles.keys():
        return Scope(label)
    membership = Membership.by_conditions(any_of, prepared.profiles)
    is_met = membership.meets(table.frame)
    outside = [row for row, reason in table.left_out_rows.items() if reason == NOT_SELECTED]
    is_exact = is_met[prepared.rows].all() and np.sum(is_met[outside]) <= _MOST_STRAYS * len(prepared.rows)
    return Scope(label, membership if is_exact else None)
