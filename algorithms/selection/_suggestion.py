"""`suggest_partition`, and its answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from .._pace import Pace
from .._tables import check_points
from ..classifiers import Classifier
from ..common import Ints, Seed, UserError, check_count, check_enough_points, own_random
from ..progress import Progress, no_progress
from ..variables import Variable, check_known, check_variables
from ._alternatives import alternatives, ladder
from ._candidates import Family
from ._grade import Trust
from ._history import SearchStep, history
from ._search import Answer, PassedOver, first_answer
from ._table import Table
from ._weighed import Request

_USUAL_K_MAX = 12


@dataclass(frozen=True, eq=False, repr=False)
class Suggestion:
    """The result of `suggest_partition`. It holds X, so that it can be graded and questioned later."""

    labels: Ints
    """(n,) what `classifier` predicts, numbered by first row. Every row has a cluster."""
    classifier: Classifier
    method: Family
    """The family that proposed it."""
    goes_by: tuple[int, ...]
    """The variables that tell its clusters apart, the most telling first, as positions in `variables`."""
    repeats: int | None
    """The position in `variables` of one that these clusters only repeat: a category whose levels, alone or
    joined, they all but are, or the only variable among several that they differ in."""
    passed_over: tuple[PassedOver, ...]
    runner_up: int | None
    """Another k, if its best partition scores nearly as well."""
    finer_k: int | None
    """About how many groups have gaps between them, if that is more than were chosen and than k allowed."""
    notes: tuple[str, ...]
    """What was sampled or reduced."""
    _answer: Answer
    _graded: list[Trust] = field(default_factory=list)

    @property
    def k(self) -> int:
        return self.classifier.k

    @property
    def trust(self) -> Trust:
        return self.assess()

    def assess(self, progress: Progress = no_progress) -> Trust:
        """The grade. It is computed when first asked for, and then kept."""
        if not self._graded:
            self._graded.append(self._answer.trust(progress))
            self._answer.consensus.run.forget()
        return self._graded[0]

    def alternatives(self, progress: Progress = no_progress) -> list["Suggestion"]:
        """Up to two really different answers: by other families of variables, or else by other cuts."""
        return self._beside(alternatives(self._answer, progress))

    def ladder(self, progress: Progress = no_progress) -> list["Suggestion"]:
        """Coarser and finer answers, by rising k and without this one."""
        return self._beside(ladder(self._answer, Pace(progress)))

    def history(self) -> list[SearchStep]:
        """What its family tried, by rising k, and then each step of the fit that it came from."""
        return history(self._answer)

    def _beside(self, others: list[Answer]) -> list["Suggestion"]:
        self._answer.consensus.run.forget()
        return [_suggestion(each) for each in others]

    def __repr__(self) -> str:
        return f"Suggestion(k={self.k}, method={self.method!r})"


def suggest_partition(
    X: ArrayLike,
    k: int | tuple[int, int] | None = None,
    *,
    variables: Sequence[Variable] | None = None,
    known: ArrayLike | None = None,
    min_share: float = 0.0,
    consensus: bool = True,
    random_state: Seed = None,
    progress: Progress = no_progress,
) -> Suggestion:
    """The best partition of (n, m) rows, whatever the method that suits them. This search is from no paper.

    The order of the rows and of the columns makes no difference. Distances are Euclidean, so scale the
    numbers first if their units differ.

    Parameters
    ----------
    k
        The number of clusters, or the least and the most. By default from 2 to 12, or more if they are plain.
    variables
        Which columns form each variable of a table, and its kind. The search then looks beyond a cut that
        only repeats one category, or only sets off a few unusual rows. By default X is plain points.
    known
        Of X's shape, and False where a value was filled in. Latent classes leave those values out.
    min_share
        The least share of the rows in any cluster, such as 0.05.
    consensus
        Whether reruns on other rows settle a close contest. Without them it is quicker, and less steady.

    Returns
    -------
    A `Suggestion`. Its grade, its alternatives and its ladder are computed when they are asked for.

    Examples
    --------
    >>> X = np.random.RandomState(0).normal(np.repeat([[0, 0], [9, 0], [0, 9]], 50, axis=0))
    >>> best = suggest_partition(X, random_state=0)
    >>> best.k, best.trust.grade
    (3, 'distinct groups')
    """
    X = check_points(X)
    table = Table(X, check_known(known, X.shape), check_variables(variables, X.shape[1]))
    low, high = _checked_range(k, min_share, len(X))
    check_enough_points(X, low)
    used = np.ones(len(table.variables), dtype=bool)
    request = Request(table, used, low, high, float(min_share), may_widen=k is None, consensus=consensus)
    answer = first_answer(request, variables is not None, own_random(random_state), progress)
    progress(1.0, "Done")
    return _suggestion(answer)


def _suggestion(answer: Answer) -> Suggestion:
    answer.consensus.run.forget()
    return Suggestion(
        labels=answer.labels,
        classifier=answer.classifier,
        method=answer.candidate.family,
        goes_by=answer.goes_by,
        repeats=answer.repeats,
        passed_over=answer.passed_over,
        runner_up=answer.runner_up,
        finer_k=answer.finer_k,
        notes=answer.consensus.run.notes,
        _answer=answer,
    )


def _checked_range(k: object, min_share: object, n_rows: int) -> tuple[int, int]:
    """The least and the most clusters that `k` and `min_share` allow."""
    ends = (2, _USUAL_K_MAX) if k is None else k if isinstance(k, tuple | list) else (k, k)
    if len(ends) != 2:
        raise UserError(f"k must be a number, or the least and the most, such as (3, 7); got {k!r}.")
    low, high = (check_count("k", end) for end in ends)
    if low > high:
        raise UserError(f"k runs from the least to the most, such as ({high}, {low}); got {k!r}.")
    if isinstance(min_share, bool) or not isinstance(min_share, Real) or not 0 <= float(min_share) <= 1:
        raise UserError(f"min_share must be a share from 0 to 1, such as 0.05 for 5%; got {min_share!r}.")
    room = n_rows // max(int(np.ceil(float(min_share) * n_rows - 1e-9)), 1)
    if min_share and low > room:
        raise UserError(
            f"{low} clusters cannot each hold {float(min_share):.0%} of the rows. "
            "Ask for fewer clusters, or allow smaller ones."
        )
    # One cluster has no borders to score, so it is given only when nothing else is allowed.
    high = max(min(high, room), low)
    return min(max(low, 2), high), high
