"""What changed, as pandas frames."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..outputs.tables import by_cluster
from .measures import ABSENT, Drift, Moves, Shares
from .sentences import ONLY_NOW, ONLY_THEN


def shares_frame(shares: Shares, names: Sequence[str]) -> pd.DataFrame:
    columns = {
        "name": names,
        "then": shares.then,
        "now": shares.now,
        "change": shares.now - shares.then,
        "low": shares.lows,
        "high": shares.highs,
        "differs": shares.differs,
        "n_then": shares.sizes_then,
        "n_now": shares.sizes_now,
    }
    return pd.DataFrame(columns, by_cluster(len(names)))


def drift_frame(drift: Drift) -> pd.DataFrame:
    columns = {
        "then": drift.then,
        "now": drift.now,
        "shift": drift.shifts,
        "spread": drift.spreads,
        "drifted": drift.drifted,
    }
    names = [each.rule.name if each.rule.kind == "circle" else each.name for each in drift.measures]
    return pd.DataFrame(columns, pd.Index(names, name="column")).iloc[drift.order]


def moves_frame(moves: Moves, names: Sequence[str], only_movers: bool) -> pd.DataFrame:
    """On the IDs, grouped by where they were and then by where they are."""
    k, is_absent = len(names), (moves.then == ABSENT) | (moves.now == ABSENT)
    rows = np.lexsort((moves.now % (k + 1), moves.then % (k + 1)))
    if only_movers:
        rows = rows[((moves.then != moves.now) & ~is_absent)[rows]]
    then, now = moves.then[rows].astype(np.int64), moves.now[rows].astype(np.int64)
    columns = {
        "then": np.array([*names, ONLY_NOW], dtype=object)[then],
        "now": np.array([*names, ONLY_THEN], dtype=object)[now],
        "cluster_then": pd.arrays.IntegerArray(then, then == ABSENT),
        "cluster_now": pd.arrays.IntegerArray(now, now == ABSENT),
    }
    return pd.DataFrame(columns, moves.ids[rows])


def flows_frame(moves: Moves, names: Sequence[str]) -> pd.DataFrame:
    then, now = pd.Index([*names, ONLY_NOW], name="then"), pd.Index([*names, ONLY_THEN], name="now")
    return pd.DataFrame(moves.flows(len(names)), then, now)
