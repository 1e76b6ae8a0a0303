"""TELL end to end: input, latent space and reconstruction over the epochs."""

import math

import numpy as np

from algorithms import TELL, AutoencoderStep, first_row_order, renumber
from data.view import View, principal_axes

from .fits import Fit, truth_sentence
from .marks import Image, Integers, Labels, Line, Numbers, Points, Rings
from .parts import axis, cells_axis, centres_in, pairs, plane, row_names, short, view_note
from .stage import Grid, Panel, Plot, Scene, Sheet
from .wire import Track, Varying

SMALLEST_IMAGE = 64
_ROWS_BELOW = 5
_ROWS_BESIDE = 15
_TINY = 1e-12
_HEIGHTS = "minmax(0, 1.35fr) minmax(0, 1fr)"
_SIX_PANELS = Grid(["main latent output", "losses ratio centres"], "1fr 1fr 1fr", _HEIGHTS)
_TALL_TABLE = Grid(
    ["main main latent latent output output centres", "losses losses losses ratio ratio ratio centres"],
    "repeat(6, minmax(0, 1fr)) auto",
    _HEIGHTS,
)
_EXPLANATION = (
    "The network squeezes each row into a code, clusters the codes round the ringed centres, and rebuilds "
    "the row. Rebuilding does the work: the clustering loss, weighted by λ, only tightens the clusters."
)


def _steps(model: TELL) -> list[AutoencoderStep]:
    return [step for step in model.history_ if isinstance(step, AutoencoderStep)]


def _decoded_centres(view: View, centres: list[Numbers]) -> Panel:
    """In original units: as images where the columns make a square of pixels, else as a table."""
    prepared = view.prepared
    originals = [prepared.original(each) for each in centres]
    m = len(prepared.columns)
    side = math.isqrt(m)
    if m < SMALLEST_IMAGE or side * side != m:
        rows = [[[str(j), *map(short, centre[:3])] for j, centre in enumerate(each)] for each in originals]
        header = ["cluster", *(name[:10] for name in prepared.columns[:3])]
        return Sheet(
            "centres",
            "Decoded centres" + (" (scroll)" if len(rows[-1]) > _ROWS_BESIDE else ""),
            header=header,
            rows=Track(rows),
        )
    k = max(1, *map(len, originals))
    across, cell = math.ceil(math.sqrt(2 * k)), side + 3
    down = math.ceil(k / across)
    data = prepared.original(prepared.X[view.drawn[:2000]])
    sheets = []
    for each in originals:
        pixels = np.zeros((down * cell, across * cell), dtype=np.uint8)
        for j, centre in enumerate(each):
            top, left = (j // across) * cell + 3, (j % across) * cell + 1
            shades = np.clip((centre - data.min()) / (np.ptp(data) or 1), 0, 1)
            pixels[top : top + side, left : left + side] = 255 * shades.reshape(side, side)
        sheets.append(pixels)
    corners = pairs(np.arange(k) % across * cell + 0.5, np.arange(k) // across * cell + 1.5)
    return Plot(
        "centres",
        "Decoded centres",
        cells_axis(across * cell, hidden=True),
        cells_axis(down * cell, downwards=True, hidden=True),
        [
            Image(Track(sheets), width=across * cell),
            Labels(
                corners,
                list(map(str, range(k))),
                inks=list(range(k)),
                size=8,
                hidden=Track([not len(each) for each in centres]),
            ),
        ],
        equal=True,
    )


def _loss_charts(model: TELL) -> list[Plot]:
    history = _steps(model)
    epochs = np.array([step.epoch for step in history])
    rebuilding = pairs(epochs, [max(step.reconstruction_loss, _TINY) for step in history])
    late = [
        (step.epoch, max(step.clustering_loss, _TINY)) for step in history if step.clustering_loss is not None
    ]
    clustering, warm = np.array(late).reshape(-1, 2), len(history) - len(late)
    ratio = pairs(clustering[:, 0], 100 * model.clustering_weight * clustering[:, 1] / rebuilding[warm:, 1])
    upto, upto_late = (
        Track(np.maximum(np.arange(len(history)) + 1 - skip, 0).tolist()) for skip in (0, warm)
    )
    epoch_axis = axis(epochs, "epoch", 0.03, whole=True)
    return [
        Plot(
            "losses",
            "Losses: rebuilding, clustering (dashed)",
            epoch_axis,
            axis([*rebuilding[:, 1], *clustering[:, 1]], log=True),
            [Line(rebuilding, upto=upto), Line(clustering, upto=upto_late, ink="accent", dashed=True)],
            seek=epochs,
        ),
        Plot(
            "ratio",
            "λ × clustering, in % of rebuilding",
            epoch_axis,
            axis([0, *ratio[:, 1]]),
            [Line(ratio, upto=upto_late)],
            seek=epochs,
        ),
    ]


def end_to_end(view: View, fitted: Fit[TELL], order: Integers | None = None) -> Scene:
    """Clusters are numbered in the given order, or by their first row."""
    model = fitted.value
    history, shown = _steps(model), model.history_rows_
    order = first_row_order(model.labels_, model.n_clusters) if order is None else order
    by_number = np.argsort(order)
    labels = Track([None if step.labels is None else renumber(step.labels, order) for step in history])
    no_centres = np.zeros((0, view.prepared.X.shape[1]))  # While the autoencoder warms up.
    decoded = [no_centres if step.centers is None else step.centers[by_number] for step in history]

    def dots(xy: Varying[Numbers]) -> Points:
        return Points(xy, labels=labels, rows=view.prepared.rows[shown], row_names=row_names(view, shown))

    axes = principal_axes(history[-1].codes.astype(float))[0].T.astype(np.float32)
    codes = [step.codes @ axes for step in history]
    code_centres = [
        np.zeros((0, 2)) if step.code_centers is None else step.code_centers[by_number] @ axes
        for step in history
    ]
    x, y = (axis(values, hidden=True) for values in np.concatenate(codes).T)
    rebuilt = Track([view.project(step.reconstruction) for step in history], glides=True)
    panels = [
        plane(view, "Input", dots(view.project(view.prepared.X[shown])), bare=True),
        Plot(
            "latent",
            f"Code ({len(axes)} numbers, flattened)",
            x,
            y,
            [dots(Track(codes, glides=True)), Rings(Track(code_centres, glides=True), radius=7)],
            equal=True,
            zoom=True,
            wide=True,
        ),
        plane(
            view,
            "Rebuilt from the code",
            dots(rebuilt),
            Rings(centres_in(view, decoded)[0], radius=7),
            area="output",
            bare=True,
        ),
        *_loss_charts(model),
        _decoded_centres(view, decoded),
    ]
    captions = []
    for step in history:
        text = f"Epoch {step.epoch}, {step.phase}: rebuilding loss {short(step.reconstruction_loss)}"
        if step.clustering_loss is not None:
            share = model.clustering_weight * step.clustering_loss / max(step.reconstruction_loss, _TINY)
            text += f", clustering loss {short(step.clustering_loss)}"
            text += f"; times λ, that is {short(100 * share, 2)}% of the first"
        captions.append(f"{text}.")
    ending = (
        "Training diverged here; lower λ."
        if model.diverged_
        else truth_sentence(view.prepared, model.labels_)
    )
    captions[-1] += f" {ending}"
    return Scene(
        captions,
        panels,
        _TALL_TABLE if isinstance(panels[-1], Sheet) and model.n_clusters > _ROWS_BELOW else _SIX_PANELS,
        note=view_note(view, _EXPLANATION, drawn=len(shown)),
        counter=[f"epoch {step.epoch}" for step in history],
        pace=300,
    )
