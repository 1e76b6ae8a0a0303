"""Our methods beside scikit-learn's, on the same data."""

import streamlit as st

from ui import controls, frame, player, results
from ui.comparison import standings
from ui.scene.compare import side_by_side

lab = frame.begin()
picture, side = frame.layout(controls_width=190)

with side:
    controls.cluster_count()
    controls.seed()
    first, second = controls.choice("compare_a", "Compare"), controls.choice("compare_b", "with")
    st.caption(
        "ARI is agreement with the ground truth: 1 is perfect and 0 is chance. "
        "Silhouette needs no truth, but favours round clusters. Times are processor seconds."
    )

so_far = standings(lab)
with picture:
    player.show(side_by_side, so_far, first, second)

finished = [
    results.Result(f"{each.name}.", each.labels, each.code)
    for each in so_far.entries.values()
    if each.labels is not None
]
if so_far.pending and not lab.dialog:
    st.rerun()
elif finished:
    results.offer(*finished)
