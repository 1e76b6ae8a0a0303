"""Soft membership in the k-means centres, as τ changes."""

from dataclasses import replace

import numpy as np
import streamlit as st

from algorithms import SteppedKMeans, soft_membership
from data.wording import counted
from lab.catalog import HEAT, HEAT_CLUSTER, HELD_CENTRES
from ui.jobs.work import fit
from ui.panels import controls, player
from ui.panels.shell import frame, results
from ui.panels.teaching import homework
from ui.panels.teaching.starts import kmeans_run, start_controls
from ui.panels.text import remark
from ui.scene.fits import Result, Run
from ui.scene.parts import short
from ui.scene.softmax import memberships

lab = frame.begin()
picture, side = frame.layout()

held = [centre for centre in lab[HELD_CENTRES] if len(centre) == lab.dataset.prepared.X.shape[1]]

with side:
    if held:
        k = len(held)
        remark(f"These are the {counted(k, 'centre')} from Annealing, which also weighs each by its mass.")
        st.button("Use the k-means centres", on_click=lab.set, args=(HELD_CENTRES.reset(),))
    else:
        k = controls.cluster_count()
        start_controls(lab, label="Centres: k-means from")
    heat = controls.choice(HEAT, "Heatmap")
    show = controls.number(HEAT_CLUSTER, "Cluster", most=k - 1) if heat == "one" else heat
    selected = controls.selected_point()
    st.latex(r"\small I_{ij} = \frac{e^{-\|x_i - \omega_j\|^2/\tau}}{\sum_l e^{-\|x_i - \omega_l\|^2/\tau}}")

if held:
    run = Run(
        fit(lab.dataset, SteppedKMeans, n_clusters=k, init=held, max_iter=1), np.arange(k), False, held=True
    )
else:
    run = kmeans_run(lab)
with picture:
    player.show(memberships, run, show, selected, run=lab.dataset.key, on={"select": controls.select_row})
with frame.details():
    homework.tables(lab, {"": run})


def result(tau: float | None) -> Result:
    hard, X, temperature = run.result(), lab.dataset.prepared.X, tau if tau and tau > 0 else 1.0
    return replace(
        hard,
        summary=f"{hard.summary} The downloads have the memberships at τ = {short(temperature, 6)}.",
        memberships=lambda: soft_membership(X, run.centres(), temperature),
    )


results.offer(result)
