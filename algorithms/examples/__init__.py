"""Clusters from a few example rows of each. `docs/methods/examples.md` gives the method."""

from ._partition import partition_from_examples

__all__ = ["partition_from_examples"]
