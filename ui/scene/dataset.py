"""The data alone, and what moves on the first screen."""

from dataclasses import replace

import numpy as np

from data.view import View
from data.wording import counted

from .fits import Run
from .kmeans import one_start
from .parts import legend, plane, points, view_note
from .stage import Scene


def preview(view: View, advice: str) -> Scene:
    prepared = view.prepared
    title = counted(len(prepared.X), "point")
    if prepared.truth is None:
        panel = plane(view, title, points(view))
    else:
        names = prepared.truth_names
        dots = points(view, np.asarray(prepared.truth)[view.drawn], names=names[:1000])
        panel = plane(
            view, f"{title}, coloured by {prepared.truth_column}", dots, legend=legend(len(names), names)
        )
    return Scene([advice], [panel], note=view_note(view))


def teaser(view: View, run: Run) -> Scene:
    """k-means without its charts, for the first screen."""
    scene = one_start(view, run)
    picture = replace(scene.panels[0], title="k-means, finding four groups")
    captions = ["Start: all the centres stand in one group.", *scene.captions[1:]]
    return Scene(
        captions,
        [picture],
        note="SSE is the sum of squared distances from the points to their centres.",
        pace=650,
    )
