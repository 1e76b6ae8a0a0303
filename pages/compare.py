"""Our methods beside scikit-learn's, on the same data."""

from concurrent.futures import wait

import streamlit as st

from data.settings import METHODS
from data.sources import digest
from ui import controls, frame, player, results
from ui.comparison import Entry, start_all
from ui.scenes.compare import Standings, side_by_side

lab = frame.begin()
picture, side = frame.layout(controls_width=190)

with side:
    k, seed = controls.cluster_count(), controls.seed()
    first, second = controls.choice("compare_a", "Compare"), controls.choice("compare_b", "with")
    st.caption(
        "ARI is agreement with the ground truth: 1 is perfect and 0 is chance. "
        "Silhouette needs no truth, but favours round clusters. Times are processor seconds."
    )

runs = start_all(lab.dataset, k, seed)
pending = wait(runs.values(), timeout=0.5).not_done
entries = {
    method: Entry(name, trouble="Running, or waiting for its turn…")
    if runs[method] in pending
    else runs[method].result()
    for method, name in METHODS.items()
}
standings = Standings(
    digest(lab.dataset.key, k, seed, [(each.seconds, each.trouble) for each in entries.values()]), entries
)
with picture:
    player.show(side_by_side, standings, first, second)

finished = [entry.result() for entry in entries.values() if entry.labels is not None]
if pending and not lab.dialog:
    st.rerun()
elif finished:
    results.offer(*finished)
