"""What a fit says about itself: an outcome code, plain sentences, and what it did beyond the paper."""

from typing import Literal

import numpy as np

from .._nodes import Nodes, most_copies
from .._sampling import distinct_rows
from ._run import MOST_NEIGHBORS, Problem, Run

_DOUBTFUL = 0.8
_OUTLIER_REACH = 20
_MOST_CLUSTERS_ADVISED = 200
_CUT = "use the cut search"

Outcome = Literal[
    "converged",
    "disconnected",
    "duplicates",
    "underflow",
    "too_few_points",
    "swinging",
    "max_iter",
    "eigensolver_failed",
    "manual",
]


def diagnose(problem: Problem, run: Run) -> Outcome:
    """The cause behind the way that a run ended."""
    if run.last.n_components == problem.n_clusters:
        return "converged"
    if run.ending in ("manual", "eigensolver_failed"):
        return run.ending
    crowded = problem.n_clusters * (run.n_neighbors + 1) > len(problem.points)
    if crowded and run.last.n_components < problem.n_clusters:
        return "too_few_points"
    if run.ending != "swinging" and run.last.n_components > problem.n_clusters:
        if _split_by_underflow(run):
            return "underflow"
        if most_copies(problem.points) > run.n_neighbors:
            return "duplicates"
    return run.ending


def explain(outcome: Outcome, problem: Problem, run: Run, from_cut: bool) -> str:
    """What happened, why, and what to try."""
    missed_cut = from_cut and run.ending != "converged"
    account = _kept_cut(outcome, problem, run) if missed_cut else _account(outcome, problem, run)
    return " ".join([account, *_cautions(outcome, problem, run)])


def doubt(agreement: float) -> str:
    """What to add to the message when the best run's adjusted Rand index with the cut search is low."""
    if agreement >= _DOUBTFUL:
        return ""
    return f" The cut search finds other clusters (ARI {agreement:.2f}), so trust these less."


def _kept_cut(outcome: Outcome, problem: Problem, run: Run) -> str:
    if outcome in ("underflow", "too_few_points"):
        cause = _account(outcome, problem, run)
    else:
        cause = (
            f"With {_some(run.n_neighbors, 'neighbour')} a point the graph has "
            f"{_some(run.last.n_components, 'component')}, since a cluster is in pieces that lie far apart, "
            "or is too small to allow more neighbours. Another number of clusters may suit better."
        )
    return f"{cause} The result is the cheapest cut into {_some(problem.n_clusters, 'cluster')} all the same."


def _account(outcome: Outcome, problem: Problem, run: Run) -> str:
    wanted, count, size = problem.n_clusters, run.n_neighbors, len(problem.points)
    found, steps = _some(run.last.n_components, "component"), _some(len(run.steps), "step")
    neighbors, missed = _some(count, "neighbour"), f"The graph has {found}, not {wanted}."
    match outcome:
        case "converged":
            return f"The graph has exactly {found} after {steps}, with {neighbors} a point."
        case "disconnected":
            advice = "Use more neighbours" if count < MOST_NEIGHBORS else _CUT.capitalize()
            if run.last.n_components <= _MOST_CLUSTERS_ADVISED:
                advice += f", or ask for {run.last.n_components} clusters"
            return (
                f"{missed} With {neighbors} a point it is in that many pieces before λ cuts anything, "
                f"so halving λ cannot join them. {advice}."
            )
        case "duplicates":
            copies = most_copies(problem.points)
            advice = (
                f"Use at least {copies} neighbours, or {_CUT}"
                if copies <= MOST_NEIGHBORS
                else _CUT.capitalize()
            )
            return (
                f"{missed} One point occurs {copies} times, and with {neighbors} a point such duplicates "
                f"link only to each other. {advice}, which merges them."
            )
        case "underflow":
            return (
                f"{missed} Some neighbours are so far away, compared with γ, that their weights underflow to "
                "zero and those edges vanish. Raise η, or remove far outliers."
            )
        case "too_few_points":
            most = size // wanted - 1
            advice = (
                f"Use at most {_some(most, 'neighbour')}, or ask" if most else "Add distinct points, or ask"
            )
            return (
                f"{missed} A component holds a point and its {neighbors}, so {wanted} of them need "
                f"{wanted * (count + 1)} points, and the graph has {size}. {advice} for fewer clusters."
            )
        case "swinging":
            return (
                f"{missed} λ kept swinging for {steps}: doubling it gave too many components and halving it "
                "too few, as happens when several cuts are equally good. Try another number of neighbours or "
                "of clusters."
            )
        case "max_iter":
            change = "fewer" if run.last.n_components < wanted else "more"
            advice = (
                _CUT.capitalize() if count == 1 or count >= MOST_NEIGHBORS else f"Try {change} neighbours"
            )
            return f"{missed} The run reached its limit of {steps}. {advice}, or try another η."
        case "eigensolver_failed":
            return (
                f"{missed} The eigenvectors could not be computed by either method, so the run stopped after "
                f"{steps}. Try a larger η or another number of neighbours."
            )
        case "manual":
            move = (
                "double λ to cut more edges" if run.last.action == "double" else "halve λ to cut fewer edges"
            )
            return f"{missed} The paper's rule would now {move}."


