"""What is worked out once the first answer is on the screen: rules, the grade, and the other answers."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from algorithms import Progress
from algorithms.selection import SearchStep
from data.keys import digest
from lab.other_answers import OtherAnswers, find_other_answers
from segments import FoundSegments, Partition, searching
from segments.measures.rules import fit_rules
from ui.jobs.job import Lane
from ui.jobs.work import compute, working_bytes
from ui.session.lab import Lab

from .partition import data_key

Value = TypeVar("Value")


def first_cut_key(lab: Lab, found: FoundSegments) -> str:
    first = found.partition
    return data_key(lab, first.labels, first.method, first.search)


def _later(
    lab: Lab, found: FoundSegments, doing: str, work: Callable[[Progress], Value], lane: Lane = Lane.LATER
) -> Value:
    """For work that the edits have no part in. It waits until nobody is in line for a first answer."""
    key = digest(first_cut_key(lab, found), doing)
    return compute(key, doing, work, working_bytes(found.prepared.X), lane)


def find_rules(found: FoundSegments) -> None:
    analysis = found.analysis
    work = partial(fit_rules, analysis.values(), analysis.groups())
    needs = working_bytes(found.prepared.X)
    analysis.learn(
        "rules", compute(digest("rules", found.identity), "Finding rules", work, needs, Lane.LATER)
    )
    compute(digest("borderline", found.identity), "Finding borderline rows", lambda _: analysis.borderline())


def grade(lab: Lab, found: FoundSegments) -> None:
    doing = "Checking how far they can be trusted"
    if found.model.is_judged:
        return
    if found.edits or found.prepared.outcome:
        compute(digest("grade", found.identity), doing, found.judgement, working_bytes(found.prepared.X))
    else:
        work = partial(searching.judge, found.prepared, found.partition)
        found.analysis.learn("judgements", [_later(lab, found, doing, work)])


def _searched(lab: Lab, found: FoundSegments) -> Partition:
    """With the search's own answers, for which a stored model is searched again."""
    analysis = found.analysis
    if not analysis.knows("searched") and found.partition.search and not found.partition.suggestions:
        work = partial(searching.with_suggestions, found.prepared, found.partition)
        analysis.learn("searched", _later(lab, found, "Going over the search", work))
    return analysis.searched()


def other_answers(lab: Lab, found: FoundSegments) -> OtherAnswers:
    work = partial(find_other_answers, found.prepared, found.partition)
    return _later(lab, found, "Looking for other ways to see it", work, Lane.LAST)


def search_history(lab: Lab, found: FoundSegments) -> list[SearchStep]:
    """Empty unless the search gives these very segments."""
    if (answer := searching.own_suggestion(_searched(lab, found))) is None:
        return []
    key = digest(first_cut_key(lab, found), "history")
    return compute(key, "Retracing the search", lambda progress: answer.history())
