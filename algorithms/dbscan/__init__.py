"""DBSCAN that keeps the order in which its clusters grew."""

from ._estimator import DBSCANStep, SteppedDBSCAN

__all__ = ["DBSCANStep", "SteppedDBSCAN"]
