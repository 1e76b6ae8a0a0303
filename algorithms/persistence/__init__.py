"""Persistence, the estimate of k by Srivastava, Baranwal and Salapaka, and its kernel form."""

from ._kernel import default_bandwidth
from ._persistence import Persistence, persistence

__all__ = ["Persistence", "default_bandwidth", "persistence"]
