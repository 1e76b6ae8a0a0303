"""Latent classes as an estimator, with each half of an iteration kept as a step."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from .._batch_lloyd import lloyd
from .._nearest import label_dtype
from .._starts import plus_plus
from .._tables import check_magnitude
from ..common import (
    Floats,
    Ints,
    Seed,
    UserError,
    check_choice,
    check_count,
    check_enough_points,
    check_positive,
    frozen,
    own_random,
)
from ..progress import Progress, no_progress
from ..variables import Variable, check_known, check_variables
from ._classifier import ClassScores
from ._em import CodedTable, Iteration, iterations


@dataclass(frozen=True, eq=False)
class LatentClassStep:
    """The classes after half an iteration. An E step changes the labels, and an M step all the rest."""

    kind: Literal["start", "E", "M"]
    iteration: int
    """0 at the start; an E step and the M step after it share a number."""
    weights: Floats
    """(k,)"""
    means: Floats
    """(k, m) in X's units. For a level or a flag, the share of the class that has it, from 0 to 1."""
    deviations: Floats
    """(k, m) in X's units, and 0 for a level or a flag."""
    relevance: Floats
    """(variables,) in nats a row, what each tells about the class. At 0 it is the same in every class."""
    log_likelihood: float
    """Of these parameters, less that of a single class: the mean over the rows."""
    score: float
    """The same, less BIC's charge for the relevant variables' parameters. Above 0 it beats a single class."""
    labels: Ints
    """(n,) the most responsible class at the latest E step; at the start, the starting groups."""
    classifier: ClassScores

    def responsibilities(self, X: ArrayLike, known: ArrayLike | None = None) -> Floats:
        """(n, k) for any rows, under these parameters: what an E step computes."""
        scores = self.classifier.scores(*_with_known(np.asarray(X, dtype=np.float64), known))
        joint = np.exp(scores - scores.max(axis=1, keepdims=True))
        return joint / joint.sum(axis=1, keepdims=True)


