"""Plotly figures of segments. Each has a title, a legend and units, so that it can stand alone on a slide."""

from collections.abc import Sequence

from plotly.graph_objects import Figure

from algorithms import UserError

from ...findings import Findings
from ...measures.analysis import Analysis
from ..plane import Axes, plane_of
from .columns import figure_pages, makeup_figure, others_figure, profile_figure, spread_figure
from .map import map_figure
from .outcome import outcome_figure
from .quality import silhouette_figure, splits_figure

__all__ = ["KINDS", "figure", "figure_pages", "outcome_figure", "profile_figure"]

KINDS = ("map", "pca", "neighbours", "profiles", "spread", "others", "makeup", "silhouette", "splits")


def figure(analysis: Analysis, findings: Findings, kind: str, columns: Sequence[str] | None = None) -> Figure:
    match kind:
        case "map" | "pca" | "neighbours":
            return map_figure(analysis, findings, plane_of(analysis, _axes(kind, columns)))
        case "profiles":
            return profile_figure(findings, columns)
        case "others":
            return others_figure(findings, columns)
        case "spread":
            return spread_figure(analysis, findings, columns)
        case "makeup":
            return makeup_figure(findings, columns)
        case "outcome":
            return outcome_figure(findings)
        case "silhouette":
            return silhouette_figure(analysis, findings)
        case "splits":
            return splits_figure(analysis, findings)
    raise UserError(f"The figure must be one of {', '.join(map(repr, (*KINDS, 'outcome')))}; got {kind!r}.")


def _axes(kind: str, columns: Sequence[str] | None) -> Axes | None:
    if not columns:
        return None if kind == "map" else "pca" if kind == "pca" else "neighbours"
    if len(columns) != 2 or columns[0] == columns[1]:
        raise UserError("A map shows two different columns.")
    return columns[0], columns[1]
