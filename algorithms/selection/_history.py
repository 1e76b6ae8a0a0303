"""The partitions that led to an answer, for those who want to watch."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from .._points import leading_axes
from ..common import Ints
from ._families import MIXTURE_COLUMNS, MIXTURE_STEPS, MixtureFitter, class_iterations
from ._search import Answer

_FINER_TRIES = 3


@dataclass(frozen=True, eq=False)
class SearchStep:
    kind: Literal["try", "start", "iteration"]
    """A cut by the answer's family into some number of groups, or a step of the EM that gave the answer."""
    rows: Ints
    """The sample that the search worked on."""
    labels: Ints
    """Of those rows."""


def history(answer: Answer) -> list[SearchStep]:
    run, chosen = answer.consensus.run, answer.candidate
    tries = {each.k: each for each in run.pool if each.family == chosen.family}
    steps = [
        SearchStep("try", run.sample.rows, tries[k].labels)
        for k in sorted(tries)
        if 1 < k <= chosen.k + _FINER_TRIES
    ]
    if chosen.start is not None:
        steps.append(SearchStep("start", run.sample.rows, chosen.start))
        steps += [
            SearchStep("iteration", run.sample.rows, each) for each in _iterations(answer, chosen.start)
        ]
    return steps


def _iterations(answer: Answer, start: Ints) -> Iterator[Ints]:
    """The search's own fit again, since it kept only the end."""
    run = answer.consensus.run
    if answer.candidate.family == "latent classes":
        yield from (fit.labels for fit in class_iterations(run.coded(), start, int(start.max()) + 1))
    else:
        points = run.view_of(answer.candidate)[1].points
        fitter = MixtureFitter(points @ leading_axes(points, MIXTURE_COLUMNS))
        for steps in range(1, MIXTURE_STEPS + 1):
            yield fitter.fit(start, steps, answer.candidate.has_one_shape).labels
