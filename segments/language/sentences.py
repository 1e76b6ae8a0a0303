"""Each segment in sentences, with the numbers that bear them out."""

from collections.abc import Sequence

import numpy as np

from data.wording import counted, listed

from ..measures.analysis import Analysis
from ..measures.rules import Condition, SegmentRule
from ..measures.series import series_of
from ..measures.summary import Summary
from ..partition import Judgement
from .headings import in_sentence, row_noun
from .naming import names_from
from .series import series_points
from .text import opening, percent
from .traits import Trait, is_flag, level_of, traits_of
from .trust import are_tiers

_WORTH_SAYING = 0.35
_ORDINARY = "close to the overall mean in every column"


def headline(summary: Summary) -> str:
    return f"{counted(len(summary.sizes), 'segment')} in {counted(int(summary.sizes.sum()), 'row')}"


def finding(summary: Summary, judgement: Judgement, noun: str) -> str:
    """The headline with its grade, as the title of a deck."""
    rows, k, grade = f"{summary.sizes.sum():,} {noun}", len(summary.sizes), judgement.grade
    if are_tiers(judgement) and k > 1:
        return f"{rows}, sorted into {k} tiers"
    if grade == "arbitrary" and k > 1:
        return f"No natural groups, but one way to cut {rows} into {k} segments"
    return f"{rows} fall into {f'{k} {grade}' if grade and k > 1 else counted(k, 'segment')}"


def points(summary: Summary, most: int = 3) -> list[list[str]]:
    """For each segment, what its proposed name says, and then what else sets it apart most."""
    if series := series_of(summary):
        return series_points(series)
    found, traits = [], traits_of(summary)
    for cluster, name in enumerate(names_from(summary, traits)):
        named = {trait.column: summary.measures.index(trait.measure) for trait in name.traits}
        telling = [
            trait for trait in traits[cluster] if trait.column in named or trait.strength >= _WORTH_SAYING
        ]
        kept = sorted(telling, key=lambda trait: named.get(trait.column, np.inf))[:most]
        found.append([_point(trait, cluster, first=not place) for place, trait in enumerate(kept)])
    return [each or [_ORDINARY] for each in found]


def sentences(summary: Summary) -> list[str]:
    return [opening("; ".join(each)) + "." for each in points(summary)]


def _point(trait: Trait, cluster: int, first: bool) -> str:
    measure, within = trait.measure, trait.measure.within
    heading, overall = in_sentence(measure.rule.column), " overall" * first
    if measure.rule.marked or is_flag(measure):
        level, own, usual = level_of(measure, cluster)
        return f"{heading}: {percent(own)} {level} (against {percent(usual)}{overall})"
    if measure.rule.levels and within:
        shares = within.level_shares[cluster]
        commonest = [at for at in np.argsort(-shares, kind="stable")[:2] if shares[at] >= 0.02]
        return f"{heading}: " + ", ".join(
            f"{percent(shares[at])} {measure.rule.levels[at]}" for at in commonest
        )
    against = f"against {measure.shown(measure.overall)}{overall}"
    if within and (trait.after or trait.before == "no"):
        share = within.usual_shares[cluster]
        value = f"{within.usual[cluster]:,.6g} for {'all' if share == 1 else percent(share)}"
        return f"{heading} exactly {value} (against a mean of {measure.shown(measure.overall)}{overall})"
    return f"{trait.said(heading)} ({measure.shown(measure.means[cluster])} {against})"


def rule_text(conditions: Sequence[Condition]) -> str:
    """Such as "income over 70 and spending under 40"."""
    parts = []
    for each in conditions:
        is_year = each.column.isdigit() and len(each.column) == 4
        parts.append(f"{'value in ' * is_year}{in_sentence(each.column, 200)} {_demand(each)}")
    return " and ".join(parts) or "any row"


def noun_of(analysis: Analysis) -> str:
    return row_noun(getattr(analysis.prepared.row_names, "name", None))


def rule_sentences(analysis: Analysis) -> list[str]:
    return [
        f"{opening(rule_text(rule.conditions))}: {rule_record(rule, size)}."
        for rule, size in zip(analysis.rules(), analysis.summary.sizes, strict=True)
    ]


def rule_record(rule: SegmentRule, size: int) -> str:
    """How well a rule does."""
    own = f"all {size:,}" if rule.caught == size > 1 else f"{rule.caught:,} of the {size:,}"
    return f"catches {own}, and {counted(rule.others, 'other') if rule.others else 'no others'}"


def _demand(condition: Condition) -> str:
    low, high = (f"{bound:z,.12g}" for bound in (condition.low, condition.high))
    levels, scale = condition.levels, condition.rule.levels
    if condition.rule.kind == "ordered" and len(levels) > 2:
        if levels[0] == scale[0] or levels[-1] == scale[-1]:
            return f"is {levels[-1]} or below" if levels[0] == scale[0] else f"is {levels[0]} or above"
        return f"is from {levels[0]} to {levels[-1]}"
    if levels:
        return f"is {'not ' * condition.negated}{listed(levels, 50, 'or')}"
    if condition.low == condition.high:
        return f"is {low}"
    if np.isinf(condition.low) or np.isinf(condition.high):
        return f"under {high}" if np.isinf(condition.low) else f"over {low}"
    return f"from {low} to {high}"
