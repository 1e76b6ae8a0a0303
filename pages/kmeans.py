"""k-means, step by step."""

from functools import partial
from typing import Any

from algorithms import first_row_order, local_optima
from lab.catalog import KMEANS_VIEW, TRIES
from lab.settings import SEED
from ui.jobs.work import fit
from ui.panels import controls, player
from ui.panels.shell import frame, results
from ui.panels.teaching import homework
from ui.panels.teaching.starts import A, B, kmeans_run, place_centres, start_controls
from ui.scene import kmeans as scenes
from ui.scene.fits import Result
from ui.session.events import Event

lab = frame.begin()
picture, side = frame.layout()

with side:
    view = controls.views(KMEANS_VIEW)
    k = controls.cluster_count()
    start_controls(lab, label="Start A" if view == "two" else "Start")
    if view == "two":
        start_controls(lab, B, "Start B")
    elif view == "many":
        controls.stops(TRIES, "Random starts to try", [20, 50, 100, 200, 500])
    controls.lesson_button("Open the homework", "homework")

run = kmeans_run(lab)
runs = {"A": run, "B": kmeans_run(lab, B, match=run)} if view == "two" else {"": run}
options: dict[str, Any] = {
    "follow": not any(each.by_hand for each in runs.values()),
    "on": {"centres": partial(place_centres, lab)},
}

with picture:
    if view == "one":
        player.show(scenes.one_start, run, **options)
    elif view == "two":
        player.show(scenes.two_starts, *runs.values(), **options)
    else:
        tries = min(lab[TRIES], 20_000_000 // len(lab.dataset.prepared.X))  # Each ending keeps its labels.
        survey = fit(lab.dataset, local_optima, n_clusters=k, n_starts=tries, random_state=lab[SEED])

        def replay(event: Event) -> None:
            optimum = event.picked(survey.value)
            lab.set(*A.at(optimum.start[first_row_order(optimum.labels, k).argsort()]))
            lab.go(position=0, play=True)

        options["on"]["replay"] = replay
        player.show(scenes.many_starts, run, survey, **options)

with frame.details():
    homework.tables(lab, runs)


def result(name: str, position: float | None) -> Result:
    return runs[name].result(f"k-means from start {name}" if name else "k-means")


results.offer(*(partial(result, name) for name in runs))
