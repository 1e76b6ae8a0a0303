"""Soft membership in the k-means centres, as τ changes."""

from dataclasses import replace

import streamlit as st

from algorithms import soft_membership
from ui import controls, frame, homework, player, results
from ui.scene.parts import short
from ui.scene.softmax import memberships
from ui.starts import kmeans_run, start_controls

lab = frame.begin()
picture, side = frame.layout()

with side:
    k = controls.cluster_count()
    start_controls(lab, label="Centres: k-means from")
    show = controls.choice("heat", "Heatmap")
    if show == "one":
        show = controls.number("heat_cluster", "Cluster", most=k - 1)
    selected = controls.selected_point()
    st.latex(r"\small I_{ij} = \frac{e^{-\|x_i - \omega_j\|^2/\tau}}{\sum_l e^{-\|x_i - \omega_l\|^2/\tau}}")

run = kmeans_run(lab)
with picture:
    player.show(memberships, run, show, selected, run=lab.dataset.key, on={"select": controls.select_row})
with frame.details():
    homework.tables(lab, {"": run})


def result(tau: float | None) -> results.Result:
    hard, X, temperature = run.result(), lab.dataset.prepared.X, tau if tau and tau > 0 else 1.0
    return replace(
        hard,
        summary=f"{hard.summary} The downloads have the memberships at τ = {short(temperature, 6)}.",
        memberships=lambda: soft_membership(X, run.centres(), temperature),
    )


results.offer(result)
