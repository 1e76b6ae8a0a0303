"""How many clusters? The answer with its grade, above persistence's bars or all the evidence."""

from typing import Any

import streamlit as st

from algorithms import persistence, recommend_k
from lab.catalog import BANDWIDTH, CHOOSE_VIEW, FORM, K_MAX, METHODS
from lab.settings import CLUSTERER, K
from ui.jobs.work import fit
from ui.panels import controls, k_report, player
from ui.panels.downloads import download_button
from ui.panels.segments.handover import to_segments
from ui.panels.shell import frame, results
from ui.panels.text import notice, remark
from ui.scene import choose_k as scenes
from ui.scene.fits import Fit
from ui.scene.parts import short
from ui.scene.verdict import GRADES, Choice
from ui.session.events import Event
from ui.session.lab import Cue

lab = frame.begin()
picture, side = frame.layout(controls_width=290)


def suit_clusterer(form: str) -> None:
    """The kernel is for shapes that k-means cannot find, so it brings a graph method with it."""
    usual, other = ("spectral", "kmeans") if form == "kernel" else ("kmeans", "spectral")
    if lab[CLUSTERER] == other and "kernel" in (form, lab[FORM]):
        lab.set(CLUSTERER.to(usual))


with side:
    view = controls.views(CHOOSE_VIEW)
    with st.container(horizontal=True, wrap=False):
        k_max = controls.number(
            K_MAX, "Up to k_max", "The largest k to try. Take it well above the k that you expect."
        )
        common = {"k_max": k_max, "random_state": controls.seed()}
    form, method = "scatter", "kmeans"
    if view == "persistence":
        with st.container(horizontal=True, wrap=False):
            form = controls.choice(FORM, "Form", "The kernel suits rings and spirals.", first=suit_clusterer)
            method = controls.choice(CLUSTERER, "Clusters from")
    options: dict[str, Any] = {"covariance": form}
    if form == "kernel":
        bandwidth = controls.number(
            BANDWIDTH,
            "Bandwidth",
            "How far apart two points still count as near. 0 is automatic.",
            format="%g",
        )
        options = {"kernel": True, "bandwidth": bandwidth or None}

judged = fit(lab.dataset, recommend_k, **common)
verdict = judged.value
if usual := (form, method) == ("scatter", "kmeans"):
    bars = Fit(judged.key, f"{judged.code}.persistence", verdict.persistence)
else:
    bars = fit(lab.dataset, persistence, **common, clusterer=METHODS[method].clusterer, **options)
choice = Choice(judged, bars, METHODS[method].name, form, method)
dataset, answer = lab.dataset, len(choice.ks)
start = answer if usual else choice.ks.index(bars.value.best_k)


def go_on(event: Event) -> None:
    # One cluster is nothing to go on with.
    position = event.position if choice.k_at(event.position) > 1 else answer
    lab.set(K.to(choice.k_at(position)))
    to_segments(choice.result(dataset.view, position))


def look_at(position: int) -> None:
    lab.cue = Cue("choose_k", position)


with picture:
    sound = verdict.grade != "arbitrary" and verdict.verdict != "try a larger k_max"
    with st.container(key="verdict"):
        notice(f"{verdict.reason} {choice.disagreement}", "success" if sound else "warning", choice.headline)
    build = scenes.persistence_bars if view == "persistence" else scenes.evidence
    player.show(build, choice, start=start, follow=False, partitions=True, on={"go_on": go_on})

with side:
    if bars.value.bandwidth:
        remark(f"The bandwidth is {short(bars.value.bandwidth)}.")
    with st.container(horizontal=True, gap="xsmall", key="alternatives"):
        st.button("The answer", on_click=look_at, args=(answer,))
        for k in choice.alternatives:
            st.button(f"or {k}", help=f"Look at k = {k}", on_click=look_at, args=(choice.ks.index(k),))
    remark(GRADES[verdict.grade], choice.steadiness)
    download_button(
        "Report (HTML)", "how-many-clusters.html", lambda progress: k_report.report(dataset, choice, build)
    )

with frame.details():
    numbers = st.expander("The numbers for every k", key="numbers", on_change="rerun")
    if numbers.open:  # Streamlit's grid is slow to load, even out of sight.
        table = k_report.values(choice)
        numbers.dataframe(table, hide_index=True, height="content", alt="Each criterion's value at each k")

results.offer_frames(lambda position: choice.result(dataset.view, position), position=start)
