"""The answers that the Segments page offers beside its own, found in one job."""

from dataclasses import replace
from typing import NamedTuple

from algorithms.progress import Progress, stage
from data import Prepared
from segments import Partition, searching


class OtherAnswers(NamedTuple):
    alternatives: list[Partition]
    """Graded."""
    ladder: list[Partition]


def find_other_answers(prepared: Prepared, partition: Partition, progress: Progress) -> OtherAnswers:
    """They come without the search's own records, which take megabytes and can be made again."""
    searched = searching.with_suggestions(prepared, partition, stage(progress, 0, 0.2))
    ladder = searching.ladder(prepared, searched, stage(progress, 0.2, 0.1))
    found, graded = searching.alternatives(prepared, searched, stage(progress, 0.3, 0.3)), []
    for done, each in enumerate(found):
        report = stage(progress, 0.6 + 0.4 * done / len(found), 0.4 / len(found))
        graded.append(replace(each, judgement=searching.judge(prepared, each, report), suggestions=()))
    return OtherAnswers(graded, [replace(each, suggestions=()) for each in ladder])
