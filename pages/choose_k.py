"""How many clusters? Persistence, the other evidence, and a verdict."""

from typing import Any

import streamlit as st

from algorithms import persistence, recommend_k
from data.catalog import BANDWIDTH, CHOOSE_VIEW, FORM, K_MAX, METHODS
from data.settings import CLUSTERER, K
from ui.jobs.work import fit
from ui.panels import controls, frame, player, report, results
from ui.panels.downloads import download_button
from ui.panels.text import notice, remark
from ui.scene import choose_k as scenes
from ui.scene.fits import Result, numbered
from ui.scene.parts import short
from ui.session.events import Event, item_at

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
    chosen: dict[str, Any] = {}
    if view == "persistence":
        with st.container(horizontal=True, wrap=False):
            form = controls.choice(FORM, "Form", "The kernel suits rings and spirals.", first=suit_clusterer)
            chosen["clusterer"] = METHODS[controls.choice(CLUSTERER, "Clusters from")].clusterer
        if form == "kernel":
            bandwidth = controls.number(BANDWIDTH, "Bandwidth", "0 takes it from the data.", format="%g")
            chosen |= {"kernel": True, "bandwidth": bandwidth or None}
        else:
            chosen["covariance"] = form

found = fit(lab.dataset, persistence, **common, **chosen)
ks = list(found.value.log_beta)


def use_k(event: Event) -> None:
    lab.set(K.to(item_at(ks, event.position)))
    st.toast(f"The other pages now use k = {lab[K]}.", icon=":material/check:")


if view == "persistence":
    with picture:
        player.show(
            scenes.persistence_bars,
            found,
            start=ks.index(found.value.best_k),
            follow=False,
            on={"use_k": use_k},
        )
    if found.value.bandwidth:
        with side:
            remark(f"The bandwidth is {short(found.value.bandwidth)}.")

# The verdict takes longer, so it comes after the bars are on the screen.
judged = fit(lab.dataset, recommend_k, **common)
verdict = judged.value
if view == "evidence":
    with picture:
        player.show(
            scenes.evidence, judged, start=min(verdict.k, ks[-1]) - 1, follow=False, on={"use_k": use_k}
        )
with side:
    notice(
        verdict.reason,
        "success" if verdict.verdict == "clusters" else "warning",
        f"Verdict: {scenes.headline(verdict)}",
    )
    remark(scenes.papers_answer(verdict.persistence))
    if verdict.k not in (found.value.best_k, lab[K]) and verdict.verdict == "clusters":
        st.button(f"Use the verdict's k = {verdict.k}", on_click=lab.set, args=(K.to(verdict.k),))
    dataset = lab.dataset
    download_button(
        "Report (HTML)", "how-many-clusters.html", lambda progress: report.report(dataset, judged)
    )


def result(position: float | None) -> Result:
    k = item_at(ks, position)
    summary, order = (
        f"The persistence clustering with k = {k}.",
        scenes.colourings(dataset.view, found.value)[k],
    )
    return numbered(summary, found, found.value.labels[k], f"labels[{k}]", order)


results.offer(
    result,
    lambda _: numbered(f"The verdict's clustering, with k = {verdict.k}.", judged, verdict.labels, "labels"),
    position=ks.index(found.value.best_k),
)
