"""ERCAN: clustering by learning a graph that has exactly as many pieces as there are clusters."""

from ._estimator import ERCAN
from ._run import ERCANStep
from ._sensitivity import Sensitivity, ercan_sensitivity

__all__ = ["ERCAN", "ERCANStep", "Sensitivity", "ercan_sensitivity"]
