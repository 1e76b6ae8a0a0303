"""ERCAN: a graph that falls into exactly c components."""

from itertools import product
from typing import Any

import streamlit as st

from algorithms import ERCAN, ercan_sensitivity
from lab.catalog import ERCAN_VIEW, ETA, MANUAL, MAX_MOVES, MOVES, NEIGHBOURS
from lab.settings import SEED
from ui.jobs.work import fit
from ui.panels import controls, player
from ui.panels.shell import frame, results
from ui.panels.text import notice, remark
from ui.scene import ercan as scenes
from ui.scene.fits import numbered
from ui.scene.parts import short
from ui.session.events import Event, item_at

lab = frame.begin()
picture, side = frame.layout()

with side:
    view = controls.views(ERCAN_VIEW)
    c = controls.cluster_count("Clusters c (pieces of the graph)")
    neighbours = controls.stops(
        NEIGHBOURS,
        "Neighbours",
        [*range(11), 12, 14, 15, 20, 25, 28, 30, 40, 50, 60, 80, 100],
        "How many links each point keeps. A number runs the paper's algorithm: about 5 for thin curves, "
        "20 for overlapping blobs. Auto also chooses the start, which copes with scattered points.",
        "auto",
    )
    etas = [1e-6, 1e-4, 1e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0, 1e6]
    eta = controls.stops(
        ETA,
        "η, how evenly links are weighted",
        etas,
        "Small: a point keeps only its nearest neighbour. Large: all weigh the same.",
    )
    manual = view != "map" and controls.switch(
        MANUAL, "Manual: steer λ yourself", "From the paper's start, double or halve the penalty λ by hand."
    )
    selected = controls.selected_point() if view == "why" else 0

settings = {"n_clusters": c, "random_state": lab[SEED]}
moves = lab[MOVES] if manual else None
fitted = fit(
    lab.dataset,
    ERCAN,
    n_neighbors=neighbours or "auto",
    eta=eta,
    moves=moves,
    **settings,
)
model = fitted.value


def move(event: Event) -> None:
    """Go on from the step on the screen, dropping any moves made after it."""
    moves = lab[MOVES]
    made = len(moves) if event.again else item_at([0, *range(len(moves) + 1)], event.position)
    if made < MAX_MOVES:
        lab.set(MOVES.to(moves[:made] + event.type))
    else:
        lab.tell(f"A run has at most {MAX_MOVES} moves. Step back to go on from an earlier one.", "info")


handlers = {"select": controls.select_row, "D": move, "H": move}
options: dict[str, Any] = {"run": fitted.key, "start": len(model.history_) if manual else 0, "on": handlers}

with side:
    if not manual:
        notice(model.message_, "success" if model.converged_ else "warning")
    remark(f"The reward for even weights is γ = {short(model.gamma_, 8 if eta == 1 else 4)}.")
    if model.beyond_paper_:
        with st.expander("Where this run goes beyond the paper", type="compact"):
            remark(*model.beyond_paper_)
    controls.lesson_button("See λ doubled and halved", "halving")

with picture:
    if view == "run":
        player.show(scenes.play, fitted, **options)
    elif view == "why":
        player.show(scenes.why_it_works, fitted, selected, **options)
    else:
        survey = fit(lab.dataset, ercan_sensitivity, **settings)

        def try_cell(event: Event) -> None:
            cell = event.picked(list(product(survey.value.etas, survey.value.neighbors)))
            lab.set(ETA.to(cell[0]), NEIGHBOURS.to(cell[1]))

        player.show(scenes.stability_map, fitted, survey, on={"try_cell": try_cell})

with frame.details(), st.expander("The words and symbols"):
    st.markdown(
        """
| | Meaning |
|---|---|
| Graph, edge | The points, and the links from each to its neighbours |
| Component | A piece of the graph with no edge to the rest. Each becomes a cluster; c are wanted |
| S | The table of the edges' weights. Each point shares a total of 1 among its neighbours |
| Entropy | How evenly a point shares it: 0 if one neighbour gets everything |
| γ (gamma), η (eta) | γ is the reward for sharing evenly. It is η times the data's spread |
| L | The Laplacian, a table made from S. It has one eigenvalue of zero for each component |
| F | L's first c eigenvectors: new coordinates, in which well-linked points lie close together |
| λ (lambda) | The penalty on an edge whose ends are far apart in F. A larger λ cuts more edges |
| ARI | The adjusted Rand index: 1 if two clusterings are the same, about 0 if they are unrelated |
"""
    )

results.offer(lambda _: numbered(f"ERCAN. {model.message_}", fitted, model.labels_))
