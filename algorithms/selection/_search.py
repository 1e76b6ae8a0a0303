"""The search: a run on a sample, the answer that reruns agree on, and a look beyond what is no finding."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal

import numpy as np
from numpy.random import RandomState

from .._pace import Pace
from .._points import compact_labels
from ..classifiers import Classifier
from ..common import Ints, UserError, count_distinct
from ..progress import Progress, stage
from ._agreement import adjusted_rand, shared_rows
from ._borders import SURE
from ._candidates import Candidate, by_kmeans
from ._classifying import classifier_for, equal_slices
from ._consensus import Consensus
from ._evidence import Evidence
from ._findings import repeated_category, sole_variable
from ._grade import BEYOND_CHANCE, Trust, settled_evidence, trust_in
from ._run import FEW_ROWS, SPARE_KS, Run
from ._sample import shuffled_rows
from ._weighed import Request

_MANY_GROUPS, _MOST_GROUPS = 30, 200
_AGREED, _FIRM = 0.5, 2 / 3
_FAITHFUL = 0.95
_FEW_SLICES = 4
"""Where there are no groups, more segments than this are of no use."""
UNUSUAL = 0.05
"""If one group leaves at most this share of the rows to the others, those are unusual rows, not segments."""


class _TooManyEqualRowsError(UserError):
    """For groups of the size that was asked for."""


@dataclass(frozen=True)
class PassedOver:
    """A cut that scored best, but is no finding, so that the search looked beyond it."""

    reason: Literal["one category", "unusual rows"]
    variables: tuple[int, ...]
    """The category that it repeats, or what sets the unusual rows apart, as positions in `variables`."""
    share: float
    """Of the rows, in its smallest group."""


@dataclass(frozen=True, eq=False)
class Answer:
    consensus: Consensus
    candidate: Candidate
    classifier: Classifier
    labels: Ints
    """Of all the table's rows."""
    seed: int
    is_first: bool = False
    """Whether it is the search's own choice, which reruns must then make too."""
    agreement: float = 1.0
    """Of the runs with it, from 0 to 1."""
    passed_over: tuple[PassedOver, ...] = ()
    runner_up: int | None = None
    finer_k: int | None = None

    @property
    def sample_labels(self) -> Ints:
        return self.labels[self.consensus.run.sample.rows].astype(np.intp)

    @property
    def k(self) -> int:
        return self.classifier.k

    @property
    def goes_by(self) -> tuple[int, ...]:
        return self.consensus.run.telling_variables(self.sample_labels)

    @property
    def blended_families(self) -> list[Ints]:
        """The unrelated families of variables that it goes by, if they are several."""
        run, goes_by = self.consensus.run, self.goes_by
        found = [each for each in run.families(run.request.used) if np.isin(each, goes_by).any()]
        return found if len(found) > 1 else []

    @property
    def circles_with_gaps(self) -> list[Ints]:
        """Each as a family of one. A circle counts only if it goes with others, but may hold groups alone."""
        return [np.array([at]) for at in np.flatnonzero(self.consensus.run.rows.is_circle_with_gaps)]

    @property
    def repeats(self) -> int | None:
        run, labels = self.consensus.run, self.sample_labels
        category = repeated_category(run.rows, labels)
        return sole_variable(run.rows, labels, run.weighting) if category is None else category

    @property
    def is_finding(self) -> bool:
        """One number or place can hold real groups by itself, which one category cannot."""
        is_new = repeated_category(self.consensus.run.rows, self.sample_labels) is None
        return is_new and np.bincount(self.labels).max() < (1 - UNUSUAL) * len(self.labels)

    def trust(self, progress: Progress) -> Trust:
        like = None if self.is_first else self.candidate
        stabilities = self.consensus.stabilities(self.sample_labels, self.k, like, stage(progress, 0.2, 0.8))
        shares = np.bincount(self.labels) / len(self.labels)
        return trust_in(self._evidence(stage(progress, 0, 0.2)), stabilities, shares)

    def evidence(self, progress: Progress) -> float:
        """That of its grade."""
        return settled_evidence(self._evidence(stage(progress, 1, 0)))

    def beats_chance(self, progress: Progress) -> bool:
        """A gap beyond doubt spares the comparison with random tables."""
        evidence = self._evidence(stage(progress, 1, 0))
        return evidence.of_gaps() >= SURE or settled_evidence(evidence) >= BEYOND_CHANCE

    def has_sure_gap(self, progress: Progress) -> bool:
        return self._evidence(stage(progress, 1, 0)).of_gaps() >= SURE

    def _evidence(self, progress: Progress) -> Evidence:
        run, pace = self.consensus.run, Pace(progress, "Comparing with random tables")
        found, labels = self.candidate.labels, self.sample_labels
        # A model of a free-form cut errs on a few rows, and even one row on the far side would close a gap.
        if not self.candidate.is_smooth and adjusted_rand(found, labels) >= _FAITHFUL:
            labels = shared_rows(found, labels).argmax(axis=1)[found]
        cut, sample = replace(self.candidate, labels=labels), run.view_of(self.candidate)[1]
        return Evidence(cut, self.k, run, sample, RandomState(self.seed), pace)


