"""How many clusters? Persistence, the other evidence, and a verdict."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from algorithms import persistence, recommend_k
from ui import controls, frame, player, report, results
from ui.scene import choose_k as scenes
from ui.scene.parts import short
from ui.text import notice, remark
from ui.work import fit

lab = frame.begin()
picture, side = frame.layout(controls_width=290)


def suit_clusterer(form: str) -> None:
    """The kernel is for shapes that k-means cannot find, so it brings a graph method with it."""
    usual, other = ("spectral", "kmeans") if form == "kernel" else ("kmeans", "spectral")
    if lab["clusterer"] == other and "kernel" in (form, lab["form"]):
        lab.set(clusterer=usual)


with side:
    view = controls.views("choose_view")
    with st.container(horizontal=True, wrap=False):
        k_max = controls.number(
            "k_max", "Up to k_max", "The largest k to try. Take it well above the k that you expect."
        )
        common = {"k_max": k_max, "random_state": controls.seed()}
    chosen: dict[str, Any] = {}
    if view == "persistence":
        with st.container(horizontal=True, wrap=False):
            form = controls.choice(
                "form", "Form", "The kernel suits rings and spirals.", first=suit_clusterer
            )
            chosen["clusterer"] = controls.choice("clusterer", "Clusters from")
        if form == "kernel":
            bandwidth = controls.number("bandwidth", "Bandwidth", "0 takes it from the data.", format="%g")
            chosen |= {"kernel": True, "bandwidth": bandwidth or None}
        else:
            chosen["covariance"] = form

found = fit(lab.dataset, persistence, slow=chosen.get("clusterer", "kmeans") != "kmeans", **common, **chosen)
ks = list(found.value.log_beta)


def use_k(event: Mapping[str, Any]) -> None:
    lab.set(k=controls.picked(ks, event, "position"))
    st.toast(f"The other pages now use k = {lab['k']}.", icon=":material/check:")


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
judged = fit(lab.dataset, recommend_k, slow=True, **common)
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
    if verdict.k not in (found.value.best_k, lab["k"]) and verdict.verdict == "clusters":
        st.button(f"Use the verdict's k = {verdict.k}", on_click=use_k, args=({"position": verdict.k - 1},))
    dataset = lab.dataset
    st.download_button(
        "Report (HTML)",
        lambda: report.report(dataset, judged),
        "how-many-clusters.html",
        "text/html",
        on_click="ignore",
        icon=":material/download:",
    )


def result(position: float | None) -> results.Result:
    k = controls.picked(ks, {"index": position})
    summary, order = (
        f"The persistence clustering with k = {k}.",
        scenes.colourings(dataset.view, found.value)[k],
    )
    return results.numbered(summary, found, found.value.labels[k], f"labels[{k}]", order)


results.offer(
    result,
    lambda _: results.numbered(
        f"The verdict's clustering, with k = {verdict.k}.", judged, verdict.labels, "labels"
    ),
)
