"""k-means as a neural layer: the layer itself, training it, and the TELL estimator."""

from ._end_to_end import AutoencoderStep
from ._estimator import TELL
from ._kmeans_layer import kmeans_layer, layer_scores, train_layer
from ._layers import LayerStep

__all__ = ["TELL", "AutoencoderStep", "LayerStep", "kmeans_layer", "layer_scores", "train_layer"]
