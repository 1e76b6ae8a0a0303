"""Where ERCAN's answer holds still as η and the number of neighbours change."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import adjusted_rand_score

from .._nodes import choose_nodes
from .._pace import Pace
from .._tables import check_points
from .._units import working_points
from ..common import Floats, Ints, Seed, UserError, check_count, frozen, own_random
from ..progress import Progress, no_progress
from ._checks import check_eta
from ._run import MAX_ITER, Problem, learn_graph


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """A grid of runs. Every array has a row for each η and a column for each number of neighbours.

    Attributes:
        etas: The values of η.
        neighbors: The numbers of neighbours.
        converged: Whether the run reached exactly c components.
        n_components: The number that it ended with.
        stability: The mean adjusted Rand index between its components and those of the adjacent cells.
        agreement: The adjusted Rand index with the reference labels, or None without them.
        sample_size: The number of nodes that the runs used.
    """

    etas: tuple[float, ...]
    neighbors: tuple[int, ...]
    converged: NDArray[np.bool_]
    n_components: Ints
    stability: Floats
    agreement: Floats | None
    sample_size: int


def ercan_sensitivity(
    X: ArrayLike,
    n_clusters: int,
    *,
    etas: Sequence[float] = (0.01, 0.1, 1.0, 10.0, 100.0),
    neighbors: Sequence[int] = (3, 5, 7, 10, 15, 20, 30),
    reference: ArrayLike | None = None,
    max_samples: int = 1000,
    random_state: Seed = None,
    progress: Progress = no_progress,
) -> Sensitivity:
    """Run the paper's algorithm on the (n, m) array X for every pair of η and number of neighbours.

    Each cell is what `ERCAN` gives with those settings and the same `max_samples` and `random_state`.
    Numbers of neighbours that the data is too small for become n - 1, once. `reference` holds a label of
    any type for each row. With more than `max_samples` rows, the runs and both scores use landmarks.
    """
    wanted = check_count("n_clusters", n_clusters)
    limit = check_count("max_samples", max_samples, max(wanted, 2))
    if any(np.ndim(values) != 1 or len(values) == 0 for values in (etas, neighbors)):
        raise UserError("etas and neighbors must each be a list of at least one value.")
    eta_grid = tuple(check_eta(eta) for eta in etas)
    data = check_points(X)
    if reference is not None and np.shape(reference) != (len(data),):
        raise UserError(f"reference must hold one label for each of the {len(data)} rows.")
    pace = Pace(progress)
    points = working_points(data, wanted, pace)[1]
    nodes = choose_nodes(points, wanted, limit, False, own_random(random_state), pace)
    size = len(nodes.rows)
    counts = tuple(dict.fromkeys(min(check_count("neighbors", count), size - 1) for count in neighbors))

    labels = np.empty((len(eta_grid), len(counts), size), dtype=np.int32)
    for row, eta in enumerate(eta_grid):
        problem = Problem(nodes.points, wanted, eta, pace=pace)
        for column, count in enumerate(counts):
            done = (row * len(counts) + column) / (len(eta_grid) * len(counts))
            on_step = partial(_announce, pace, done, f"η = {eta:g}, {count} neighbours")
            labels[row, column] = learn_graph(problem, count, MAX_ITER, on_step).last.labels

    agreement = None
    if reference is not None:
        truth = np.asarray(reference)[nodes.rows].astype(str)
        agreement = frozen(np.array([[adjusted_rand_score(truth, cell) for cell in row] for row in labels]))
    found = labels.max(axis=2) + 1
    progress(1.0, "Done")
    return Sensitivity(
        eta_grid, counts, frozen(found == wanted), frozen(found), frozen(_stability(labels)), agreement, size
    )


def _announce(pace: Pace, done: float, cell: str, step: int) -> None:
    pace.report(done, f"{cell}: graph {step + 1}")


def _stability(labels: Ints) -> Floats:
    rows, columns = labels.shape[:2]
    total, adjacent = np.zeros((rows, columns)), np.zeros((rows, columns))
    for row, column in product(range(rows), range(columns)):
        for other in ((row + 1, column), (row, column + 1)):
            if other[0] < rows and other[1] < columns:
                score = adjusted_rand_score(labels[row, column], labels[other])
                for cell in ((row, column), other):
                    total[cell] += score
                    adjacent[cell] += 1
    return np.divide(total, adjacent, out=np.ones_like(total), where=adjacent > 0)
