"""The Results dialog: every page hands back its labels through it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from algorithms import renumber
from data import MAX_CELLS, cluster_profiles, labelled_csv, labelled_xlsx
from data.dataset import Dataset
from data.keys import digest
from data.summarising import Summarised
from data.table import free_name
from data.wording import counted
from lab.script import embeds_rows, reproducing_script
from lab.segment_settings import SEGMENT_NAMES
from lab.specs import MAX_K
from ui.jobs.work import compute
from ui.scene.fits import Result, truth_sentence, written_out
from ui.scene.parts import labels_at
from ui.session.lab import Lab
from ui.session.screen import Offered

from ..downloads import download_button
from ..segments.handover import to_segments
from ..segments.naming import names_for
from ..text import notice, remark
from ..visit import current

Maker = Callable[[float | None], Result]
"""Called only when the result is asked for, with the player's position."""


def offer(*makers: Maker) -> None:
    """Say what this page's run ends in. The first is on the screen, and its names go in the legend."""
    lab = current()
    page, screen = lab.state.page, lab.screen
    offered = _put(lab, Offered(page, lab.dataset.key, makers, None, ending=True))
    has_legend = lab[SEGMENT_NAMES] and page != "segments" and screen.handlers[0] == page
    names = names_for(lab, offered.first().labels, only_if_given=True) if has_legend else []
    if names != screen.legends.get(page, []):
        screen.legends[page] = names
        st.rerun()


def offer_frames(maker: Maker, position: float | None, run: str = "") -> None:
    """For a page whose frames each show another partition.

    `position` stands in until the player's is known, and again whenever `run` changes.
    """
    lab = current()
    _put(lab, Offered(lab.state.page, lab.dataset.key, [maker], position, run))


def _put(lab: Lab, offered: Offered) -> Offered:
    """Where the player stood is remembered for as long as the run is the same."""
    before = lab.screen.offered
    if before and before.position is not None and before.subject == offered.subject:
        offered = replace(offered, position=before.position)
    lab.screen.offered = offered
    return offered


def results_at(lab: Lab, offered: Offered, position: float | None) -> list[Result]:
    """The page's results. In the middle of a run, the clusters on the screen come before them."""
    results, build = [make(position) for make in offered.makers], lab.screen.scene
    if not (offered.ending and position and build):
        return results
    key = digest("on screen", offered.page, lab.dataset.key, lab.state.settings, position)
    labels = compute(key, "Drawing", lambda progress: labels_at(build(), int(position)))
    ending = results[0].labels
    if labels is None or len(labels) != len(ending) or not 0 < labels.max() <= MAX_K:
        return results
    if np.array_equal(renumber(labels), renumber(ending)):
        return results
    summary = f"The clusters on the screen, at step {position:g}, before the run has ended."
    return [replace(written_out(summary, labels), finished=False), *results]


def show_results(dataset: Dataset, results: Sequence[Result]) -> None:
    table, prepared, described = dataset.table, dataset.prepared, current().state.page == "segments"
    chosen = 0
    if len(results) > 1:
        chosen = st.selectbox("Result", range(len(results)), format_func=lambda i: results[i].summary)
    result = results[chosen]
    notice(f"{result.summary} {truth_sentence(prepared, result.labels)}")
    names, profiles = names_for(current(), result.labels), cluster_profiles(prepared, result.labels)
    decimals = {
        name: st.column_config.NumberColumn(format="percent" if place == 2 else "%.6g")
        for place, name in enumerate(profiles)
        if place >= 2
    }
    unplaced = "Noise" if result.finished else "Not yet reached"
    if names:
        called = [names[cluster] if cluster >= 0 else unplaced for cluster in profiles.iloc[:, 0]]
        profiles.insert(1, free_name("name", profiles), called)
    height: Any = "content" if len(profiles) <= 25 else "auto"
    alt = "Each cluster's name, size and means"
    st.dataframe(profiles, hide_index=True, column_config=decimals, height=height, alt=alt)
    too_many = result.memberships is not None and len(prepared.X) * len(profiles) > MAX_CELLS
    remark(
        "Means are in the original units.",
        "In the data, clusters count from 0: segment 1 is cluster 0." if described else "",
        f"Cluster -1 is {unplaced.lower()}." if np.any(result.labels < 0) else "",
        f"The downloads hold all {counted(len(table.frame), 'row')}, with every original column.",
        f"{counted(prepared.n_skipped, 'row')} left out, each with its reason." if prepared.n_skipped else "",
        f"Memberships are left out, since there are more than {MAX_CELLS:,}." if too_many else "",
    )

    def memberships() -> NDArray[Any] | None:
        return result.memberships() if result.memberships and not too_many else None

    stem = "-".join(filter(None, (PurePath(table.name).stem[:60] or "data", result.method, "clusters")))
    describable = names and (result.finished or result.labels.min() >= 0)
    with st.container(horizontal=True):
        if describable and not described and st.button("Describe as segments", type="primary"):
            to_segments(result)
            st.rerun()
        download_button(
            "Rows as CSV",
            f"{stem}.csv",
            lambda progress: labelled_csv(table, prepared, result.labels, memberships(), names=names),
        )
        if isinstance(table, Summarised):
            download_button(
                "Every line as CSV",
                f"{stem}-lines.csv",
                lambda progress: labelled_csv(table, prepared, result.labels, names=names, lines=True),
            )
        download_button(
            "Rows as xlsx",
            f"{stem}.xlsx",
            lambda progress: labelled_xlsx(
                table, prepared, result.labels, memberships(), names=names, progress=progress
            ),
        )
        download_button(
            "Python script", f"{stem}.py", lambda progress: reproducing_script(dataset, result.code, names)
        )
    remark(
        "The script contains your rows." if embeds_rows(dataset.source) else "",
        "" if described else "For the picture, use Save beside the play bar.",
    )
