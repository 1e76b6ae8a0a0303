"""Plotly figures of segments. Each has a title, a legend and units, so that it can stand alone on a slide."""

from collections.abc import Callable, Sequence
from functools import partial

from plotly.graph_objects import Figure

from algorithms import UserError

from ...measures.analysis import Analysis
from .columns import makeup_figure, others_figure, profile_figure, spread_figure
from .map import map_figure
from .outcome import outcome_figure
from .quality import silhouette_figure, splits_figure

_OF_COLUMNS: dict[str, Callable[..., Figure]] = {
    **{kind: partial(map_figure, kind=kind) for kind in ("map", "pca", "neighbours")},
    "profiles": lambda analysis, names, columns: profile_figure(analysis.summary, names, columns),
    "spread": spread_figure,
    "others": others_figure,
    "makeup": makeup_figure,
}
_OF_ROWS = {"silhouette": silhouette_figure, "splits": splits_figure}
KINDS = (*_OF_COLUMNS, *_OF_ROWS)


def figure(
    analysis: Analysis, names: Sequence[str], kind: str, columns: Sequence[str] | None = None
) -> Figure:
    if kind not in (*KINDS, "outcome"):
        raise UserError(f"The figure must be one of {', '.join(map(repr, KINDS))}; got {kind!r}.")
    if kind == "outcome":
        return outcome_figure(analysis.summary, names)
    return (
        _OF_ROWS[kind](analysis, names) if kind in _OF_ROWS else _OF_COLUMNS[kind](analysis, names, columns)
    )
