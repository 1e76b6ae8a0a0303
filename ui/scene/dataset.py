"""The data alone."""

import numpy as np

from data.view import View
from data.wording import counted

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
