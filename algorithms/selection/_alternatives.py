"""The answers beside the first: really different ones, and coarser and finer cuts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np
from numpy.random import RandomState

from .._pace import Pace
from ..common import Ints, count_distinct
from ..progress import Progress, stage
from ._agreement import adjusted_rand
from ._candidates import Candidate
from ._consensus import Consensus
from ._run import Run
from ._sample import FEWEST
from ._search import Answer, answers, by_family, search

_ALTERNATIVES = 2
_DIFFERENT = 0.75
"""The adjusted Rand index under which an answer is really another."""
_RIVAL = 0.5
_LIKENESS_COST = 0.5
_RUNGS = 3


def alternatives(first: Answer, progress: Progress) -> list[Answer]:
    taken, pace = [first], Pace(stage(progress, 0.8, 0.2), "Choosing other cuts")
    offers = chain(
        _close_rival(first, pace),
        _by_other_families(taken, stage(progress, 0, 0.6)),
        _beyond_the_limit(first, stage(progress, 0.6, 0.2)),
        answers(first.consensus, _other_cuts(taken, pace), first.seed, pace),
    )
    for each in offers:
        if each.is_finding and all(adjusted_rand(each.labels, other.labels) < _DIFFERENT for other in taken):
            taken.append(each)
        if len(taken) > _ALTERNATIVES:
            break
    return taken[1:]


def _close_rival(first: Answer, pace: Pace) -> Iterator[Answer]:
    """A really different cut of the whole table that all but won."""
    consensus, own = first.consensus, first.sample_labels
    rivals = (each for _, each in consensus.contenders if adjusted_rand(each.labels, own) < _RIVAL)
    return islice(answers(consensus, rivals, first.seed, pace), int(consensus.run.request.used.all()))


def _by_other_families(taken: list[Answer], progress: Progress) -> Iterator[Answer]:
    """Each time for the largest family of the variables that none of the `taken` goes by. Then for each
    family that the first blends with others, and for a circle that has groups of its own."""
    first, run = taken[0], taken[0].consensus.run

    def families() -> Iterator[Ints]:
        left = np.ones(len(run.request.used), dtype=bool)
        for _ in range(_ALTERNATIVES):
            left[list(taken[-1].goes_by)] = False
            for family in run.families(left)[:1]:
                left[family] = False
                yield family
        yield from first.blended_families[:_ALTERNATIVES]
        yield from first.circles_with_gaps[:_ALTERNATIVES]

    for done, family in enumerate(families()):
        if answer := by_family(first, family, stage(progress, 1 - 0.5**done, 0.5 ** (done + 1))):
            yield answer


def _beyond_the_limit(first: Answer, progress: Progress) -> Iterator[Answer]:
    """If the first has as many groups as were tried, there may be more."""
    run = first.consensus.run
    finer = replace(run.request, low=3 * first.k // 2, high=2 * first.k, may_widen=False)
    has_room = count_distinct(run.sample.points, FEWEST * finer.high) == FEWEST * finer.high
    if run.request.may_widen and first.k == run.request.high and has_room and not finer.min_share:
        yield search(finer, run.sample.rows, RandomState(first.seed), progress)


def _other_cuts(taken: list[Answer], pace: Pace) -> Iterator[Candidate]:
    """The first run's candidates, each time the one that scores best for how unlike the `taken` it is."""
    run = taken[0].consensus.run
    left = {each: score for score, each in run.ranked(pace)}
    while left:
        owns = [answer.labels[run.sample.rows] for answer in taken]
        likeness = {each: max(adjusted_rand(each.labels, own) for own in owns) for each in left}
        best = max(left, key=lambda each: round(left[each] - _LIKENESS_COST * likeness[each], 9))
        del left[best]
        if likeness[best] < _DIFFERENT:
            yield best


def ladder(answer: Answer, pace: Pace) -> list[Answer]:
    """The best cut into each of the nearest k, even beyond those that were asked for."""
    run, k, consensus = answer.consensus.run, answer.k, answer.consensus
    low, high = max(k - _RUNGS, 2), k + _RUNGS
    if low < run.request.low or high > run.request.high:
        pace.report(0.0, "Trying other k")
        request = replace(run.request, low=min(low, k), high=high)
        run = Run(request, run.sample.rows, RandomState(answer.seed), pace)
        consensus = Consensus(run, [], answer.seed)
    rungs: list[Answer] = []
    for count in range(low, high + 1):
        pace.report((count - low) / (high - low + 1), f"Trying k = {count}")
        if count != k:
            candidates = (each for _, each in run.ranked(pace, count, count))
            rungs += islice(answers(consensus, candidates, answer.seed, pace), 1)
    return rungs
