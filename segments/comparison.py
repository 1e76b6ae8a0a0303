"""What changed between the rows that segments were found in and later ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from algorithms import UserError
from data.recipe import Recipe
from data.summarising import Plan
from data.wording import quoted

from .language import change as words
from .language.headings import row_noun
from .measures.anchors import Anchors
from .measures.change import Drift, Fit, Moves, Shares, compare_columns, compare_shares, measure_fit
from .measures.summary import Measure, Summary
from .outputs import change as frames
from .periods import Period, doubts, moves_between

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `Segments.compare` gives. "Then" is the earlier rows, and "now" the later ones."""

    names: Sequence[str]
    noun: str
    warnings: list[str]
    """What limits the comparison, such as rows left out, or periods of unlike length."""
    _measures: Sequence[Measure]
    _shares: Shares
    _drift: Drift
    _fit: Fit
    _moves: Moves | None

    @property
    def shares(self) -> pd.DataFrame:
        """By cluster: `then`, `now`, the `change` from `low` to `high`, and whether it `differs`."""
        return frames.shares_frame(self._shares, self.names)

    @property
    def drift(self) -> pd.DataFrame:
        """A row for each clustered column, led by those that `drifted`."""
        return frames.drift_frame(self._drift, self._measures)

    @property
    def drifted(self) -> list[str]:
        """The table's columns that drifted, most first."""
        order = self._drift.order[: self._drift.drifted.sum()]
        return list(dict.fromkeys(self._measures[at].rule.column for at in order))

    @property
    def fits(self) -> bool | None:
        """Whether the segments still fit the later rows; None if those are too few to tell."""
        return self._fit.holds

    @property
    def sentence(self) -> str:
        """Whether the segments still fit or should be found anew, and why."""
        return words.fit_sentence(self._fit, self.noun)

    @property
    def headline(self) -> str:
        return words.shares_sentence(self._shares, self.names, self.noun)

    @property
    def findings(self) -> list[str]:
        """A sentence each on the shares, the fit, the columns and, if that is known, who moved."""
        found = [self.headline, self.sentence, words.drift_sentence(self._drift, self._measures)]
        if self._moves:
            found.append(words.moves_sentence(self._moves.flows(len(self.names)), self.noun))
        return found

    @cached_property
    def moves(self) -> pd.DataFrame | None:
        """The IDs that changed segment, with where `then` and where `now`. None without IDs."""
        return frames.moves_frame(self._moves, self.names, only_movers=True) if self._moves else None

    @cached_property
    def everyone(self) -> pd.DataFrame | None:
        """As `moves`, with those who stayed, are new or are gone."""
        return frames.moves_frame(self._moves, self.names, only_movers=False) if self._moves else None

    @property
    def flows(self) -> pd.DataFrame | None:
        """How many went from each row's segment to each column's, with the new and the gone last."""
        return frames.flows_frame(self._moves, self.names) if self._moves else None

    def figure(self, kind: str = "shares") -> "Figure":
        """A Plotly figure of the "shares", the "drift" or the "flow"."""
        from .outputs.figures.change import drift_figure, flow_figure, shares_figure

        if kind == "shares":
            return shares_figure(self._shares, self.names)
        if kind == "drift":
            return drift_figure(self._drift, self._measures)
        if kind != "flow":
            raise UserError(f"The figure must be 'shares', 'drift' or 'flow'; got {quoted(kind)}.")
        if self._moves is None:
            raise UserError("The flow needs the rows of both periods, with an ID that they share.")
        return flow_figure(self._moves.flows(len(self.names)), self.names, self.noun)

    def figures(self) -> list["Figure"]:
        return [self.figure(kind) for kind in ("shares", "drift", *["flow"] * bool(self._moves))]

    def __repr__(self) -> str:
        return "\n".join([*self.findings, *self.warnings])

    def _repr_html_(self) -> str:
        said = "".join(f"<p>{escape(each)}</p>" for each in (*self.findings, *self.warnings))
        shares = dict.fromkeys(("then", "now"), "{:.1%}".format)
        shares |= dict.fromkeys(("change", "low", "high"), "{:+.1%}".format)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">{said}{self.shares.to_html(formatters=shares)}</div>'
        )


def compared(
    names: Sequence[str],
    summary: Summary,
    recipe: Recipe,
    anchors: Anchors,
    plan: Plan | None,
    now: Period,
    then: Period | None,
    id_column: str | None,
) -> Comparison:
    """Without the rows of `then`, the segments' own summary stands for them."""
    k, warnings, moves = len(names), doubts(now, then, plan), None
    if then is None:
        sizes = summary.sizes
        means, deviations = np.array([(each.overall, each.deviation) for each in summary.measures]).T
    else:
        sizes, earlier = then.sizes(k), then.read(recipe)[0]
        means, deviations = earlier.mean(axis=0), earlier.std(axis=0)
        moves, why = moves_between(then, now, id_column)
        warnings += [why] * bool(why)
    values, X = now.read(recipe)
    assert now.unlike is not None
    return Comparison(
        list(names),
        row_noun(moves.ids.name if moves else plan and plan.by.column),
        warnings,
        summary.measures,
        compare_shares(sizes, now.sizes(k)),
        compare_columns(means, deviations, int(sizes.sum()), values),
        measure_fit(X, now.unlike[now.rows], anchors, int(summary.sizes.sum())),
        moves,
    )
