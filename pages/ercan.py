"""ERCAN: a graph that falls into exactly c components."""

from itertools import product
from typing import Any

import streamlit as st

from algorithms import ERCAN, CutSearch, ercan_sensitivity
from lab.catalog import CUT_DECIDES, ERCAN_VIEW, ETA, MANUAL, MAX_MOVES, MOVES, NEIGHBOURS
from lab.settings import SEED
from ui.jobs.work import fit
from ui.panels import controls, player
from ui.panels.shell import frame, results
from ui.panels.text import notice, remark
from ui.scene import ercan as scenes
from ui.scene.ercan_doubt import doubt
from ui.scene.fits import numbered
from ui.scene.parts import short
from ui.session.events import Event, item_at

AUTO = -1
"""The slider's stop for the cut search."""

lab = frame.begin()
picture, side = frame.layout()


def use_neighbours(stop: int) -> None:
    lab.set(NEIGHBOURS.to(max(stop, 0)), CUT_DECIDES.to(stop == AUTO))


with side:
    view = controls.views(ERCAN_VIEW)
    c = controls.cluster_count("Clusters c (pieces of the graph)")
    auto = lab[CUT_DECIDES] and not lab[NEIGHBOURS]
    asked = "auto" if auto else lab[NEIGHBOURS] or "best"
    controls.slider(
        NEIGHBOURS.name,
        "Neighbours",
        [AUTO, *range(11), 12, 14, 15, 20, 25, 28, 30, 40, 50, 60, 80, 100],
        AUTO if auto else lab[NEIGHBOURS],
        use_neighbours,
        format_func=lambda stop: "auto" if stop == AUTO else str(stop or "best"),
        help="How many links each point keeps: about 5 for thin curves, 20 for overlapping blobs. "
        "Best runs the paper's method with a few numbers, and picks one without the labels. "
        "Auto leaves the clusters to the cut search.",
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
    n_neighbors=asked,
    eta=eta,
    moves=moves,
    **settings,
)
model = fitted.value
searched = None if auto or manual else fit(lab.dataset, CutSearch, **settings)
doubted = bool(searched and doubt(model, searched.value))
name = "ERCAN (auto: the cut search)" if auto and not manual else "ERCAN"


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
        notice(model.message_, "success" if model.converged_ and not doubted else "warning")
    if auto:
        remark("Auto is not the paper's method: the cut search decides the clusters, whatever λ and η are.")
        st.button("Run the paper's method", on_click=use_neighbours, args=(0,))
    elif doubted:
        st.button("Use the cut search", on_click=use_neighbours, args=(AUTO,))
    remark(f"The reward for even weights is γ = {short(model.gamma_, 8 if eta == 1 else 4)}.")
    if model.beyond_paper_:
        with st.expander("Where this run goes beyond the paper", type="compact"):
            remark(*model.beyond_paper_)
    controls.lesson_button("See λ doubled and halved", "halving")
    if not (auto or doubted):
        controls.lesson_button("See where it fails", "scatter")

with picture:
    if view == "run":
        player.show(scenes.play, fitted, searched, **options)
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
| The cut search | Another method, this app's own, that looks for the thinnest place in the graph |
| ARI | The adjusted Rand index: 1 if two clusterings are the same, about 0 if they are unrelated |
"""
    )

results.offer(lambda _: numbered(f"{name}. {model.message_}", fitted, model.labels_))
