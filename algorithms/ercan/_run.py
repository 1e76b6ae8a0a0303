"""The paper's algorithm: one graph after another, until it has c components."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np
from scipy.special import entr, softmax

from .._eigen import SOLVER_ERRORS, smallest_eigenpairs
from .._graph import affinity, components, neighbors_of, squared_lengths
from .._pace import UNWATCHED, Pace
from ..common import Floats, Ints, UserError, frozen
from ..labels import renumber
from ._start import first_embedding

MAX_ITER = 50
MOST_NEIGHBORS = 100
"""The largest K that is chosen for the user."""
MAX_MOVES = 200
"""λ stays within this many doublings or halvings of γ, which keeps it finite."""

Action = Literal["double", "halve", "stop"]
Ending = Literal["converged", "disconnected", "swinging", "max_iter", "eigensolver_failed", "manual"]


@dataclass(frozen=True, eq=False)
class ERCANStep:
    """One graph, on g nodes with K neighbours each.

    Attributes:
        lam: The λ that built this graph, in the data's squared units.
        n_components: The number of its connected components.
        labels: (g,) the component of each node, numbered by first node.
        neighbors: (g, K) each node's neighbours, nearest first.
        weights: (g, K) their weights; each row sums to 1. A weight of exactly 0 is no edge.
        embedding: (g, c) the F that built this graph.
        action: What follows. The last step of an automatic run says "stop", whether or not it reached
            c components. In manual mode, what the paper's rule would do.
    """

    lam: float
    n_components: int
    labels: Ints
    neighbors: Ints
    weights: Floats
    embedding: Floats
    action: Action

    @cached_property
    def eigenvalues(self) -> Floats:
        """The c + 2 smallest eigenvalues of this graph's Laplacian (at most g), ascending.

        One for each component is exactly 0. Computed on first use; if every eigensolver fails, only those
        zeros are given.
        """
        count = min(self.embedding.shape[1] + 2, len(self.labels))
        try:
            values, _ = smallest_eigenpairs(affinity(self.neighbors, self.weights), self.labels, count)
        except SOLVER_ERRORS:
            values = np.zeros(self.n_components)
        return frozen(values)

    @property
    def entropy(self) -> Floats:
        """(g,) the entropy of each node's weights: 0 for one neighbour only, ln K for uniform weights."""
        return entr(self.weights).sum(axis=1)


@dataclass(frozen=True)
class Run:
    steps: tuple[ERCANStep, ...]
    ending: Ending

    @property
    def last(self) -> ERCANStep:
        return self.steps[-1]

    @property
    def n_neighbors(self) -> int:
        return int(self.last.neighbors.shape[1])


@dataclass(frozen=True)
class Problem:
    """What all runs on the same nodes share, whatever their number of neighbours."""

    points: Floats
    n_clusters: int
    eta: float
    scale: float = 1.0
    """The data's length for one unit of `points`."""
    pace: Pace = UNWATCHED

    @cached_property
    def gamma(self) -> float:
        """(η/n) √(Σ_ij d_ij²), from sums that need no n×n matrix."""
        centered = self.points - self.points.mean(axis=0)
        size, columns = centered.shape
        norms = (centered**2).sum(axis=1)
        gram = centered.T @ centered if columns <= size else centered @ centered.T
        total = 2 * size * (norms**2).sum() + 2 * norms.sum() ** 2 + 4 * (gram**2).sum()
        return float(self.eta / size * np.sqrt(total))

    @cached_property
    def start(self) -> Floats | None:
        """The first F, or None if every eigensolver failed."""
        if self.n_clusters == 1:
            return frozen(np.full((len(self.points), 1), len(self.points) ** -0.5))
        try:
            return frozen(first_embedding(self.points, self.gamma, self.n_clusters, self.pace))
        except np.linalg.LinAlgError:
            return None


