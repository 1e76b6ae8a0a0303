"""What the visitor can take from the page: the deck and the other files, and the labels for Results."""

from functools import partial

import numpy as np

from lab.script import model_code
from segments import FoundSegments
from segments.saving import SUFFIX
from ui.scene.fits import Result
from ui.session.lab import Lab

from ..downloads import download_button
from .changes import for_files
from .charts import file_stem
from .map import shown_axes


def file_buttons(lab: Lab, found: FoundSegments) -> None:
    stem, changed = file_stem(found), for_files(lab, found)
    axes = shown_axes(lab, found)
    deck, report = (partial(write, changes=changed, axes=axes) for write in (found.slides, found.report))
    download_button("Slides (PowerPoint)", f"{stem}-segments.pptx", deck, type="primary")
    download_button("Report", f"{stem}-segments.html", report, icon=None)
    download_button("Workbook", f"{stem}-segments.xlsx", found.workbook, icon=None)
    download_button("Save segments", stem + SUFFIX, found.to_bytes, icon=None)


def result_of(lab: Lab, found: FoundSegments) -> Result:
    # A stored model may use other rows than today's preparation does.
    labels = np.full(len(found.table.frame), -1)
    labels[found.prepared.rows] = found.clusters
    summary = f"The segments on the page, found by {found.partition.method}."
    return Result(summary, labels[lab.dataset.prepared.rows], model_code(found.model.to_text()))