def first_answer(request: Request, seeks_segments: bool, random: RandomState, progress: Progress) -> Answer:
    """`seeks_segments` looks beyond unusual rows, and beyond a blend of unrelated variables."""
    progress(0.0, "Drawing a sample")
    rows = shuffled_rows(request.table.X, request.high, random)
    answer = search(request, rows, random, stage(progress, 0, 0.9))
    if not seeks_segments:
        return answer
    sizes, run, rest = np.bincount(answer.labels), answer.consensus.run, stage(progress, 0.9, 0.1)
    usual, share = rows[answer.labels[rows] == sizes.argmax()], 1 - sizes.max() / sizes.sum()
    if 0 < share <= UNUSUAL and len(usual) >= FEW_ROWS and run.has_room(usual):
        telling = run.telling_variables((answer.sample_labels == sizes.argmax()).astype(np.intp))
        beyond = search(request, usual, random, rest)
        return replace(beyond, passed_over=(PassedOver("unusual rows", telling, share), *beyond.passed_over))
    if answer.agreement < _FIRM:
        answer = _unblended(answer, rest)
    is_testable = len(rows) >= FEW_ROWS
    if is_testable and answer.circles_with_gaps and not answer.beats_chance(rest):
        alone = [by_family(answer, each, stage(progress, 1, 0)) for each in answer.circles_with_gaps]
        answer = max([answer, *filter(None, alone)], key=lambda each: each.evidence(rest))
    if is_testable and request.low <= _FEW_SLICES < answer.k and not answer.beats_chance(rest):
        fewer = replace(answer.consensus.run.request, low=request.low, high=_FEW_SLICES, may_widen=False)
        return search(fewer, rows, random, stage(progress, 1, 0))
    return answer


def _unblended(answer: Answer, progress: Progress) -> Answer:
    """Unrelated cuts can be crossed in many ways, so the runs disagree. The clearest family is better.

    If they mostly agree, a family is better only by a gap that the blend lacks.
    """
    blended, is_agreed = answer.blended_families, answer.agreement >= _AGREED
    if not blended or (is_agreed and answer.has_sure_gap(progress)):
        return answer
    reports = [stage(progress, done / len(blended), 1 / len(blended)) for done in range(len(blended))]
    found = (by_family(answer, family, report) for family, report in zip(blended, reports, strict=True))
    steady = [each for each in found if each and each.agreement >= _AGREED]
    if is_agreed:
        steady = [each for each in steady if each.has_sure_gap(progress)]
    return max(steady, key=lambda each: each.evidence(progress), default=answer)


