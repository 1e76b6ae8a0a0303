"""k-means by hand: the tables to check it against, and a question sheet with its answer sheet in LaTeX."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms import SteppedKMeans, UserError, renumber, soft_membership
from data.preparing.prepared import Prepared
from data.writing.export import frame_latex

Array = NDArray[Any]
MOST_LISTED = 40
MOST_COORDINATES = 4
MOST_CLUSTERS = 8
DRAWN_POINTS = 20
MOST_DIGITS = 30
_TRIES = 40

_SHEET = r"""\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\LTleft}{0pt}
\raggedright
\begin{document}
\section*{%s}
%s
\end{document}
"""
_TASKS = r"""\begin{enumerate}
\item Run $k$-means from start A. In turn, give each point to its nearest centre and move each centre to the
  mean of its points, until no point changes cluster. A tie goes to the lower number. After each step, give
  the clusters or centres, and the SSE: the sum of the squared distances from the points to their centres.
\item Do the same from start B. Which ending is better, and why?
\item Write each ending as a matrix with a 1 where point $i$ is in cluster $j$, and 0 elsewhere.
%s\end{enumerate}"""
_SOFT_TASK = r"""\item For each ending, with its centres $\omega_j$, give the memberships
  \[ I_{ij} = \frac{\exp(-\|x_i - \omega_j\|^2 / \tau)}{\sum_l \exp(-\|x_i - \omega_l\|^2 / \tau)} \]
  at $\tau$ = %s. What happens as $\tau$ rises?
"""


def point_text(coordinates: Array, style: str = "z.6f") -> str:
    """Every coordinate of a point, or a matrix row by row."""
    parts = (point_text(each, style) if np.ndim(each) else format(each, style) for each in coordinates)
    return f"({', '.join(parts)})"


def steps_table(rows: Array, model: SteppedKMeans, order: Array) -> pd.DataFrame:
    """A line for each step, with cluster j shown as number `order[j]`."""
    records = []
    for index, step in enumerate(model.history_):
        record = dict[str, Any](step=index, action=step.kind, SSE=step.sse, changed=step.n_changed)
        record |= {
            f"centre {j}": point_text(centre) for j, centre in enumerate(step.centers[order.argsort()])
        }
        if len(rows) <= MOST_LISTED:
            labels = renumber(step.labels, order)
            record |= {f"rows in {j}": " ".join(map(str, rows[labels == j])) for j in range(len(order))}
        records.append(record)
    return pd.DataFrame(records)


def upright(steps: pd.DataFrame) -> pd.DataFrame:
    """A `steps_table` narrow enough for paper: a line for each cluster, with what the step changed."""
    k, lines = sum(name.startswith("centre") for name in steps), []
    for step in steps.to_dict("records"):
        changed = "rows in" if step["action"] == "assign" and "rows in 0" in step else "centre"
        for j in range(k):
            lead = (str(step["step"]), step["action"], step["SSE"]) if j == 0 else ("", "", np.nan)
            lines.append((*lead, j, step[f"{changed} {j}"]))
    return pd.DataFrame(lines, columns=["step", "action", "SSE", "cluster", "its rows, or its centre"])


def matrices(
    rows: Array, X: Array, labels: Array, centres: Array, taus: Sequence[float]
) -> Iterator[tuple[float | None, pd.DataFrame]]:
    """The 0/1 matrix, whose τ is None, and then the memberships at each τ."""
    for tau in (None, *dict.fromkeys(taus)):
        values = np.eye(len(centres), dtype=int)[labels] if tau is None else soft_membership(X, centres, tau)
        yield tau, pd.DataFrame({"row": rows, **{f"cluster {j}": each for j, each in enumerate(values.T)}})


@dataclass(frozen=True)
class Exercise:
    name: str
    rows: Array
    X: Array
    """As printed, so that the answers follow from the sheet alone."""
    starts: Sequence[Array]
    """The centres of A and of B, each of which keeps its number."""
    taus: Sequence[float]

    def runs(self) -> list[SteppedKMeans]:
        return [SteppedKMeans(len(start), init=start).fit(self.X) for start in self.starts]


def _check(prepared: Prepared, k: int) -> None:
    if prepared.X.shape[1] > MOST_COORDINATES or k > MOST_CLUSTERS:
        raise UserError(
            f"A sheet has at most {MOST_COORDINATES} columns and {MOST_CLUSTERS} clusters, but this has "
            f"{prepared.X.shape[1]} and {k}. Choose fewer columns on the Data page, or lower k."
        )


def given_exercise(prepared: Prepared, starts: Sequence[Array], taus: Sequence[float]) -> Exercise:
    _check(prepared, len(starts[0]))
    return Exercise("", prepared.rows, prepared.X.round(6), [start.round(6) for start in starts], taus)


def read_seed(typed: str) -> int:
    """Any whole number, so that a student's own will do."""
    if not re.fullmatch(rf"[0-9]{{1,{MOST_DIGITS}}}", typed := typed.strip()):
        raise UserError(f"The seed must be a whole number of up to {MOST_DIGITS} digits, such as 2026011.")
    return int(typed)


