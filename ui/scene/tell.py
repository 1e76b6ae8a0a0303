"""A fitted TELL, with or without its autoencoder."""

import numpy as np

from algorithms import TELL, LayerStep
from data.view import View

from .autoencoder import end_to_end
from .fits import Fit
from .layer import training
from .stage import Scene


def play(view: View, fit: Fit[TELL]) -> Scene:
    model = fit.value
    if model.autoencoder:
        return end_to_end(view, fit, np.arange(model.n_clusters))
    steps = tuple(step for step in model.history_ if isinstance(step, LayerStep))
    return training(view, Fit(fit.key, f"{fit.code}.history_", steps))
