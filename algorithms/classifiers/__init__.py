"""Small records of arrays that give any row its cluster, so that labels need no refit and no stored row."""

from ._classifier import FEWEST_ROWS, Classifier
from ._fitting import fit_classifier, fit_cover, fit_gaussians, fit_means, fit_prototypes
from ._records import Gaussians, Linear, Prototypes

__all__ = [
    "FEWEST_ROWS",
    "Classifier",
    "Gaussians",
    "Linear",
    "Prototypes",
    "fit_classifier",
    "fit_cover",
    "fit_gaussians",
    "fit_means",
    "fit_prototypes",
]
