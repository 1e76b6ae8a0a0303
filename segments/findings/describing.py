"""Any rows of the table, described as a segment is."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from algorithms import UserError

from ..arrays import Ints, Mask
from ..language.headings import brief
from ..language.naming import name_from
from ..language.outcome import measured, shown
from ..language.phrases import trait_text
from ..language.profile import telling_statistic
from ..language.text import opening
from ..language.values import level
from ..measures.analysis import Analysis
from ..measures.attributes import NAMING
from ..measures.distributions import Distribution
from ..measures.groups import Groups
from ..measures.rules import fit_rule
from ..measures.summary import AttributeSummary, summarise_attribute
from ..measures.traits import traits_of
from .provenance import noun_of
from .records import RuleOfThumb, Trait, sentence_of, size_text


@dataclass(frozen=True)
class ColumnDifference:
    column: str
    difference: float
    """From 0 to 1: how much more of these rows than of the others its best range or levels hold."""
    selected: str
    others: str
    """The median, or the share of the level that differs most."""


@dataclass(frozen=True)
class Description:
    size: int
    share: float
    size_text: str
    name: str
    """Empty where no short name is true."""
    traits: tuple[Trait, ...]
    rule: RuleOfThumb | None
    outcome: str
    columns: tuple[ColumnDifference, ...]
    """Those that have values to compare, the most telling first."""

    @property
    def sentence(self) -> str:
        return sentence_of(self.traits)


def describe(analysis: Analysis, rows: Mask, against: Mask | None = None) -> Description:
    """Describe some rows as a segment is described.

    Parameters
    ----------
    analysis
        As `found.analysis`.
    rows, against
        True or False for each row of the table. By default, `rows` are held against the other clustered ones.

    Returns
    -------
    Description

    Examples
    --------
    >>> describe(found.analysis, (found.table.frame["fare"] > 50).to_numpy()).sentence
    """
    clustered, own = analysis.prepared.rows, np.flatnonzero(rows)
    rest = clustered[~rows[clustered]]
    others = rest if against is None else np.flatnonzero(against)
    size, noun = len(own), noun_of(analysis)
    share = size / (size + len(rest))
    if not size or not len(others):
        return Description(size, share, size_text(size, share, noun), "", (), None, "", ())
    groups, values = Groups([own, others], others), analysis.values()
    distributions = [Distribution(each, groups) for each in values]
    (traits,) = traits_of(values, distributions, groups)
    order = sorted(range(len(values)), key=lambda at: -distributions[at].separation[0])
    usable = [values[at] for at in order if values[at].attribute.role in NAMING]
    rule, baseline = fit_rule(usable, groups, 0), "for the rest" if against is None else "for the others"
    columns: dict[str, ColumnDifference] = {}
    for at in order:
        if (column := values[at].attribute.column) not in columns:
            columns[column] = _difference(summarise_attribute(values[at], distributions[at]))
    texts = [trait_text(each, "" if at else baseline, against is not None) for at, each in enumerate(traits)]
    return Description(
        size=size,
        share=share,
        size_text=size_text(size, share, noun),
        name=name_from(traits, brief(list(columns))) if against is None else "",
        traits=tuple(Trait(each.condition.column, text) for each, text in zip(traits, texts, strict=True)),
        rule=RuleOfThumb.of(rule, size) if rule else None,
        outcome=_outcome(analysis, own, others, baseline),
        columns=tuple(columns.values()),
    )


def explained(analysis: Analysis, rows: Mask) -> pd.DataFrame:
    """A row for each column of the table. Those with nothing to compare, such as IDs, come last."""
    if not rows.any() or rows[analysis.prepared.rows].all():
        raise UserError(
            f"The mask picks {'every' if rows.any() else 'no'} row, so there is nothing to compare."
        )
    found = {
        each.column: (each.difference, each.selected, each.others)
        for each in describe(analysis, rows).columns
    }
    found |= {name: (0.0, "", "") for name in analysis.table.frame if name not in found}
    frame = pd.DataFrame.from_dict(found, orient="index", columns=["difference", "selected", "others"])
    return frame.rename_axis("column")


def _difference(column: AttributeSummary) -> ColumnDifference:
    attribute = column.attribute
    statistic = telling_statistic(column, 0)
    cells = [statistic.cell(0), statistic.cell(None)]
    if attribute.levels:
        words = f"with {level(attribute.part)}" if attribute.kind == "tag" else statistic.words
        cells = [cell if cell == "–" else f"{cell} {words}" for cell in cells]
    return ColumnDifference(attribute.column, max(float(column.separation[0]), 0.0), *cells)


def _outcome(analysis: Analysis, own: Ints, others: Ints, baseline: str) -> str:
    """On all the rows, since a selection that was drawn by eye has no rows held out."""
    if (outcome := analysis.prepared.outcome) is None or (outcomes := analysis.summary.outcomes) is None:
        return ""
    values = np.full(len(analysis.table.frame), np.nan)
    values[analysis.prepared.rows] = outcome.values
    known = [part[~np.isnan(part)] for part in (values[own], values[others])]
    first, second = (shown(outcomes, float(part.mean()) if len(part) else math.nan) for part in known)
    return f"{opening(measured(outcomes))} is {first}, against {second} {baseline}." if len(known[0]) else ""
