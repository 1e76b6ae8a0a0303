"""The scikit-learn estimator."""

from typing import Any, Self

from numpy.typing import ArrayLike

from .._graph import affinity, neighbors_of
from .._nodes import NodeClusterer
from .._pace import Pace
from ..common import Seed, check_count, frozen
from ..progress import Progress, no_progress
from ._auto import choose_run
from ._best import try_neighbors
from ._checks import check_eta, check_moves, check_neighbors
from ._report import departures, diagnose, doubt, explain
from ._run import MAX_ITER, Problem, learn_graph


class ERCAN(NodeClusterer):
    """Entropy-regularised clustering with adaptive neighbours.

    Learns a graph with K neighbours a point and exactly `n_clusters` connected components, which are the
    clusters. Wang, Ma, Nie and Li, *Entropy regularization for unsupervised clustering with adaptive
    neighbors*, Pattern Recognition 125, 108517, 2022.

    With `n_neighbors="best"`, the default, or an integer, and at most `max_samples` rows, this is the paper's
    algorithm, and the labels are the last graph's components, however many. With "auto" it is not:
    `CutSearch` finds its clusters. `beyond_paper_` lists what a fit did that the paper does not.

    On g nodes the start takes O(g²) time and memory, and each step one neighbour search and one sparse
    eigenproblem. Beyond `max_samples`, time and memory are linear in the number of rows.

    Args:
        n_clusters: The number of components c.
        n_neighbors: K, the setting that matters most: about 5 for thin curves, 20 to 30 for overlapping
            blobs. "best" runs the paper's algorithm with a few K, and keeps the run that agrees most
            with `CutSearch`. "auto" takes the clusters of `CutSearch` and builds a graph for them, so it
            always gives c.
        eta: Scales γ, the weight of the entropy. Near 1e-6 a point keeps only its nearest neighbour; near
            1e6 its K weights are equal.
        max_iter: The most graphs that one run builds.
        max_samples: With more rows than this, the graph is built on this many landmarks.
        moves: Manual mode: a string of "D" (double λ) and "H" (halve λ) that replaces the paper's rule. The
            run builds 1 + len(moves) graphs and does not stop at c components.
        random_state: Seeds the landmarks. Nothing else is random.

    Attributes:
        labels_: (n,) the cluster of every row, numbered by first row.
        converged_: Whether the last graph has exactly c components.
        outcome_: "converged", or why not: "disconnected", "duplicates", "underflow", "too_few_points",
            "swinging", "max_iter", "eigensolver_failed" or "manual".
        message_: What happened, why, and what to try, in plain sentences.
        beyond_paper_: A sentence for each thing that this fit did and the paper does not.
        history_: An `ERCANStep` for each graph of the chosen run.
        n_iter_: The length of `history_`.
        gamma_: γ, in the data's squared units.
        n_neighbors_: The K used.
        neighbor_scores_: For "auto", the score of each K tried that gave c components; lower is better.
        neighbor_agreement_: For "best", the adjusted Rand index of each K tried with the cut search.
        started_from_cut_: Whether "auto" held F at the cheapest cut, in place of the paper's start.
        affinity_matrix_: (g, g) sparse S of the last graph; each row sums to 1.
        graph_points_: (g, m) the graph's nodes.
        graph_rows_: (g,) the row that each node is, or stands nearest to.
        graph_labels_: (g,) the cluster of each node, numbered as in `labels_`.
        plain_neighbors_: (g, K) each node's ordinary nearest neighbours.
    """

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        n_neighbors: int | str = "best",
        eta: float = 1.0,
        max_iter: int = MAX_ITER,
        max_samples: int = 2000,
        moves: str | None = None,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.eta = eta
        self.max_iter = max_iter
        self.max_samples = max_samples
        self.moves = moves
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None, *, progress: Progress = no_progress) -> Self:
        """Cluster the (n, m) array X. `y` is ignored."""
        max_iter = check_count("max_iter", self.max_iter)
        asked, eta, moves = check_neighbors(self.n_neighbors), check_eta(self.eta), check_moves(self.moves)
        pace = Pace(progress)
        points, nodes = self._place_nodes(X, pace, merge_copies=asked == "auto")
        problem = Problem(nodes.points, self.n_clusters, eta, self._units.scale, pace)

        def on_step(step: int) -> None:
            # The number of steps is not known ahead; most runs take about ten.
            pace.report(0.2 + 0.7 * step / (step + 5), f"Building graph {step + 1}")

        choice = choose_run(problem, nodes, max_iter) if asked == "auto" else None
        trials = try_neighbors(problem, nodes, max_iter) if asked == "best" else []
        run = choice.run if choice else trials[0].run if trials else None
        if run is None or moves is not None:
            on_step(0)
            count = run.n_neighbors if run else min(int(asked), len(nodes.rows) - 1)
            run = learn_graph(problem, count, max_iter, on_step, moves)
        labels = choice.labels if choice and moves is None else run.last.labels

        self._label_rows(points, nodes, labels, pace)
        self.history_, self.n_iter_ = run.steps, len(run.steps)
        self.gamma_ = problem.gamma * problem.scale**2
        self.n_neighbors_ = run.n_neighbors
        self.neighbor_scores_ = {} if choice is None else choice.scores
        self.neighbor_agreement_ = dict(sorted((trial.run.n_neighbors, trial.agreement) for trial in trials))
        self.affinity_matrix_ = affinity(run.last.neighbors, run.last.weights).sorted_indices()
        self.plain_neighbors_ = frozen(neighbors_of(nodes.points, run.n_neighbors, pace=pace)[0])
        self.converged_ = run.last.n_components == self.n_clusters
        self.outcome_ = diagnose(problem, run)
        self.started_from_cut_ = choice is not None and choice.from_cut and moves is None
        self.message_ = explain(self.outcome_, problem, run, self.started_from_cut_)
        if trials and moves is None:
            self.message_ += doubt(trials[0].agreement)
        self.beyond_paper_ = departures(nodes, len(points), run, self.n_neighbors, self.started_from_cut_)
        progress(1.0, "Done")
        return self
