"""Deterministic annealing: raise β slowly, and watch one centre split into many."""

from ._estimator import AnnealingStep, DeterministicAnnealing, Split

__all__ = ["AnnealingStep", "DeterministicAnnealing", "Split"]
