"""k-means, step by step."""

from collections.abc import Mapping
from typing import Any

from algorithms import first_row_order, local_optima
from ui import controls, frame, homework, player, results
from ui.scene import kmeans as scenes
from ui.starts import kmeans_run, place_centres, start_controls
from ui.work import fit

lab = frame.begin()
picture, side = frame.layout()

with side:
    view = controls.views("kmeans_view")
    k = controls.cluster_count()
    start_controls(lab, label="Start A" if view == "two" else "Start")
    if view == "two":
        start_controls(lab, "_b", "Start B")
    elif view == "many":
        controls.stops("tries", "Random starts to try", [20, 50, 100, 200, 500])
    controls.lesson_button("Open the homework", "homework")

run = kmeans_run(lab)
runs = {"A": run, "B": kmeans_run(lab, "_b", match=run)} if view == "two" else {"": run}
options: dict[str, Any] = {
    "follow": not any(each.by_hand for each in runs.values()),
    "on": {
        "centres": lambda event: place_centres(lab, "_b" if event.get("panel") == "second" else "", event)
    },
}

with picture:
    if view == "one":
        player.show(scenes.one_start, run, **options)
    elif view == "two":
        player.show(scenes.two_starts, *runs.values(), **options)
    else:
        tries = min(lab["tries"], 20_000_000 // len(lab.dataset.prepared.X))  # Each ending keeps its labels.
        survey = fit(lab.dataset, local_optima, n_clusters=k, n_starts=tries, random_state=lab["seed"])

        def replay(event: Mapping[str, Any]) -> None:
            optimum = controls.picked(survey.value, event)
            lab.set(
                start="hand", centres=optimum.start[first_row_order(optimum.labels, k).argsort()].tolist()
            )
            lab.move_player(0, play=True)

        options["on"]["replay"] = replay
        player.show(scenes.many_starts, run, survey, **options)

with frame.details():
    homework.tables(lab, runs)
results.offer(
    *(each.result(f"k-means from start {name}" if name else "k-means") for name, each in runs.items())
)