def _random(seed: int) -> np.random.RandomState:
    """RandomState takes 32 bits, or a list of such words."""
    words = [seed >> shift & 0xFFFF_FFFF for shift in range(0, seed.bit_length(), 32)]
    return np.random.RandomState(words if len(words) > 1 else seed)


def drawn_exercise(prepared: Prepared, k: int, seed: int, taus: Sequence[float]) -> Exercise:
    """Two starts, and of many rows a few. Where it can, it takes short runs that end differently."""
    _check(prepared, k)
    random, count = _random(seed), len(prepared.X)
    taken = np.sort(random.choice(count, DRAWN_POINTS if count > MOST_LISTED else count, replace=False))
    spread = np.ptp(prepared.X[taken], axis=0).max() or 1.0
    X = prepared.X[taken].round(2 - int(np.floor(np.log10(spread))))
    points = np.unique(X, axis=0)
    if len(points) < k:
        raise UserError(f"The sheet's points lie in fewer than {k} places. Lower k, or try another seed.")

    def draw() -> Exercise:
        starts = [points[random.choice(len(points), k, replace=False)] for _ in "AB"]
        return Exercise(f" {seed}", prepared.rows[taken], X, starts, taus)

    def flaws(exercise: Exercise) -> tuple[bool, ...]:
        first, second = runs = exercise.runs()
        emptied = any(len(step.reseeded) for run in runs for step in run.history_)
        long = max(len(run.history_) for run in runs) > 8
        return emptied, bool(np.isclose(first.inertia_, second.inertia_, rtol=1e-9, atol=0)), long

    return min((draw() for _ in range(_TRIES)), key=flaws)


def _beside(title: str, frame: pd.DataFrame) -> str:
    """A titled table. Several stand side by side, as far as they fit."""
    return f"\\begin{{tabular}}[t]{{@{{}}l}}\n{title} \\\\\n{frame_latex(frame)}\\\\ \\\\\n\\end{{tabular}}\n"


def question_sheet(exercise: Exercise) -> str:
    def listing(name: str, numbers: Sequence[int] | Array, points: Array) -> pd.DataFrame:
        return pd.DataFrame({name: numbers, "coordinates": [point_text(point, "z.12g") for point in points]})

    k, taus = len(exercise.starts[0]), ", ".join(f"{tau:g}" for tau in exercise.taus)
    given = {"The points": listing("row", exercise.rows, exercise.X)}
    for name, start in zip("AB", exercise.starts, strict=True):
        given[f"Start {name}"] = listing("centre", range(k), start)
    parts = [
        f"Cluster the {len(exercise.X)} points below with $k = {k}$. Each centre keeps its number.",
        _TASKS % (_SOFT_TASK % taus if taus else ""),
        "".join(_beside(title, frame) for title, frame in given.items()),
    ]
    return _SHEET % (f"Homework{exercise.name}: $k$-means by hand", "\n\n".join(parts))


def answer_sheet(exercise: Exercise) -> str:
    first, second = runs = exercise.runs()
    verdict = "Neither is better."
    if not np.isclose(first.inertia_, second.inertia_, rtol=1e-9, atol=0):
        better = "A" if first.inertia_ < second.inertia_ else "B"
        verdict = f"{better} is better, since its SSE is lower: the other has stopped in a local optimum."
    parts = [f"A ends at SSE {first.inertia_:.6f} and B at {second.inertia_:.6f}. {verdict}"]
    if exercise.taus:
        parts.append(r"As $\tau$ rises, each point's memberships even out, towards $1/k$.")
    for name, run in zip("AB", runs, strict=True):
        steps = upright(steps_table(exercise.rows, run, np.arange(run.n_clusters)))
        parts += [rf"\subsection*{{Start {name}}}", frame_latex(steps).replace("{tabular}", "{longtable}")]
        if any(len(step.reseeded) for step in run.history_):
            parts.append("A centre that lost all its points was moved to a point far from its own centre.")
        tables = matrices(exercise.rows, exercise.X, run.labels_, run.cluster_centers_, exercise.taus)
        titled = (
            (f"{name}: " + ("the 0/1 matrix" if tau is None else rf"memberships at $\tau$ = {tau:g}"), frame)
            for tau, frame in tables
        )
        parts.append("".join(_beside(title, frame) for title, frame in titled))
    return _SHEET % (f"Homework{exercise.name}: answers", "\n\n".join(parts))
