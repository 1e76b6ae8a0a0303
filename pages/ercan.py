"""ERCAN: a graph that falls into exactly c components."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import streamlit as st

from algorithms import ERCAN, ercan_sensitivity
from data.settings import MAX_MOVES
from ui import controls, frame, player, results
from ui.scene import ercan as scenes
from ui.scene.parts import short
from ui.text import notice, remark
from ui.work import fit

lab = frame.begin()
picture, side = frame.layout()

with side:
    view = controls.views("ercan_view")
    c = controls.cluster_count("Components c")
    neighbours = controls.stops(
        "neighbours",
        "Neighbours",
        [0, *range(2, 11), 12, 15, 20, 25, 30, 40, 50],
        "About 5 for thin curves, 20 for overlapping blobs.",
        "auto",
    )
    etas = [1e-6, 1e-4, 1e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0, 1e6]
    eta = controls.stops(
        "eta", "η", etas, "Small: a point keeps only its nearest neighbour. Large: all weigh the same."
    )
    manual = view != "map" and controls.switch("manual", "Manual: steer λ yourself")
    selected = controls.selected_point() if view == "why" else 0

settings = {"n_clusters": c, "random_state": lab["seed"]}
moves = lab["moves"] if manual else None
fitted = fit(
    lab.dataset,
    ERCAN,
    slow=not neighbours,
    n_neighbors=neighbours or "auto",
    eta=eta,
    moves=moves,
    **settings,
)
model = fitted.value


def move(event: Mapping[str, Any]) -> None:
    """Go on from the step on the screen, dropping any moves made after it."""
    made = controls.picked([0, *range(len(lab["moves"]) + 1)], event, "position")
    if made < MAX_MOVES:
        lab.set(moves=lab["moves"][:made] + event["type"])
    else:
        lab.tell(f"A run has at most {MAX_MOVES} moves. Step back to go on from an earlier one.", "info")


handlers = {"select": controls.select_row, "D": move, "H": move}
options: dict[str, Any] = {"run": fitted.key, "start": len(model.history_) if manual else 0, "on": handlers}

with side:
    if not manual:
        notice(model.message_, "success" if model.converged_ else "warning")
    remark(f"The entropy's weight is γ = {short(model.gamma_, 8 if eta == 1 else 4)}.")
    if model.beyond_paper_:
        with st.expander("Where this run goes beyond the paper", type="compact"):
            remark(*model.beyond_paper_)
    controls.lesson_button("See λ doubled and halved", "halving")

with picture:
    if view == "run":
        player.show(scenes.graph_run, fitted, **options)
    elif view == "why":
        player.show(scenes.why_it_works, fitted, selected, **options)
    else:
        survey = fit(lab.dataset, ercan_sensitivity, slow=True, **settings)

        def try_cell(event: Mapping[str, Any]) -> None:
            cell = controls.picked(list(product(survey.value.etas, survey.value.neighbors)), event)
            lab.set(eta=cell[0], neighbours=cell[1])

        player.show(scenes.stability_map, fitted, survey, on={"try_cell": try_cell})

results.offer(lambda _: results.numbered(f"ERCAN. {model.message_}", fitted, model.labels_))
