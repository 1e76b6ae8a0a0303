"""The whole search again on other rows, for the answer that the runs agree on and for its stability."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

import numpy as np
from numpy.random import RandomState

from .._pace import Pace
from .._points import compact_labels
from ..common import Floats, Ints
from ..progress import Progress, stage
from ._agreement import SAME, adjusted_rand, lies_within
from ._candidates import Candidate, Family
from ._run import CLOSE, Run
from ._score import Scored
from ._stability import best_overlaps

_RERUNS, _MOST_RERUNS = 4, 8
_BEYOND_DOUBT = 0.9
"""If every group overlaps this much in two reruns or more, no others are made."""
_NARROW = 2 * CLOSE / 3
_DECISIVE = 4
"""A contender that is only just close counts e to this power less than the best."""
_RERUN_SHARE = 0.9
_RERUN_ROWS = 1000
"""Five times as many where the density shows, since thin curves would tear."""


@dataclass(frozen=True, eq=False)
class Rerun:
    positions: Ints
    """Of its rows, in the first run's sample."""
    contenders: list[Scored]
    pool: list[Candidate]

    def has_chosen(self, candidate: Candidate) -> bool:
        """Whether a candidate of the first run is this one's answer."""
        labels, chosen = candidate.labels[self.positions], [each for _, each in self.contenders[:1]]
        return any(each.k == candidate.k and adjusted_rand(labels, each.labels) >= SAME for each in chosen)

    def overlaps(self, labels: Ints, k: int) -> Floats:
        """Of k groups of its rows with its answer. A contender that matches better counts in full if it tied,
        and less the further it was behind, so that a narrow win does not decide the grade."""
        if not self.contenders:
            return np.zeros(k)
        scores, cuts = zip(*self.contenders, strict=True)
        overlaps = np.array([best_overlaps(labels, each.labels, k) for each in cuts])
        credited = overlaps + (scores[0] - np.array(scores))[:, None] / CLOSE * (overlaps[0] - overlaps)
        best: Floats = credited[(credited @ np.bincount(labels, minlength=k)).round(9).argmax()]
        # Fewer rows show fewer gaps. So an answer that only joins the groups counts half against them.
        if cuts[0].k < k and lies_within(labels, cuts[0].labels):
            return np.maximum(best, (best + self.overlaps_at(labels, k)) / 2)
        return best

    def overlaps_at(self, labels: Ints, k: int, family: Family | None = None) -> Floats:
        """With the closest of its cuts into as many groups, by that family if it has any."""
        cuts = [each for each in self.pool if each.k == k]
        cuts = [each for each in cuts if each.family == family] or cuts
        closest = max(cuts, key=lambda each: adjusted_rand(labels, each.labels), default=None)
        return best_overlaps(labels, closest.labels, k) if closest else np.zeros(k)


class Consensus:
    """A first run, and reruns that are made when they are first needed."""

    def __init__(self, run: Run, contenders: list[Scored], seed: int) -> None:
        self.run, self.contenders, self._seed = run, contenders, seed
        self._reruns: list[Rerun] = []

    def reruns(self, progress: Progress) -> Iterator[Rerun]:
        for done in range(_MOST_RERUNS):
            if done == len(self._reruns):
                report = (
                    stage(progress, done / _RERUNS, 1 / _RERUNS) if done < _RERUNS else stage(progress, 1, 0)
                )
                pace = Pace(lambda fraction, _: report(fraction, "Searching again"))  # noqa: B023
                self._reruns.append(self._rerun(RandomState([self._seed, done]), pace))
            yield self._reruns[done]

    def _rerun(self, random: RandomState, pace: Pace) -> Rerun:
        first, rows = self.run, self.run.sample.rows
        most = max(_RERUN_ROWS * (5 if first.shows_density else 1), 40 * first.request.high)
        drawn = random.permutation(rows)[: max(min(int(_RERUN_SHARE * len(rows)), most), 1)]
        # A few different rows may be all that the groups consist of.
        if not first.has_room(drawn):
            drawn = random.permutation(rows)
        run = Run(first.request, drawn, random, pace)
        if ks := sorted({each.k for _, each in self.contenders if each.family == "cut search"}):
            run.add_cut_searches(pace, ks)
        order = np.argsort(rows)
        # They are kept with the answer, so their labels are small.
        pool = {each: replace(each, labels=compact_labels(each.labels), start=None) for each in run.pool}
        contenders = [(score, pool[each]) for score, each in run.contenders(pace)]
        return Rerun(order[np.searchsorted(rows[order], run.sample.rows)], contenders, list(pool.values()))

    def agreed(self, progress: Progress) -> list[Scored]:
        """The first run's contenders, by how far they agree with every run's, from 0 to 1. Reruns are made
        only if the best narrowly beat a different answer."""
        own = [each for _, each in self.contenders]
        narrow = (each for score, each in self.contenders if self.contenders[0][0] - score < _NARROW)
        is_settled = all(adjusted_rand(own[0].labels, each.labels) >= SAME for each in narrow)
        if is_settled or not self.run.request.consensus:
            return [(1.0, each) for each in own]
        reruns = list(islice(self.reruns(progress), _RERUNS))
        # What a rerun chooses may have been a little further behind here.
        ranked, least = self.run.ranked(Pace(stage(progress, 1, 0))), self.contenders[0][0] - 2 * CLOSE
        for _, each in takewhile(lambda pair: pair[0] > least, ranked):
            if each not in own and any(rerun.has_chosen(each) for rerun in reruns):
                own.append(each)

        def agreement(labels: Ints) -> float:
            again = [_support(labels[rerun.positions], rerun.contenders) for rerun in reruns]
            # The first run saw more rows, so it counts as three.
            return round(float(np.mean([*again, *[_support(labels, self.contenders)] * 3])), 9)

        return sorted(((agreement(each.labels), each) for each in own), key=lambda pair: -pair[0])

    def stabilities(
        self, labels: Ints, k: int, like: Candidate | None, progress: Progress
    ) -> Iterator[Floats]:
        """Each group's mean overlap with its best match in the answers of ever more reruns.

        An answer that was not the search's first choice is held against the reruns' candidates `like` it.
        """
        totals, seen = np.zeros((2, k))
        for done, rerun in enumerate(self.reruns(progress), 1):
            own = labels[rerun.positions]
            totals += rerun.overlaps_at(own, k, like.family) if like else rerun.overlaps(own, k)
            seen += np.bincount(own, minlength=k) > 0
            if done >= _RERUNS or (done > 1 and totals.min() >= _BEYOND_DOUBT * done):
                yield totals / seen.clip(1)


def _chances(contenders: Sequence[Scored]) -> Floats:
    """How much each of a run's contenders counts."""
    weights = np.exp(_DECISIVE * (np.array([score for score, _ in contenders]) - contenders[0][0]) / CLOSE)
    return weights / weights.sum()


def _support(labels: Ints, contenders: Sequence[Scored]) -> float:
    """The mean agreement with one run's contenders."""
    if not contenders:
        return 0.0
    return float(
        _chances(contenders) @ [max(adjusted_rand(labels, each.labels), 0) ** 2 for _, each in contenders]
    )
