"""Deterministic annealing: raise β and watch the centres split."""

from dataclasses import replace

import numpy as np
import streamlit as st

from algorithms import DeterministicAnnealing, first_row_order
from lab.catalog import HELD_CENTRES
from lab.settings import SEED
from ui.jobs.work import fit
from ui.panels import controls, player
from ui.panels.shell import frame, results
from ui.scene.annealing import cooling
from ui.scene.fits import Result, numbered
from ui.session.events import Event, item_at

lab = frame.begin()
picture, side = frame.layout()

with side:
    k = controls.cluster_count("Most centres k")
    st.caption(
        "**β** (beta) is how sharply the points are seen. At a low β they blur into one cluster, so there "
        "is no start to choose. β is 1/τ, so this is the Softmax page played from hot to cold."
    )
    st.latex(r"\small \beta_\text{split} = \frac{1}{2\,\lambda_\text{max}}")
    st.caption("**λ** (lambda) is a cluster's variance along a direction. Its widest decides when it splits.")

fitted = fit(lab.dataset, DeterministicAnnealing, n_clusters=k, random_state=lab[SEED])
model = fitted.value


def to_softmax(event: Event) -> None:
    step = item_at(model.history_, event.position)
    by_number = first_row_order(model.labels_, len(model.cluster_centers_))[: len(step.centers)].argsort()
    lab.set(HELD_CENTRES.to(step.centers[by_number].tolist()))
    lab.go("softmax", float(f"{1 / step.beta:.4g}"))


def result(position: float | None) -> Result:
    by_number = np.argsort(first_row_order(model.labels_, len(model.cluster_centers_)))
    hard, X = numbered(f"Annealing to k = {k}.", fitted, model.labels_), lab.dataset.prepared.X
    return replace(hard, memberships=lambda: model.predict_proba(X)[:, by_number])


with picture:
    player.show(cooling, fitted, on={"to_softmax": to_softmax})
results.offer(result)
