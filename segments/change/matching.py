"""The IDs that tie the rows of one period to those of another."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from algorithms import UserError
from data import Table, table_from_frame
from data.columns import naming_column, profile_columns
from data.columns.profile import ID
from data.columns.vocabulary import NAMING_WORDS, NO_HEADING, PEOPLE, heading_words, thing_named
from data.notices import Notice
from data.preparing.recipe import Recipe, Rule
from data.summarising import Summarised
from data.summarising.lines import id_keys
from data.table import is_number_column
from data.wording import counted, quoted

from ..arrays import Ints
from .measures import ABSENT, Moves
from .periods import Period


@dataclass(frozen=True, eq=False)
class Match:
    now: Period
    """Without the IDs that the user left out of the earlier period."""
    moves: Moves | None
    notices: tuple[Notice, ...]


def match_periods(then: Period, now: Period, column: str | None) -> Match:
    """Who was where in each period, or else why that is unknown. A given column must serve."""
    is_given = column is not None
    try:
        column = column if is_given else _id_column(then)
        ids = _ids(then, column), _ids(now, column)
    except UserError as error:
        if is_given:
            raise
        return _unmatched(now, str(error))
    name = quoted(ids[0].name or "name")
    (earlier, later), everyone = _codes(*ids)
    if isinstance(then.source, Table):
        is_data = then.source.is_data
        unwanted = np.isin(later, np.setdiff1d(earlier[~is_data & (earlier >= 0)], earlier[is_data]))
        now = replace(now, clusters=np.where(unwanted, ABSENT, now.clusters), unwanted=unwanted)

    segments = np.full((2, len(everyone)), ABSENT)
    is_unclear, n_rows = np.zeros(len(everyone), dtype=bool), np.zeros(len(everyone), dtype=int)
    for own, codes, clusters in zip(segments, (earlier, later), (then.clusters, now.clusters), strict=True):
        codes, clusters = codes[codes >= 0], clusters[codes >= 0]
        own[codes] = clusters
        # An ID with no segment is not gone, and one in two segments has not moved.
        is_unclear[codes[(own[codes] != clusters) | (clusters == ABSENT)]] = True
        n_rows = np.maximum(n_rows, np.bincount(codes, minlength=len(everyone)))

    notices = []
    if len(repeated := everyone[n_rows > 1]):
        text = f"{quoted(repeated[0])} is in {name} more than once"
        if len(repeated) > 1:
            text += f", and so {'is' if len(repeated) == 2 else 'are'} {counted(len(repeated) - 1, 'other')}"
        text += ". An ID whose rows lie in different segments is left out of who moved."
        notices.append(Notice("repeated ID", "warning", (str(ids[0].name),), text))
    moves = Moves(everyone[~is_unclear], *segments[:, ~is_unclear])
    if not np.any((moves.then != ABSENT) & (moves.now != ABSENT)):
        unknown = _unmatched(now, f"No {name} has a segment in both periods.")
        return replace(unknown, notices=(*notices, *unknown.notices))
    return Match(now, moves, tuple(notices))


def _unmatched(now: Period, why: str) -> Match:
    return Match(now, None, (Notice("no IDs", "warning", (), f"Who moved is unknown. {why}"),))


def _codes(then: pd.Index, now: pd.Index) -> tuple[list[Ints], pd.Index]:
    """Each row's position among all the IDs, or -1. Case, padding and "01" for 1 make no other ID."""
    both = then.append(now)
    keys = pd.Series(then.to_flat_index().astype(str).append(now.to_flat_index().astype(str)), dtype="string")
    keys = pd.Series(id_keys(pd.Index(keys.str.strip())))
    if then.dtype.kind in "iuf" or now.dtype.kind in "iuf":
        keys = keys.str.replace(r"^0+(\d)", r"\1", regex=True).str.removesuffix(".0")
    codes = pd.factorize(keys.mask(both.to_flat_index().isna() | keys.eq("").fillna(True)))[0]
    places, first = np.unique(codes, return_index=True)
    return np.split(codes, [len(then)]), both[first[places >= 0]].set_names(then.names)


def _ids(period: Period, column: str | None) -> pd.Index:
    """Those in this column, or for None the index."""
    frame = period.frame
    if column is None or (column not in frame and column == period.index.name):
        return period.index
    return pd.Index(frame[Recipe((Rule(column),)).headers_in(frame)[0]])


def _id_column(period: Period) -> str | None:
    """An ID before a name, which two rows may share. None stands for a frame's own index."""
    source, index = period.source, period.index
    if isinstance(source, Summarised):
        return source.plan.by.column
    if index.name is not None or index.dtype.kind not in "iu":
        return None if index.name is None else str(index.name)
    table = source if isinstance(source, Table) else table_from_frame(source, "Earlier rows")
    profiles = {name: each for name, each in profile_columns(table).items() if not _only_counts_rows(name)}
    ids = [table.data[name] for name, each in profiles.items() if each.reason == ID]
    if ids := [each for each in ids if each.nunique() > 0.8 * len(each)]:
        return str(max(ids, key=_sureness).name)
    if column := naming_column(table.frame, profiles):
        return column
    raise UserError("The rows have no column of IDs or names.")


def _sureness(ids: pd.Series) -> tuple[bool, bool, int]:
    """Numbers that count down the rows may be dealt anew in each file, unless they are headed as people's."""
    counts_down = is_number_column(ids) and ids.diff().iloc[1:].eq(1).all()
    return bool(thing_named(PEOPLE, str(ids.name))), not counts_down, ids.nunique()


def _only_counts_rows(name: str) -> bool:
    """A file's own row numbers tie no row to another file's."""
    first, *rest = heading_words(name)
    counts = {"row", "index", "idx", "line", "no", "nr", "#", "s", "sl", "sr", "sno", "srno", "slno"}
    return bool(NO_HEADING.fullmatch(name)) or (first in counts and set(rest) <= NAMING_WORDS | {"names"})
