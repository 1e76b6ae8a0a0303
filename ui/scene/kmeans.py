"""k-means: one run, two side by side, or one beside the endings of many."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from algorithms import LocalOptimum, SteppedKMeans, matching_order, renumber
from data.view import View
from data.wording import counted

from .fits import Fit, Run, truth_sentence
from .marks import Bars, Centres, Labels, Line, Regions
from .parts import axis, beside, cells_axis, centres_in, pairs, plane, points, short, view_note
from .stage import Axis, Grid, Plot, Scene, Sheet
from .wire import Track, Varying

MOST_OPTIMA = 100
_PSEUDOCODE = (
    ("1  Start", "pick k centres ω"),
    ("2  Assign", "c(i) = argmin over j of ‖xᵢ − ωⱼ‖²"),
    ("3  Update", "ωⱼ = mean of its points"),
    ("4  Stop", "if no point changed, else go to 2"),
)
_PLACING = "On step 0, drag a centre to move it, click to add one, and click a centre to remove it."
_PROBING = "After an update, drag a centre off its mean to see SSE rise."


def _caption(view: View, run: Run, index: int) -> str:
    history = run.model.history_
    step, before = history[index], history[index - 1].sse
    if step.sse is None:
        return (
            f"Start: {counted(len(step.centers), 'centre')}, and no point has a cluster yet. Press play or →."
        )
    sse = short(step.sse, 7)
    fall = (
        f"SSE is {sse}."
        if before is None or before == step.sse
        else f"SSE falls from {short(before, 7)} to {sse}."
    )
    if step.kind == "update":
        empty = ", ".join(str(run.order[j]) for j in step.reseeded)
        reseeded = f" Empty cluster {empty} is re-seeded on a far point." if empty else ""
        move = f"each centre moves to its mean, by at most {short(step.shift, 3)}"
        return f"Update {step.iteration}: {move}.{reseeded} {fall}"
    if index == 1:
        return f"Assign 1: each point joins its nearest centre. {fall}"
    if index < len(history) - 1:
        return f"Assign {step.iteration}: {counted(step.n_changed, 'point')} changed cluster. {fall}"
    ending = (
        "Done: no point changes cluster." if run.model.converged_ else "Stopped at the limit of iterations."
    )
    return f"{ending} Final SSE {sse}. {truth_sentence(view.prepared, run.labels)}"


def _picture(view: View, run: Run, title: Varying[str], area: str = "main") -> Plot:
    history = run.model.history_
    current, labels = np.full(len(view.prepared.X), -1, dtype=np.int16), list[Any]()
    for step in history:
        current[step.changed_rows] = run.order[step.changed_to]
        labels.append(current[view.drawn] if step.n_changed or not labels else labels[-1])
    xy, offsets = centres_in(view, [run.centres(index) for index in range(len(history))])
    # The probe sums over the drawn points, so it needs them all, and centres that are at their means.
    whole = len(view.drawn) == len(view.prepared.X)
    at_mean = [step.kind == "update" or not step.n_changed for step in history[1:]]
    drag: list[Literal["place", "probe"] | None] = ["place" if run.by_hand else None]
    drag += ["probe" if whole and still else None for still in at_mean]
    return plane(
        view,
        title,
        Regions(xy, offsets=offsets),
        points(view, Track(labels)),
        Centres(xy, trail=xy.values, drag=Track(drag), sse=Track([step.sse for step in history])),
        area=area,
    )


def _sse_chart(runs: Sequence[Run], title: str = "SSE never rises") -> Plot:
    curves = [
        pairs(range(1, len(run.model.history_)), [step.sse or 0 for step in run.model.history_[1:]])
        for run in runs
    ]
    steps = max(map(len, curves)) + 1
    upto = [Track([min(step, len(curve)) for step in range(steps)]) for curve in curves]
    lines = [
        Line(curve, upto=upto[i], dots=True, dashed=bool(i), ink="accent" if i else "text")
        for i, curve in enumerate(curves)
    ]
    heights = [0, *np.concatenate(curves)[:, 1]]
    return Plot(
        "sse", title, axis([0, steps - 1], "step", whole=True), axis(heights), [*lines], seek=np.arange(steps)
    )


def _pseudocode(run: Run) -> Sheet:
    lines = [("start", "assign", "update").index(step.kind) for step in run.model.history_[:-1]]
    foot = "SSE = Σ ‖xᵢ − its centre‖²"
    return Sheet("code", "The algorithm", rows=_PSEUDOCODE, active=Track([*lines, 3]), foot=foot)


def _notes(view: View, *runs: Run, invitation: str = "") -> dict[str, Any]:
    placing = any(run.by_hand for run in runs)
    probing = not placing and len(view.drawn) == len(view.prepared.X)
    note = view_note(view, _PROBING * probing, regions=True)
    return {"note": note, "invitation": f"{invitation} {_PLACING * placing}".strip()}


def one_start(view: View, run: Run) -> Scene:
    captions = [_caption(view, run, index) for index in range(len(run.model.history_))]
    panels = [_picture(view, run, "Points, centres and their regions"), _sse_chart([run]), _pseudocode(run)]
    return Scene(captions, panels, beside("sse", "code", rows="minmax(0, 1fr) auto"), **_notes(view, run))


def play(view: View, fit: Fit[SteppedKMeans]) -> Scene:
    return one_start(view, Run(fit, np.arange(fit.value.n_clusters), by_hand=False))


def two_starts(view: View, first: Run, second: Run) -> Scene:
    steps = max(len(run.model.history_) for run in (first, second))
    captions, panels = [""] * steps, []
    for name, area, run in (("A", "main", first), ("B", "second", second)):
        history, titles = run.model.history_, []
        for index in range(steps):
            step = history[min(index, len(history) - 1)]
            titles.append(f"Start {name}" + ("" if step.sse is None else f": SSE {short(step.sse, 7)}"))
            doing = {
                "start": "has placed its centres",
                "assign": f"gives each point to its nearest centre, a change for {step.n_changed:,}",
                "update": f"moves its centres by at most {short(step.shift, 3)}",
            }[step.kind]
            captions[index] += f"{name} {'has finished' if index >= len(history) - 1 else doing}. "
        panels.append(_picture(view, run, Track(titles), area))
    matched = renumber(second.labels, matching_order(second.labels, first.labels, len(first.order)))
    differing = int(np.count_nonzero(first.labels != matched))
    captions[-1] = (
        f"The two starts disagree on {counted(differing, 'point')}: A ends at SSE "
        f"{short(first.model.inertia_, 7)} and B at {short(second.model.inertia_, 7)}."
        if differing
        else f"Both starts end in the same clusters, with SSE {short(first.model.inertia_, 7)}."
    )
    panels.append(_sse_chart([first, second], "SSE of A (solid) and B (dashed)"))
    grid = Grid(["main second", "sse sse"], "1fr 1fr", "2.6fr 1fr")
    return Scene(captions, panels, grid, **_notes(view, first, second))


def many_starts(view: View, run: Run, survey: Fit[tuple[LocalOptimum, ...]]) -> Scene:
    optima = survey.value[:MOST_OPTIMA]
    tries, counts = sum(each.count for each in survey.value), [each.count for each in optima]
    playing = [
        i for i, each in enumerate(optima) if np.isclose(each.sse, run.model.inertia_, rtol=1e-10, atol=0)
    ]
    tops = pairs(range(len(optima)), counts)
    tips = [f"SSE {short(each.sse, 7)}: {each.count} of {tries} starts" for each in optima]
    shown = f" (the best {len(optima)})" if len(optima) < len(survey.value) else ""
    endings = Plot(
        "optima",
        f"{tries} random starts, {counted(len(survey.value), 'ending')}{shown}",
        cells_axis(len(optima), "SSE, best first", names=[short(each.sse, 6) for each in optima]),
        Axis((0, 1.15 * max(counts)), "starts", whole=True),
        [
            Bars(tops, inks=[0], tips=tips, pick="replay", current=playing[0] if playing else None),
            Labels(tops, list(map(str, counts)), rise=9, hidden=len(optima) > 20),
        ],
    )
    captions = [_caption(view, run, index) for index in range(len(run.model.history_))]
    panels = [
        _picture(view, run, "The outlined ending" if playing else "Your start"),
        endings,
        _sse_chart([run]),
    ]
    notes = _notes(view, run, invitation="Click a bar to replay its ending.")
    return Scene(captions, panels, beside("optima", "sse", rows="1.6fr 1fr"), **notes)
