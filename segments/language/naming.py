"""Names and sentences made from the numbers."""

from collections import Counter
from collections.abc import Iterable

from data.table import free_name
from data.wording import counted

from ..measures.summary import Measure, Summary
from .text import cut, spoken

LONGEST_NAME = 80
_NOTABLE, _EXTREME = 0.5, 1.25
"""In standard deviations."""


def headline(summary: Summary) -> str:
    return f"{counted(len(summary.sizes), 'segment')} in {counted(int(summary.sizes.sum()), 'row')}"


def sentences(summary: Summary) -> list[str]:
    """For each segment, the three things that set it apart most, with their numbers."""
    found = []
    for cluster in range(len(summary.sizes)):
        parts: list[str] = []
        for measure in _notable(summary, cluster, 3):
            own, overall = measure.means[cluster], measure.overall
            if measure.rule.kind == "category" and measure.contrasts[cluster] < 0:
                own, overall = 1 - own, 1 - overall
            against = f"{measure.shown(own)} against {measure.shown(overall)}{'' if parts else ' overall'}"
            parts.append(f"{_trait(measure, cluster)} ({against})")
        found.append(_opening(", ".join(parts) or "close to the overall mean in every column") + ".")
    return found


def proposed_names(summary: Summary) -> list[str]:
    """Two traits each, and more detail for those that would otherwise share a name."""

    def name(cluster: int, most: int, graded: bool) -> str:
        traits = [_trait(measure, cluster, graded) for measure in _notable(summary, cluster, most)]
        return _opening(", ".join(traits) or "near the average")

    names = [name(cluster, 2, False) for cluster in range(len(summary.sizes))]
    for most, graded in ((3, False), (2, True), (3, True)):
        counts = Counter(names)
        names = [name(at, most, graded) if counts[each] > 1 else each for at, each in enumerate(names)]
    return distinct(names)


def distinct(names: Iterable[str]) -> list[str]:
    """Each on one line, of a length that a legend can hold, and unlike the others."""
    found: list[str] = []
    for name in names:
        found.append(free_name(cut(" ".join(name.split()), LONGEST_NAME), found))
    return found


def _notable(summary: Summary, cluster: int, most: int) -> list[Measure]:
    """At most one measure a column, in the table's order, so that the segments' names run in parallel."""

    def strength(measure: Measure) -> float:
        # Against the other rows, since the overall mean is mostly a large segment's own.
        contrast = float(measure.contrasts[cluster] / (1 - summary.shares[cluster] or 1))
        # What a segment is says more than which of many levels it is not.
        return contrast if len(measure.rule.marked) > 1 else abs(contrast)

    strongest: dict[str, Measure] = {}
    for measure in sorted(summary.measures, key=strength, reverse=True):
        if strength(measure) >= _NOTABLE and len(strongest) < most:
            strongest.setdefault(measure.rule.column, measure)
    return sorted(strongest.values(), key=summary.measures.index)


def _trait(measure: Measure, cluster: int, graded: bool = False) -> str:
    rule, contrast, mean = measure.rule, measure.contrasts[cluster], measure.means[cluster]
    column = spoken(rule.column, 28)
    if rule.kind == "ordered":
        nearest = min(max(round(mean), 1), len(rule.levels))
        return f"{column} near {cut(rule.levels[nearest - 1], 24)}"
    if rule.kind == "category":
        level, share = (rule.marked[measure.position], mean) if contrast > 0 else (rule.levels[0], 1 - mean)
        return f"{column} {'mostly' if share > 0.5 else 'often'} {cut(level, 24)}"
    return (
        f"{'very ' * bool(graded and abs(contrast) >= _EXTREME)}{'high' if contrast > 0 else 'low'} {column}"
    )


def _opening(text: str) -> str:
    """Our own first word gets a capital; a column's name stays as it is spelt."""
    return (
        text[0].upper() + text[1:] if text.startswith(("high ", "low ", "very ", "near ", "close ")) else text
    )
