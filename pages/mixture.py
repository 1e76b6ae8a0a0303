"""A Gaussian mixture, one half of an EM iteration at a time."""

from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms import SteppedGaussianMixture, first_row_order
from lab.catalog import COVARIANCE, MIXTURE_START
from ui.jobs.work import fit
from ui.panels import controls, player
from ui.panels.shell import frame, results
from ui.panels.teaching import worked
from ui.panels.teaching.starts import A, chosen_positions, row_controls
from ui.scene.fits import Result, numbered
from ui.scene.mixture import play
from ui.scene.parts import short

lab = frame.begin()
picture, side = frame.layout()
X = lab.dataset.prepared.X

with side:
    k = controls.cluster_count("Gaussians k")
    shape = controls.choice(
        COVARIANCE, "Covariance", "The shapes allowed. Spherical is a softmax that learns each τ."
    )
    kind = controls.choice(
        MIXTURE_START, "Start", "A start can trap EM. A higher log-likelihood is a better fit."
    )
    start: dict[str, Any] = {"init": "random", "n_init": 10} if kind == "best" else {"init": kind}
    if kind == "rows":
        row_controls(lab)
    else:
        start["random_state"] = controls.seed()
    selected = controls.selected_point()
    st.latex(r"\small r_{ij} \propto \pi_j \, \mathcal{N}(x_i \mid \mu_j, \Sigma_j)")
    st.caption("Point i's responsibility r, from Gaussian j's weight π, mean μ and covariance Σ.")

if kind == "rows":
    start["init"] = X[chosen_positions(lab, A)]
fitted = fit(lab.dataset, SteppedGaussianMixture, n_components=k, covariance_type=shape, **start)
model = fitted.value
order = first_row_order(model.labels_, k)


def result(position: float | None) -> Result:
    score = short(model.history_[-1].log_likelihood, 6)
    summary = (
        f"A Gaussian mixture with k = {k} and {shape} covariances ends at a mean log-likelihood of {score}."
    )
    hard = numbered(summary, fitted, model.labels_, order=order)
    return replace(hard, memberships=lambda: model.predict_proba(X)[:, order.argsort()])


with picture:
    player.show(play, fitted, selected, order, run=fitted.key, on={"select": controls.select_row})
with frame.details():
    worked.offer("the Gaussians at every step, and responsibilities", worked.mixture, model, order)
results.offer(result)
