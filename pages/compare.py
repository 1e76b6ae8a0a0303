"""Our methods beside scikit-learn's, on the same data."""

from functools import partial

import streamlit as st

from lab.catalog import CUT_DECIDES, methods
from lab.settings import COMPARE_A, COMPARE_B
from ui.jobs.comparison import standings
from ui.panels import controls, player
from ui.panels.shell import frame, results
from ui.panels.visit import unattended
from ui.scene.compare import side_by_side
from ui.scene.fits import Result

lab = frame.begin()
picture, side = frame.layout(controls_width=190)

with side:
    k, seed = controls.cluster_count(), controls.seed()
    first, second = controls.choice(COMPARE_A, "Compare"), controls.choice(COMPARE_B, "with")
    st.caption(
        "ARI is agreement with the ground truth: 1 is perfect and 0 is chance. "
        "Silhouette needs no truth, but favours round clusters. Times are processor seconds."
    )

compared = partial(standings, lab.dataset, methods(lab[CUT_DECIDES]), k, seed)
so_far = compared()
while so_far.pending and unattended.get():  # A saved course cannot wait for the rest.
    so_far = compared(after=so_far)
with picture:
    player.show(side_by_side, so_far, first, second)


def result(method: str, position: float | None) -> Result:
    entry = so_far.entries[method]
    assert entry.labels is not None
    summary = f"{entry.name}{'' if entry.converged else ', which did not converge'}."
    return Result(summary, entry.labels, entry.code, method=method)


if finished := [method for method, entry in so_far.found.items() if entry.labels is not None]:
    results.offer(*(partial(result, method) for method in sorted(finished, key=lambda each: each != first)))
if so_far.pending and not lab.screen.dialog:
    compared(after=so_far)
    st.rerun()