def departures(nodes: Nodes, n_rows: int, run: Run, asked: int | str, from_cut: bool) -> tuple[str, ...]:
    """A sentence for each thing that the fit did and the paper does not."""
    notes = []
    if nodes.kind == "landmarks":
        notes.append(
            f"The graph is built on {len(nodes.rows):,} landmarks, and each of the {n_rows:,} rows takes the "
            "cluster of its nearest landmark."
        )
    if nodes.kind == "distinct":
        notes.append(f"Duplicate rows share a node: {n_rows:,} rows became {len(nodes.rows):,} nodes.")
    if from_cut:
        notes.append(
            "The cut search, which is not in the paper, found these clusters. The run starts from the "
            "cheapest cut, and F is held there while the penalty λ doubles. The number of neighbours, "
            f"{run.n_neighbors}, was chosen to hold each cluster together."
        )
    elif isinstance(asked, str):
        notes.append(
            f"The number of neighbours, {run.n_neighbors}, was chosen without labels, by comparing the "
            "paper's runs with the cut search. The run itself is the paper's."
        )
    elif asked != run.n_neighbors:
        notes.append(f"Each point has only {run.n_neighbors} others, so {asked} neighbours became that many.")
    if run.ending == "manual":
        notes.append("λ is steered by hand, not by the paper's rule.")
    return tuple(notes)


def _cautions(outcome: Outcome, problem: Problem, run: Run) -> list[str]:
    cautions = []
    if problem.n_clusters == 1:
        cautions.append("One cluster needs no cut, so λ plays no part.")
    reach = np.linalg.norm(problem.points - np.median(problem.points, axis=0), axis=1)
    if reach.max() > _OUTLIER_REACH * np.quantile(reach, 0.9, method="lower") > 0:
        cautions.append(
            "Far outliers set γ and the first λ here, and a lone one must join the cluster of its nearest "
            "points. Remove them if they are mistakes."
        )
    if outcome != "converged":
        return cautions
    if _split_by_underflow(run):
        cautions.append(
            "Some components are apart only because the weights between them underflowed to zero. If that "
            "is not wanted, raise η or use fewer neighbours."
        )
    elif np.mean(run.last.weights.min(axis=1) < np.finfo(float).eps) > 0.1:
        cautions.append(
            "Many weights are too small to steer the eigenvectors, so the cut may be arbitrary. Raise η."
        )
    labelled = np.column_stack([problem.points, run.last.labels])
    if len(distinct_rows(labelled)) > len(distinct_rows(problem.points)):
        cautions.append("Copies of one point fell into different clusters: remove the duplicate rows.")
    return cautions


def _split_by_underflow(run: Run) -> bool:
    """Whether some point's neighbour lies in another component, which takes a weight of zero."""
    labels = run.last.labels
    return bool((labels[run.last.neighbors] != labels[:, None]).any())


def _some(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
