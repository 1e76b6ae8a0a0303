"""Clustering methods that keep every step of their work. Anything not exported here is private."""

from .annealing import AnnealingStep, DeterministicAnnealing, Split
from .ercan import ERCAN, ERCANStep, Sensitivity, ercan_sensitivity
from .kmeans import KMeansStep, LocalOptimum, SteppedKMeans, local_optima
from .labels import first_row_order, matching_order, renumber
from .layer import LayerStep, kmeans_layer, layer_scores, train_layer
from .resolution import Persistence, default_bandwidth, persistence
from .softmax import soft_membership, squared_distances, tau_range
from .tell import TELL, AutoencoderStep
from .verdict import Criterion, Recommendation, recommend_k

__all__ = [
    "ERCAN",
    "TELL",
    "AnnealingStep",
    "AutoencoderStep",
    "Criterion",
    "DeterministicAnnealing",
    "ERCANStep",
    "KMeansStep",
    "LayerStep",
    "LocalOptimum",
    "Persistence",
    "Recommendation",
    "Sensitivity",
    "Split",
    "SteppedKMeans",
    "default_bandwidth",
    "ercan_sensitivity",
    "first_row_order",
    "kmeans_layer",
    "layer_scores",
    "local_optima",
    "matching_order",
    "persistence",
    "recommend_k",
    "renumber",
    "soft_membership",
    "squared_distances",
    "tau_range",
    "train_layer",
]
