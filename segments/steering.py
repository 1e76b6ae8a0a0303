"""From what a user asks of some segments to the edit that does it."""

from collections.abc import Iterable, Sequence
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from algorithms import UserError, count_distinct
from algorithms.classifiers import FEWEST_ROWS
from algorithms.progress import Progress
from data.conditions import Condition
from data.preparing.prepared import prepared_afresh
from data.summarising import Summarised
from data.wording import counted, named, quoted

from .arrays import Mask
from .language.naming import distinct
from .measures.analysis import Analysis, Part
from .model.clustering import Clustering
from .model.edits import Edit, HandMade, Merge, Split
from .model.membership_fitting import fit_membership
from .model.placing import Exceptions, Points
from .searching import Count, searched


def cluster_of(cluster: object, names: Sequence[str]) -> int:
    """From its number or its name."""
    if isinstance(cluster, str) and cluster in names:
        return list(names).index(cluster)
    if isinstance(cluster, Integral) and not isinstance(cluster, bool) and 0 <= int(cluster) < len(names):
        return int(cluster)
    raise UserError(
        f"There is no segment {quoted(cluster)}. Give a cluster from 0 to {len(names) - 1}, or one of the "
        f"names {named(names)}."
    )


def _outcome(analysis: Analysis) -> str | None:
    return analysis.prepared.outcome.column if analysis.prepared.outcome else None


def split(
    analysis: Analysis, names: Sequence[str], which: int | str, k: Count, progress: Progress
) -> tuple[Split, Part]:
    cluster = cluster_of(which, names)
    name, inside = names[cluster], analysis.clusters == cluster
    if k is None and inside.sum() < 2 * FEWEST_ROWS:
        raise UserError(f"{quoted(name)} has {counted(int(inside.sum()), 'row')}, too few to split.")
    if count_distinct(analysis.prepared.X[inside], 2) < 2:
        raise UserError(
            f"There is nothing to split in {quoted(name)}: its rows are equal in all that is clustered."
        )
    prepared = prepared_afresh(analysis.table, analysis.prepared, np.flatnonzero(inside))
    search = analysis.partition.search
    # Inside one segment the contest is nearly always close, and reruns would take most of the time.
    partition = searched(prepared, k, 0.0, search.seed if search else 0, progress, consensus=False)
    if not partition.labels.any():
        raise UserError(f"{quoted(name)} must be split into at least 2 parts.")
    clustering = Clustering.of(Points.of(analysis.table, prepared), partition)
    return Split(cluster, name, clustering, outcome_seen=_outcome(analysis)), (prepared, partition)


def merge(analysis: Analysis, names: Sequence[str], which: Iterable[int | str]) -> Merge:
    given = which if isinstance(which, Iterable) and not isinstance(which, str) else [which]
    clusters = {cluster_of(each, names) for each in given}
    if len(clusters) < 2:
        raise UserError("Choose at least two different segments to merge.")
    # The union has the colour of the first, so that is the largest.
    order = tuple(sorted(clusters, key=lambda cluster: (-analysis.summary.sizes[cluster], cluster)))
    return Merge(order, tuple(names[cluster] for cluster in order), outcome_seen=_outcome(analysis))


def hand_made(
    analysis: Analysis, names: Sequence[str], name: str, rows: ArrayLike, conditions: Sequence[Condition]
) -> HandMade:
    if not isinstance(name, str) or not name.strip():
        raise UserError("Give the new segment a name.")
    labels, points = analysis.clusters, analysis.points
    chosen = table_rows(analysis, rows)[points.rows]
    if not chosen.any():
        raise UserError("None of the clustered rows is among those chosen. Choose some rows for the segment.")
    if chosen.all():
        raise UserError("All the rows are chosen, which would leave no other segment. Choose fewer.")
    membership, is_fitted = fit_membership(points, analysis.prepared.profiles, labels, chosen, conditions)
    taken = membership.rows(points, labels)
    sources = np.unique(labels[chosen & (labels >= 0)]).tolist()
    return HandMade(
        distinct([name])[0],
        membership,
        size=int(chosen.sum()),
        caught=int(np.sum(taken & chosen)),
        others=int(np.sum(taken & ~chosen)),
        is_fitted=is_fitted,
        sources=tuple(sources),
        source_names=tuple(names[cluster] for cluster in sources),
        emptied=tuple(cluster for cluster in sources if chosen[labels == cluster].all()),
        exceptions=Exceptions.between(points, taken.astype(np.intp), chosen.astype(np.intp)),
        outcome_seen=_outcome(analysis),
    )


def names_that_hold(analysis: Analysis, names: Sequence[str], edit: Edit) -> list[str]:
    """Blank for a segment that loses most of its rows to one made by hand, as its name may no longer fit."""
    if not isinstance(edit, HandMade):
        return list(names)
    before, after = analysis.clusters, edit.place(analysis.points, analysis.placed(), analysis.k).labels
    left = np.bincount(before[(before >= 0) & (after < edit.k_after(analysis.k) - 1)], minlength=analysis.k)
    sizes = zip(names, left, analysis.summary.sizes, strict=True)
    return [name if 2 * now > then else "" for name, now, then in sizes]


def table_rows(analysis: Analysis, rows: ArrayLike) -> Mask:
    """A user's boolean mask, as one value for each row of the table. A line of a log stands for its ID."""
    table = analysis.table
    if isinstance(rows, pd.Series) and rows.dtype.kind == "b":
        rows = _aligned(
            rows, [index for index in (analysis.index, analysis.input_index) if index is not None]
        )
    cells = pd.Series(rows) if np.ndim(rows) == 1 else pd.Series([], dtype=float)
    if pd.api.types.infer_dtype(cells, skipna=True) == "boolean":
        mask = cells.to_numpy(bool, na_value=False)
        if len(mask) == len(table.frame):
            return mask
        if isinstance(table, Summarised) and len(mask) == len(table.row_of_line):
            return np.isin(np.arange(len(table.frame)), table.row_of_line[mask])
    raise UserError(
        f"The rows must be a True or a False for each of the table's {len(table.frame):,}, "
        'such as frame["age"] > 60.'
    )


def _aligned(rows: pd.Series, indexes: Sequence[pd.Index]) -> pd.Series:
    """As in pandas, a Series goes by its index, so that it may be sorted or come from `members`."""
    for index in indexes:
        if rows.index.is_unique and index.is_unique and rows.index.isin(index).all():
            return rows.astype("boolean").reindex(index)
    if not rows.index.is_unique and not any(map(rows.index.equals, indexes)):
        raise UserError(
            "Labels repeat in the index of these rows, and it is not the table's own, so they cannot be "
            "matched. Make the True and False from the frame as it was segmented, without sorting it."
        )
    return rows
