"""SciPy's Lanczos eigensolver, made to repeat exactly. Callers also give it a fixed start, `v0`."""

from functools import partial
from inspect import signature

from scipy.sparse import linalg

# From SciPy 1.17 on, ARPACK draws a fresh random vector after a breakdown unless it is given a seed.
eigsh = partial(linalg.eigsh, rng=0) if "rng" in signature(linalg.eigsh).parameters else linalg.eigsh
