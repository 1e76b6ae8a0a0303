"""Letting an outcome guide clusters: it weighs the columns and moves the centres, and is never clustered.

Everywhere, `y` has a number for each row, and NaN for a row whose outcome is unknown or held out.
`docs/methods/outcome.md` gives the reasons and the measurements.
"""

from ._centres import GuidedRefit, guided_classifier, guided_clusters
from ._columns import LEAST_SPREAD, column_weights, importances
from ._giveaways import gives_away
from ._rows import examples, shaping_half

__all__ = [
    "LEAST_SPREAD",
    "GuidedRefit",
    "column_weights",
    "examples",
    "gives_away",
    "guided_classifier",
    "guided_clusters",
    "importances",
    "shaping_half",
]