class LatentClasses(ClusterMixin, BaseEstimator):
    """A mixture in which the variables are independent within each class, fitted by EM, step by step.

    A number, a circle or a place has a round Gaussian in each class, a category a share for each level, and
    a flag one share. A missing value is left out of the likelihood. A variable is relevant if letting it
    differ among the classes gains more than BIC charges for that. An iteration takes O(nkm) time.

    Parameters
    ----------
    n_components : at most the number of distinct rows.
    variables : which columns form each variable, and its kind. By default every column is a number.
    select_variables : if False, every variable is relevant. So it is anyway in the first four iterations.
    init : "kmeans" starts from the clusters of one k-means run, and "random" from groups drawn by lot.
        An (n,) array gives the starting groups.
    n_init : starts to try, keeping the best score. Given groups are run once.
    max_iter : the most iterations.
    tol : it stops when an iteration changes the score by less than this.
    random_state : seed of the starts.

    Attributes
    ----------
    weights_, means_, deviations_, relevance_, classifier_ : as in the last step.
    labels_ : (n,) the most responsible class. A class may win no row.
    n_iter_, converged_ : the iterations, and whether `tol` ended them.
    history_ : `LatentClassStep`s: "start", then "E" and "M" in turn, ending on "E".

    Examples
    --------
    >>> ticks = np.repeat([[1, 1, 0], [0, 0, 1]], 20, axis=0)
    >>> model = LatentClasses(2, variables=[Variable("flags", 0, 3)], random_state=0).fit(ticks)
    >>> np.bincount(model.labels_).tolist()
    [20, 20]
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        variables: Sequence[Variable] | None = None,
        select_variables: bool = True,
        init: str | ArrayLike = "kmeans",
        n_init: int = 3,
        max_iter: int = 100,
        tol: float = 1e-4,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.variables = variables
        self.select_variables = select_variables
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(
        self, X: ArrayLike, y: Any = None, *, known: ArrayLike | None = None, progress: Progress = no_progress
    ) -> Self:
        """Fit the (n, m) rows of X; y is ignored. A value is missing if it is NaN, or False in `known`."""
        k, max_iter = check_count("n_components", self.n_components), check_count("max_iter", self.max_iter)
        n_init = check_count("n_init", self.n_init) if isinstance(self.init, str) else 1
        tol = 0.0 if self.tol == 0 else check_positive("tol", self.tol)
        points, present = self._checked(X, known, reset=True)
        table = CodedTable(points, present, check_variables(self.variables, points.shape[1]))
        check_enough_points(table.values, k)
        random, best = own_random(self.random_state), -np.inf
        for number in range(n_init):
            labels, steps = self._start(table, k, random), list[LatentClassStep]()
            run = islice(iterations(table, labels, k, tol, self.select_variables), max_iter)
            for done, each in enumerate(run):
                start = f", start {number + 1} of {n_init}" if n_init > 1 else ""
                progress((number + done / max_iter) / n_init, f"Iteration {done + 1}{start}")
                steps.append(_step("M" if done else "start", done, table, each, labels))
                steps.append(_step("E", done + 1, table, each, each.labels))
                labels = steps[-1].labels
            if steps[-1].score > best:
                best = steps[-1].score
                self.history_, self.n_iter_, self.converged_ = tuple(steps), done + 1, each.converged
        last = self.history_[-1]
        self.weights_, self.means_ = last.weights.copy(), last.means.copy()
        self.deviations_, self.relevance_ = last.deviations.copy(), last.relevance.copy()
        self.labels_, self.classifier_ = last.labels.astype(np.int32), last.classifier
        return self

    def predict(self, X: ArrayLike, known: ArrayLike | None = None) -> Ints:
        """The most responsible class of each row."""
        return self.predict_proba(X, known).argmax(axis=1).astype(np.int32)

    def predict_proba(self, X: ArrayLike, known: ArrayLike | None = None) -> Floats:
        """(n, k) responsibilities."""
        check_is_fitted(self)
        return self.history_[-1].responsibilities(*self._checked(X, known, reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _checked(
        self, X: ArrayLike, known: ArrayLike | None, reset: bool
    ) -> tuple[Floats, NDArray[np.bool_]]:
        rows = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=reset)
        points, present = _with_known(rows, known)
        return check_magnitude(points), present

    def _start(self, table: CodedTable, k: int, random: np.random.RandomState) -> Ints:
        if isinstance(self.init, str):
            check_choice("init", self.init, ("kmeans", "random"))
            if self.init == "random":
                return random.permutation(table.n_rows) % k
            return lloyd(
                table.values, table.values[None, plus_plus(table.values, k, random)], None, 1e-3
            ).labels
        groups = np.asarray(self.init)
        if groups.shape != (table.n_rows,) or not np.isin(groups, np.arange(k)).all():
            raise UserError(f"init must give each of the {table.n_rows:,} rows a group from 0 to {k - 1}.")
        return groups


def _with_known(X: Floats, known: ArrayLike | None) -> tuple[Floats, NDArray[np.bool_]]:
    is_missing = np.isnan(X)
    return np.where(is_missing, 0, X), check_known(known, X.shape) & ~is_missing


def _step(
    kind: Literal["start", "E", "M"], number: int, table: CodedTable, state: Iteration, labels: Ints
) -> LatentClassStep:
    classes, n = state.classes, table.n_rows
    return LatentClassStep(
        kind=kind,
        iteration=number,
        weights=frozen(classes.weights),
        means=frozen(np.where(table.is_number, table.origins + table.units * classes.means, classes.means)),
        deviations=frozen(table.units * np.sqrt(classes.variances)),
        relevance=frozen(classes.gains.clip(0) / n),
        log_likelihood=state.log_likelihood / n,
        score=state.score / n,
        labels=frozen(labels.astype(label_dtype(len(classes.weights)), copy=False)),
        classifier=table.classifier(classes),
    )