def by_family(beside: Answer, family: Ints, progress: Progress) -> Answer | None:
    """The answer for only those variables, if it is a finding."""
    run = beside.consensus.run
    request = replace(run.request, used=np.isin(np.arange(len(run.request.used)), family), may_widen=False)
    columns = run.rows.X[:, run.rows.by_column(request.used) > 0]
    if count_distinct(columns, 2 * request.low) < 2 * request.low:
        return None
    try:
        answer = search(request, run.sample.rows, RandomState(beside.seed), progress)
    except _TooManyEqualRowsError:
        return None
    return answer if answer.is_finding else None


def search(request: Request, rows: Ints, random: RandomState, progress: Progress) -> Answer:
    """On some shuffled rows of the table."""
    pace = Pace(stage(progress, 0, 0.5))
    run = Run(request, rows, random, pace)
    beyond = (each.k for each in run.pool if each.has_own_k and request.high < each.k <= _MOST_GROUPS)
    finer_k = max(beyond, default=None) if request.low < request.high else None
    if request.may_widen and finer_k:
        run = _widened(run, finer_k, random, pace)
    run.add_cut_searches(pace)
    seed = random.randint(2**31)
    consensus = Consensus(run, run.contenders(pace), seed)
    agreed = consensus.agreed(stage(progress, 0.5, 0.5))
    pace = Pace(stage(progress, 1, 0), "Labelling every row")
    rest = chain((each for _, each in run.ranked(pace)), _last_resorts(run, random, pace))
    answer = next(answers(consensus, chain((each for _, each in agreed), rest), seed, pace), None)
    if answer is None:
        raise _TooManyEqualRowsError(
            f"Too many rows are equal for {request.low} clusters of {request.min_share:.0%} each. "
            "Ask for fewer clusters, or allow smaller ones."
        )
    k, passed_over = answer.k, list[PassedOver]()
    for cut, category in run.restatements[:1]:
        passed_over.append(
            PassedOver("one category", (category,), np.bincount(cut.labels).min() / len(cut.labels))
        )
    return replace(
        answer,
        is_first=True,
        agreement=agreed[0][0] if agreed else 1.0,
        passed_over=tuple(passed_over),
        runner_up=next((each.k for _, each in agreed if each.k != k), None),
        finer_k=finer_k if finer_k and finer_k > k else None,
    )


def _widened(run: Run, finer_k: int, random: RandomState, pace: Pace) -> Run:
    """A run for about `finer_k` groups, if they are the table's natural level, as its sharpest elbow is."""
    # Very many groups are costly to try, and then no coarser cut would be of more use.
    miscount = max(SPARE_KS, finer_k // 20)
    low = run.request.low if finer_k <= _MANY_GROUPS else finer_k - miscount
    high = min(finer_k + miscount, _MOST_GROUPS)
    wider = Run(replace(run.request, low=low, high=high), run.sample.rows, random, pace)
    sharpest = max([*wider.pool, *run.pool], key=lambda each: each.elbow)
    return wider if run.request.high < sharpest.k <= high else run


def answers(consensus: Consensus, candidates: Iterable[Candidate], seed: int, pace: Pace) -> Iterator[Answer]:
    """Those candidates whose groups are all large enough once every row of the table has been given one."""
    run, table = consensus.run, consensus.run.request.table
    for each in candidates:
        pace.tick()
        if each.family == "slices":
            classifier = equal_slices(table.X, run.weighting.scales, each.k)
        else:
            classifier = classifier_for(each, run)
        classifier, labels = classifier.numbered(table.X, None if table.known.all() else table.known)
        if classifier.k == each.k and np.bincount(labels).min() >= run.request.min_share * len(labels) - 1e-9:
            yield Answer(consensus, each, classifier, compact_labels(labels), seed)


def _last_resorts(run: Run, random: RandomState, pace: Pace) -> Iterator[Candidate]:
    """For when no candidate has k groups that are all large enough."""
    k = run.request.low
    yield (plain := by_kmeans(run.sample.points, range(k, k + 1), random, pace)[0])
    yield replace(plain, family="slices")
