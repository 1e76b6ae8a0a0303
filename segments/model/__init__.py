"""The model: a recipe, classifiers and the user's edits. The labels are its predictions."""

from .model import Model

__all__ = ["Model"]
