"""DBSCAN: choose ε, and watch the clusters grow."""

import streamlit as st

from algorithms import SteppedDBSCAN
from lab.catalog import EPS, MIN_SAMPLES
from ui.jobs.work import fit
from ui.panels import controls, player
from ui.panels.shell import frame, results
from ui.panels.teaching import worked
from ui.scene.dbscan import outcome, play
from ui.scene.fits import Result
from ui.scene.parts import short
from ui.session.events import Event

lab = frame.begin()
picture, side = frame.layout()

with side:
    radius = st.container()
    needed = controls.number(
        MIN_SAMPLES, "Minimum of points", "A core point has this many within ε, counting itself."
    )
    selected = controls.selected_point()

fitted = fit(lab.dataset, SteppedDBSCAN, eps=lab[EPS] or "auto", min_samples=needed)
model = fitted.value

with radius:
    shown = controls.mirroring(EPS, model.eps_)
    step = float(f"{model.suggested_eps_ / 10:.1g}")
    st.number_input(
        "Radius ε", 0.0, 1e140, step=step, format="%g", help="Points within ε are neighbours.", **shown
    )
    if lab[EPS]:
        st.button(
            f"Use the data's own ε, {short(model.suggested_eps_)}", on_click=lab.set, args=(EPS.reset(),)
        )
    else:
        st.caption(
            "This ε comes from the data: near the bend of the k-distance curve, where the noise begins."
        )


def drag(event: Event) -> None:
    lab.set(EPS.to(event.details["value"]))
    lab.go(position=-1)


def result(position: float | None) -> Result:
    summary = f"DBSCAN with ε = {short(model.eps_)} and a minimum of {needed} ends in {outcome(model)}."
    return Result(summary, model.labels_, f"labels = {fitted.code}.labels_")


with picture:
    player.show(play, fitted, selected, run=fitted.key, on={"eps": drag, "select": controls.select_row})
with frame.details():
    worked.offer("each point's neighbours, and every step", worked.dbscan, model)
results.offer(result)