def learn_graph(
    problem: Problem,
    n_neighbors: int,
    max_iter: int,
    on_step: Callable[[int], None] = lambda step: None,
    moves: str | None = None,
    max_overshoots: int | None = None,
) -> Run:
    """Steps 3 to 5 of the method. `moves` replaces the rule for λ; `on_step` gets each step's number."""
    wanted, lam, embedding = problem.n_clusters, problem.gamma, problem.start
    if embedding is None:
        no_embedding = frozen(np.zeros((len(problem.points), wanted)))
        return _stopped([_build(problem, n_neighbors, lam, no_embedding)], "eigensolver_failed")
    steps: list[ERCANStep] = []
    while True:
        on_step(len(steps))
        step = _build(problem, n_neighbors, lam, embedding)
        steps.append(step)
        if moves is None:
            if ending := _ending(problem, steps, max_iter, max_overshoots):
                return _stopped(steps, ending)
            lam *= 2 if step.action == "double" else 0.5
        elif len(steps) > len(moves):
            return Run(tuple(steps), "manual")
        else:
            lam *= 2 if moves[len(steps) - 1] == "D" else 0.5
        # With more than c components the c smallest eigenvectors are not unique, so F is kept.
        if step.n_components <= wanted:
            problem.pace.tick()
            try:
                _, vectors = smallest_eigenpairs(affinity(step.neighbors, step.weights), step.labels, wanted)
            except SOLVER_ERRORS:
                return _stopped(steps, "eigensolver_failed")
            embedding = frozen(vectors)


def follow_cut(problem: Problem, n_neighbors: int, cut: Ints, max_iter: int) -> Run:
    """Steps 4 and 5 with F held at that of a graph whose components are `cut`, until no link crosses it."""
    sizes = np.bincount(cut)
    embedding = frozen(np.eye(len(sizes))[cut] / np.sqrt(sizes))
    unavoidable = np.maximum(n_neighbors + 1 - sizes[cut], 0).sum()
    steps: list[ERCANStep] = []
    for doublings in range(MAX_MOVES + 1):
        step = _build(problem, n_neighbors, problem.gamma * 2.0**doublings, embedding)
        if (cut[step.neighbors] != cut[:, None]).sum() == unavoidable:
            break
        # A graph that breaks elsewhere on the way would end the paper's rule, so the run starts after it.
        steps = [*steps, step] if step.action == "double" else []
    is_cut = np.array_equal(step.labels, renumber(cut))
    return _stopped([*steps, step][-max_iter:], "converged" if is_cut else "disconnected")


def _build(problem: Problem, n_neighbors: int, lam: float, embedding: Floats) -> ERCANStep:
    in_data_units = lam * problem.scale**2
    if not 0 < in_data_units < np.inf:
        raise UserError("λ has become too large or too small to state in these units. Scale the data first.")
    # ‖x_i - x_j‖² + λ‖f_i - f_j‖² is the squared distance between rows of [X, √λ F].
    neighbors, distances = neighbors_of(problem.points, n_neighbors, np.sqrt(lam) * embedding, problem.pace)
    weights = softmax(-distances / problem.gamma, axis=1)
    count, labels = components(affinity(neighbors, weights))
    wanted = problem.n_clusters
    action: Action = "double" if count < wanted else "halve" if count > wanted else "stop"
    return ERCANStep(
        in_data_units, count, frozen(labels), frozen(neighbors), frozen(weights), embedding, action
    )


def _ending(
    problem: Problem, steps: list[ERCANStep], max_iter: int, max_overshoots: int | None
) -> Ending | None:
    actions = [step.action for step in steps]
    if actions[-1] == "stop":
        return "converged"
    if "double" not in actions and _is_plain(problem, steps[-1].neighbors):
        return "disconnected"
    overshoots = list(pairwise(actions)).count(("double", "halve"))
    if overshoots == max_overshoots or (len(steps) == max_iter and overshoots >= 3):
        return "swinging"
    out_of_range = abs(actions.count("double") - actions.count("halve")) > MAX_MOVES
    return "max_iter" if len(steps) == max_iter or out_of_range else None


def _is_plain(problem: Problem, neighbors: Ints) -> bool:
    """Whether these are the ordinary nearest neighbours. If so, no smaller λ changes them.

    Each d_ij is linear in λ, so an order that holds both at λ and at 0 holds everywhere between.
    """
    reach = neighbors_of(problem.points, neighbors.shape[1], pace=problem.pace)[1][:, -1]
    return bool(
        (squared_lengths(problem.points, neighbors, problem.pace).max(axis=1) <= reach * (1 + 1e-6)).all()
    )


def _stopped(steps: list[ERCANStep], ending: Ending) -> Run:
    return Run((*steps[:-1], replace(steps[-1], action="stop")), ending)
