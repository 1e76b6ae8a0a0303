"""Latent classes: a mixture for words and numbers, one half of an EM iteration at a time."""

from dataclasses import replace

import streamlit as st

from algorithms import LatentClasses, first_row_order
from lab.catalog import CLASSES_START, SELECT_COLUMNS
from ui.jobs.work import fit
from ui.panels import controls, player
from ui.panels.shell import frame, results
from ui.scene.fits import Result, numbered
from ui.scene.latent_classes import play

lab = frame.begin()
picture, side = frame.layout()
prepared = lab.dataset.prepared

with side:
    k = controls.cluster_count("Classes k")
    start = controls.choice(CLASSES_START, "Start", "From a random start, the classes take longer to form.")
    seed = controls.seed()
    selects = controls.switch(
        SELECT_COLUMNS,
        "Switch idle columns off",
        "A column counts only if it differs enough among the classes.",
    )
    st.caption(
        "Each class has its own share for every word, and its own bell curve for every number. "
        "A missing value is left out."
    )
    controls.lesson_button("See it cluster words", "words")

fitted = fit(
    lab.dataset, LatentClasses, n_components=k, init=start, select_variables=selects, random_state=seed
)
model = fitted.value
order = first_row_order(model.labels_, k)


def result(position: float | None) -> Result:
    hard = numbered(f"Latent classes with k = {k}.", fitted, model.labels_, order=order)
    return replace(
        hard, memberships=lambda: model.predict_proba(prepared.X, prepared.known)[:, order.argsort()]
    )


with picture:
    player.show(play, fitted, order, run=fitted.key)
results.offer(result)
