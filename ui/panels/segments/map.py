"""The map of the segments. A neighbour map takes seconds, so PCA stands in for it at first."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from algorithms import UserError
from data.keys import digest
from lab.catalog import SEGMENTS_MAP
from segments import FoundSegments
from segments.measures.neighbours import DOING, neighbour_plane
from ui.jobs.job import Lane
from ui.jobs.work import compute
from ui.session.lab import Lab

from ..controls import bound
from .charts import chart

_HEIGHT = 470


def draw_map(lab: Lab, found: FoundSegments) -> Callable[[], None]:
    """Returns what fills in the neighbour map, if one is wanted."""
    analysis, kind, place = found.analysis, lab[SEGMENTS_MAP], st.empty()
    view = [name for name in lab.dataset.preparation.view if name in found.prepared.columns]
    columns = view if len(set(view)) == 2 else None
    is_wide = len(found.prepared.columns) > 2 and not columns
    by_neighbours = is_wide and (analysis.pca_hides() if kind == "map" else kind == "neighbours")
    is_awaited = by_neighbours and not analysis.knows("neighbours")
    with place:
        chart(found, "pca" if is_awaited else kind, columns, _HEIGHT, bare=True)
    if is_wide:
        flat = "pca" if analysis.pca_hides() else "map"
        st.toggle(
            "Neighbour map",
            help="t-SNE keeps alike rows together, where a flat view (PCA) may pile segments up.",
            **bound("map", by_neighbours, lambda on: lab.set(SEGMENTS_MAP.to("neighbours" if on else flat))),
        )

    def fill_in() -> None:
        # A dialog and a held click come after the page, and should not wait for a picture.
        if not is_awaited or lab.screen.dialog or lab.screen.click_waits:
            return
        points = found.prepared.X[analysis.mapped_rows()]
        key, work = digest(DOING, points, points.shape), partial(neighbour_plane, points)
        try:
            analysis.learn("neighbours", compute(key, DOING, work, lane=Lane.LATER))
        except UserError:  # It was stopped.
            lab.set(SEGMENTS_MAP.to("pca"))
            st.rerun()
        with place:
            chart(found, kind, None, _HEIGHT, bare=True)

    return fill_in
