"""Clustering methods that keep every step of their work. Anything not exported here is private.

Each method has a subpackage or one module, named after it. The private modules beside them are helpers that
several methods share.
"""

from ._nearest import nearest as nearest_center
from .annealing import AnnealingStep, DeterministicAnnealing, Split
from .common import UserError, count_distinct
from .criteria import Criterion, Recommendation, recommend_k
from .cut_search import CutSearch, CutStep
from .dbscan import DBSCANStep, SteppedDBSCAN
from .ercan import ERCAN, ERCANStep, Sensitivity, ercan_sensitivity
from .guiding import guided_clusters
from .hierarchy import MergeStep, SteppedAgglomerative
from .kmeans import KMeansStep, LocalOptimum, SteppedKMeans, local_optima
from .labels import first_row_order, matching_order, renumber
from .latent_classes import LatentClasses, LatentClassStep
from .mixture import MixtureStep, SteppedGaussianMixture
from .persistence import Persistence, default_bandwidth, persistence
from .progress import Progress
from .selection import Suggestion, Trust, cluster_stability, grade_partition, suggest_partition
from .softmax import soft_membership, squared_distances, tau_range
from .tell import TELL, AutoencoderStep, LayerStep, kmeans_layer, layer_scores, train_layer
from .variables import Variable

__all__ = [
    "ERCAN",
    "TELL",
    "AnnealingStep",
    "AutoencoderStep",
    "Criterion",
    "CutSearch",
    "CutStep",
    "DBSCANStep",
    "DeterministicAnnealing",
    "ERCANStep",
    "KMeansStep",
    "LatentClassStep",
    "LatentClasses",
    "LayerStep",
    "LocalOptimum",
    "MergeStep",
    "MixtureStep",
    "Persistence",
    "Progress",
    "Recommendation",
    "Sensitivity",
    "Split",
    "SteppedAgglomerative",
    "SteppedDBSCAN",
    "SteppedGaussianMixture",
    "SteppedKMeans",
    "Suggestion",
    "Trust",
    "UserError",
    "Variable",
    "cluster_stability",
    "count_distinct",
    "default_bandwidth",
    "ercan_sensitivity",
    "first_row_order",
    "grade_partition",
    "guided_clusters",
    "kmeans_layer",
    "layer_scores",
    "local_optima",
    "matching_order",
    "nearest_center",
    "persistence",
    "recommend_k",
    "renumber",
    "soft_membership",
    "squared_distances",
    "suggest_partition",
    "tau_range",
    "train_layer",
]
