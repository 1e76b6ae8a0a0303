"""Deterministic annealing: raise β and watch the centres split."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from algorithms import DeterministicAnnealing, first_row_order
from ui import controls, frame, player, results
from ui.scene.annealing import cooling
from ui.work import fit

lab = frame.begin()
picture, side = frame.layout()

with side:
    k = controls.cluster_count("Most centres k")
    st.latex(r"\small \beta_\text{split} = \frac{1}{2\,\lambda_{\max}(C_j)}")
    st.caption(
        "β = 1/τ, so this is the softmax page played from hot to cold, with centres that are free to move. "
        "There is no start to choose: everything begins as one cluster on the mean."
    )

fitted = fit(lab.dataset, DeterministicAnnealing, slow=True, n_clusters=k, random_state=lab["seed"])
model = fitted.value


def to_softmax(event: Mapping[str, Any]) -> None:
    step = controls.picked(model.history_, event, "position")
    by_number = first_row_order(model.labels_, len(model.cluster_centers_))[: len(step.centers)].argsort()
    lab.set(k=len(step.centers), start="hand", centres=step.centers[by_number].tolist())
    lab.move_player(float(f"{1 / step.beta:.4g}"), "softmax")


def result(position: float | None) -> results.Result:
    by_number = np.argsort(first_row_order(model.labels_, len(model.cluster_centers_)))
    hard, X = results.numbered(f"Annealing to k = {k}.", fitted, model.labels_), lab.dataset.prepared.X
    return replace(hard, memberships=lambda: model.predict_proba(X)[:, by_number])


with picture:
    player.show(cooling, fitted, on={"to_softmax": to_softmax})
results.offer(result)
