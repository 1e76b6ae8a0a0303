"""The app's player in a notebook cell, with no server."""

import copy
from dataclasses import dataclass, field
from html import escape
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.utils import check_array

from algorithms import UserError
from data import Prepared, prepare, table_from_frame
from data.view import View, make_view
from data.wording import counted
from lab.catalog import PAGED
from ui.scene import offline, parts, wire
from ui.scene.fits import Fit
from ui.scene.stage import Scene

_PREDICTING = ("n_features_in_", "fit_predict", "predict")


@dataclass(frozen=True)
class Player:
    """One HTML page that plays offline. A notebook shows it in a frame."""

    html: str = field(repr=False)
    height: int = 560

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="Cluster Lab player" sandbox="allow-scripts allow-downloads" width="100%" '
            f'height="{int(self.height)}" style="border:0" srcdoc="{escape(self.html)}"></iframe>'
        )

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_text(self.html, "utf-8")


def show(fitted_estimator: Any, X: Any, *, height: int = 560) -> Player:
    """Play a fit step by step, or for a clusterer that keeps no history, show its labels.

    Parameters
    ----------
    fitted_estimator
        Any fitted clusterer, or a pipeline that ends in one.
    X
        The rows that it was fitted on. A frame names the axes, and its index the rows.
    """
    model, index = fitted_estimator, getattr(X, "index", None)
    if isinstance(model, Pipeline):
        model, X = model[-1], model[:-1].transform(X) if len(model) > 1 else X
    if not hasattr(model, "labels_") and not all(hasattr(model, name) for name in _PREDICTING):
        raise UserError(
            f"show needs a fitted clusterer, and this {type(model).__name__} has no labels. Fit it first."
        )
    view = make_view("notebook", _as_it_is(X, index if isinstance(index, pd.Index) else None))
    rows, columns = view.prepared.X.shape
    # From here on it is given arrays, and would warn that they lack the names that it was fitted with.
    model = copy.copy(model)
    fitted_on = list(vars(model).pop("feature_names_in_", ()))
    if (
        len(getattr(model, "labels_", view.prepared.X)) != rows
        or getattr(model, "n_features_in_", columns) != columns
        or (fitted_on and fitted_on != list(getattr(X, "columns", fitted_on)))
    ):
        raise UserError(
            f"The estimator was not fitted on these {rows:,} × {columns} values. Pass the X of its fit."
        )
    page = next((name for name, (entry, _) in PAGED.items() if type(model) is entry.estimator), None)
    if page:
        scene = import_module(f"..{page}", parts.__name__).play(view, Fit("notebook", "model", model))
    else:
        labels = model.labels_ if hasattr(model, "labels_") else model.predict(view.prepared.X)
        scene = _plain(view, np.asarray(labels), type(model).__name__)
    content = wire.with_cue(("notebook", wire.pack(scene)), "clusterlab")
    return Player(offline.offline_page(type(model).__name__, content).decode(), height)


def _as_it_is(X: Any, index: pd.Index | None) -> Prepared:
    try:
        values = check_array(X, dtype=np.float64)
    except (ValueError, TypeError):
        raise UserError("X must be the table of finite numbers that the estimator was fitted on.") from None
    names = X.columns if isinstance(X, pd.DataFrame) else [f"x{place}" for place in range(values.shape[1])]
    table = table_from_frame(pd.DataFrame(values, columns=names), "X")
    prepared = prepare(table, list(table.frame), scaling="none", truth=None, row_names=None)
    return prepared if index is None else prepared.named_by(index)


def _plain(view: View, labels: np.ndarray, name: str) -> Scene:
    count, n_noise = len(np.unique(labels[labels >= 0])), int((labels < 0).sum())
    caption = f"{name} found {counted(count, 'cluster')}" + (
        f" and {counted(n_noise, 'point')} of noise" if n_noise else ""
    )
    dots = parts.points(view, labels[view.drawn].clip(-1))
    panel = parts.plane(view, name, dots, legend=parts.legend(int(labels.max()) + 1))
    return Scene([f"{caption}."], [panel], note=parts.view_note(view))
