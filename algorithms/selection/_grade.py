"""How far a partition can be trusted: whether it beats chance, has gaps, and comes back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._pace import Pace
from .._tables import check_points
from ..common import Floats, Seed, UserError, frozen, own_random
from ..progress import Progress, no_progress
from ..variables import Variable, check_known, check_variables
from ._candidates import Candidate
from ._evidence import Evidence
from ._sample import shuffled_rows
from ._table import Table
from ._weighed import Request, WeighedSample

Grade = Literal["distinct groups", "stable segments", "arbitrary"]

STABLE, HIGHLY_STABLE = 0.75, 0.85
"""The overlaps from which Hennig calls a cluster stable, and highly stable."""
REAL_GAP = 0.7
"""p is about 1/250. Weaker gaps come and go with a few rows."""
BEYOND_CHANCE = 3.5
_NOISE = {"evidence": 1.5, "gaps": 0.5, "stability": 0.08}
"""How far each measure's first estimate may be from its mean over all seeds."""


@dataclass(frozen=True, eq=False)
class Trust:
    """The grade of a partition, and what it rests on."""

    evidence: float
    """That the cut is better than on tables without groups. From 3.5 it beats chance."""
    gaps: Floats
    """(k,) from 0 to 1: how sure it is that the rows thin out between a cluster and its closest neighbour."""
    stability: Floats
    """(k,) as in `cluster_stability`; NaN if it could not be measured."""
    shares: Floats
    """(k,) of the rows."""
    is_continuum: bool = False
    """Whether the cut does not beat chance, but slices a scale along which the variables go together."""

    @property
    def beats_chance(self) -> bool:
        return self.evidence >= BEYOND_CHANCE

    @property
    def _is_weak(self) -> NDArray[np.bool_]:
        return self.stability < STABLE

    @property
    def grade(self) -> Grade:
        # A mean, since a count of the stable clusters jumps whenever one lies near the threshold.
        overlaps = np.nan_to_num(self.stability, nan=1)
        if not self.beats_chance or np.average(overlaps, weights=self.shares) < STABLE:
            return "arbitrary"
        if self.gaps.min() >= REAL_GAP and not self._is_weak.any():
            return "distinct groups"
        return "stable segments"

    @property
    def reason(self) -> str:
        """The grade in a sentence."""
        if self.is_continuum:
            return (
                "The columns rise and fall together, so the segments really differ. But the rows change "
                "gradually from one to the next, so the borders could as well lie elsewhere."
            )
        if not self.beats_chance:
            return "The cut is no better than on random data, so these are not natural groups."
        if self.grade == "arbitrary":
            return "The rows are not random, but these segments change when the rows are drawn again."
        apart, k = int((self.gaps >= REAL_GAP).sum()), len(self.gaps)
        if apart == k:
            gaps = "Real gaps lie between these groups"
        elif apart:
            gaps = f"A real gap sets off {apart} of the {k} segments, while the others blend into each other"
        else:
            gaps = "The segments blend into each other, but the cut is better than on random data"
        if np.isnan(self.stability).any():
            return f"{gaps}."
        weak = int(self._is_weak.sum())
        return f"{gaps}. {f'All but {weak}' if weak else 'They all'} come back when the rows are drawn again."


def grade_partition(
    X: ArrayLike,
    labels: ArrayLike,
    stability: ArrayLike | None = None,
    *,
    variables: Sequence[Variable] | None = None,
    known: ArrayLike | None = None,
    random_state: Seed = None,
    progress: Progress = no_progress,
) -> Trust:
    """Grade any clusters of the (n, m) points X as `suggest_partition` grades its own.

    Parameters
    ----------
    labels
        (n,) from 0, with -1 for noise.
    stability
        The result of `cluster_stability`, if there is one.
    variables, known
        As in `suggest_partition`.

    Returns
    -------
    A `Trust`.

    Examples
    --------
    >>> X = np.random.RandomState(0).uniform(size=(200, 2))
    >>> grade_partition(X, (X[:, 0] > 0.5).astype(int), random_state=0).grade
    'arbitrary'
    """
    X, groups = check_points(X), np.asarray(labels)
    if groups.shape != X.shape[:1] or groups.dtype.kind not in "iu" or groups.max() < 0:
        raise UserError(f"labels must be {len(X):,} whole numbers, one for each row, and not all noise.")
    table = Table(X, check_known(known, X.shape), check_variables(variables, X.shape[1]))
    table, groups = table.take(np.flatnonzero(groups >= 0)), groups[groups >= 0]
    k, random, pace = int(groups.max()) + 1, own_random(random_state), Pace(progress)
    overlaps = np.full(k, np.nan) if stability is None else np.asarray(stability, dtype=float)
    if overlaps.shape != (k,):
        raise UserError(f"stability must hold one value for each of the {k} clusters.")
    pace.report(0.0, "Looking for gaps")
    request = Request(table, np.ones(len(table.variables), dtype=bool), 1, k)
    weighed = WeighedSample(request, shuffled_rows(table.X, k, random), random)
    cut, shares = Candidate("kmeans", groups[weighed.sample.rows]), np.bincount(groups) / len(groups)
    return trust_in(Evidence(cut, k, weighed, weighed.sample, random, pace), [overlaps], shares)


def trust_in(evidence: Evidence, stabilities: Iterable[Floats], shares: Floats) -> Trust:
    """`stabilities` are ever better estimates."""
    best_case = np.ones(len(shares))
    trust = Trust(settled_evidence(evidence), best_case, best_case, frozen(shares))
    trust = _settled(trust, "gaps", evidence.gaps())
    trust = _settled(trust, "stability", stabilities)
    return replace(trust, is_continuum=not trust.beats_chance and evidence.slices_a_scale)


def settled_evidence(evidence: Evidence) -> float:
    """The first of ever better estimates that is clearly above or below the threshold, or else the last."""
    for draws, estimate in enumerate(evidence.against_chance(), 1):
        if abs(estimate - BEYOND_CHANCE) > _NOISE["evidence"] / np.sqrt(draws):
            break
    return estimate


def _settled(trust: Trust, measure: Literal["gaps", "stability"], estimates: Iterable[Any]) -> Trust:
    """With the first of ever better estimates whose noise could not change the grade, or else the last."""
    for draws, estimate in enumerate(estimates, 1):
        trust = replace(trust, **{measure: frozen(estimate.copy())})
        doubt = _NOISE[measure] / np.sqrt(draws)
        low, high = (replace(trust, **{measure: estimate + side}) for side in (-doubt, doubt))
        if low.grade == high.grade:
            break
    return trust
