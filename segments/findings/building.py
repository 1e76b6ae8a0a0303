"""From what was measured to the findings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from data.wording import counted

from ..language.outcome import AFTER_LOOKING, is_past_tense, measured, outcome_lines, shown
from ..language.phrases import trait_text
from ..language.profile import possible_outcome
from ..language.series import series_points
from ..language.text import opening
from ..language.themes import theme
from ..language.trust import STABILITY, grade_in_words, grounds, stability_text, weakness
from ..measures.analysis import Analysis
from ..measures.series import series_of
from ..measures.summary import Summary
from ..model.tree import Node
from ..partition import Judgement
from .lineage import branches_of
from .records import Findings, Provenance, RuleOfThumb, SegmentFindings, Trait, size_text
from .title import title_of

_SEVERITIES = ("doubt", "warning", "note")
_WORTH_AN_ASIDE = 0.05


def findings_of(
    summary: Summary,
    names: Sequence[str],
    provenance: Provenance,
    judgement: Judgement | None,
    nodes: Sequence[Node] = (),
    analysis: Analysis | None = None,
) -> Findings:
    """`nodes` are needed after edits. Of the `analysis`, only what it has worked out already is used."""
    if judgement and not judgement.grade:
        judgement = None
    noun, traits, segments = provenance.noun, traits_in_words(summary), []
    stakes = outcome_lines(summary, noun) if summary.outcomes else [""] * len(names)
    for cluster, (name, size, share) in enumerate(zip(names, summary.sizes, summary.shares, strict=True)):
        rule = analysis.rules()[cluster] if analysis and analysis.knows("rules") else None
        node = nodes[cluster] if nodes else Node(name, "found", cluster)
        stability, caveat = _standing(judgement, node, cluster)
        borderline = analysis.borderline()[cluster] if analysis and analysis.knows("borderline") else None
        segments.append(
            SegmentFindings(
                cluster=cluster,
                name=name,
                colour=node.colour,
                size=int(size),
                share=float(share),
                size_text=size_text(size, share, noun),
                traits=traits[cluster],
                stability_text=stability,
                by_hand=node.by_hand,
                caveat=caveat,
                outcome=_outcome(summary, cluster, stakes[cluster]),
                stake=stakes[cluster],
                rule=RuleOfThumb.of(rule, size) if rule else None,
                n_borderline=None if borderline is None else len(borderline),
            )
        )
    method = provenance.method | ({"Stability": STABILITY} if judgement else {})
    return Findings(
        title=title_of(summary, segments, judgement, provenance.notices, noun),
        headline=headline(summary),
        grade_text=grade_in_words(judgement, summary) if judgement else "",
        grounds=grounds(judgement, names) if judgement else "",
        aside=_aside(summary, names),
        theme=theme(summary),
        table=provenance.table,
        noun=noun,
        segments=tuple(segments),
        notices=tuple(sorted(provenance.notices, key=lambda each: _SEVERITIES.index(each.severity))),
        columns=provenance.columns,
        method=method,
        tree=branches_of(analysis.model.tree(names)) if analysis and analysis.edits else (),
        summary=summary,
        judgement=judgement,
    )


def _standing(judgement: Judgement | None, node: Node, cluster: int) -> tuple[str, str]:
    """A segment's `stability_text` and `caveat`."""
    if node.by_hand:
        return "made by hand", "made by hand"
    if judgement is None:
        return "", ""
    if node.origin == "split" and node.grade == "arbitrary" != judgement.grade:
        return stability_text(replace(judgement, grade="arbitrary"), cluster), "no natural group"
    return stability_text(judgement, cluster), weakness(judgement, cluster)


def headline(summary: Summary) -> str:
    return f"{counted(len(summary.sizes), 'segment')} in {counted(int(summary.sizes.sum()), 'row')}"


def traits_in_words(summary: Summary) -> list[tuple[Trait, ...]]:
    if series := series_of(summary):
        column = series.columns[-1].attribute.column
        return [tuple(Trait(column, text) for text in own) for own in series_points(series)]
    return [
        tuple(
            Trait(each.condition.column, trait_text(each, "" if at else _baseline(each.against_rest)))
            for at, each in enumerate(own)
        )
        for own in summary.traits
    ]


def _aside(summary: Summary, names: Sequence[str]) -> str:
    for each in possible_outcome(summary):
        values = each.values[:-1]
        if summary.separation(each.column) >= _WORTH_AN_ASIDE and not np.isnan(values).any():
            low, high = (
                f"{each.cell(int(at))} in “{names[int(at)]}”" for at in (values.argmin(), values.argmax())
            )
            what = each.title
            if each.positions and is_past_tense(what.lower()):
                what = f"The share who {what.lower()}"
            return f"{what}, which did not shape the segments, runs from {low} to {high}."
    return ""


def _baseline(against_rest: bool) -> str:
    return "for the rest" if against_rest else "overall"


def _outcome(summary: Summary, cluster: int, stake: str) -> str:
    if (outcomes := summary.outcomes) is None:
        return ""
    own, overall = (shown(outcomes, each) for each in (outcomes.means[cluster], outcomes.overall))
    doubt = ", which may be chance" if outcomes.may_be_chance(cluster) else ""
    rows = f" in its {counted(int(outcomes.counts[cluster]), 'held-out row')}" if outcomes.guided else ""
    said = f"{opening(measured(outcomes))} is {own}{rows}, against {overall} overall{doubt}: {stake}."
    return f"{said} {AFTER_LOOKING}" if cluster in outcomes.after_looking else said
