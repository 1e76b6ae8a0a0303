"""What changed between the rows that segments were found in and later ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from algorithms import UserError
from algorithms.common import Floats
from data import Table
from data.notices import Notice
from data.summarising import Summarised
from data.summarising.periods import check_like_length
from data.wording import quoted

from ..language.headings import row_noun
from ..language.text import percent
from ..measures.summary import Summary
from ..model.extent import Extent
from ..model.model import Model
from ..model.scope import Scope
from . import frames
from . import sentences as words
from .matching import Match, match_periods
from .measures import ABSENT, Drift, Fit, Moves, Shares, compare_columns, compare_shares, measure_fit, moments
from .periods import Period

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_MOST_NEWLY_MISSING = 0.2
"""A column that this many more of the rows lack leaves the fit unjudged."""


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `Segments.compare` gives. "Then" is the earlier rows, and "now" the later ones.

    Attributes
    ----------
    notices : tuple of Notice
        What limits the comparison, such as rows left out or missing values.
    sizes, columns, fit, movement
        The numbers behind the frames and sentences below, as typed records. `movement` is None without IDs.

    Examples
    --------
    >>> changes = found.compare("june.csv")
    >>> changes.shares[["name", "n_then", "n_now"]]
    """

    names: Sequence[str]
    colours: Sequence[int]
    noun: str
    notices: tuple[Notice, ...]
    sizes: Shares
    columns: Drift
    fit: Fit
    movement: Moves | None
    goes_by_counts: bool
    """Whether so many came or went that counts tell what changed, and shares would mislead."""

    @property
    def warnings(self) -> list[str]:
        return [notice.text for notice in self.notices if notice.severity != "note"]

    @property
    def shares(self) -> pd.DataFrame:
        """By cluster: the share `then` and `now`, its `change`, if that `differs`, `n_then` and `n_now`."""
        return frames.shares_frame(self.sizes, self.names)

    @property
    def drift(self) -> pd.DataFrame:
        """A row for each clustered column, led by those that `drifted`."""
        return frames.drift_frame(self.columns)

    @property
    def drifted(self) -> list[str]:
        """The table's columns that drifted, most first."""
        order = self.columns.order[: self.columns.drifted.sum()]
        return list(dict.fromkeys(self.columns.measures[at].rule.column for at in order))

    @property
    def fits(self) -> bool | None:
        """Whether the segments still fit the later rows; None if too few rows or values tell."""
        return self.fit.holds

    @property
    def sentence(self) -> str:
        """Whether the segments still fit or should be found anew, and why."""
        return words.fit_sentence(self.fit, self.noun)

    @property
    def headline(self) -> str:
        """How many there are, who is gone, and the segments that changed most."""
        return words.headline(self.sizes, self.movement, self.names, self.noun, self.goes_by_counts)

    @property
    def drift_sentence(self) -> str:
        return words.drift_sentence(self.columns)

    @property
    def findings(self) -> list[str]:
        """A sentence each on the sizes, the fit, the columns and, if that is known, who moved."""
        found = [self.headline, self.sentence, self.drift_sentence]
        if self.movement:
            found.append(words.moves_sentence(self.movement.flows(len(self.names)), self.noun))
        return found

    @cached_property
    def moves(self) -> pd.DataFrame | None:
        """The IDs that changed segment, with where `then` and where `now`. None without IDs."""
        return frames.moves_frame(self.movement, self.names, only_movers=True) if self.movement else None

    @cached_property
    def everyone(self) -> pd.DataFrame | None:
        """As `moves`, with those who stayed, are new or are gone."""
        return frames.moves_frame(self.movement, self.names, only_movers=False) if self.movement else None

    @property
    def flows(self) -> pd.DataFrame | None:
        """How many went from each row's segment to each column's, with the new and the gone last."""
        return frames.flows_frame(self.movement, self.names) if self.movement else None

    def figure(self, kind: str = "shares") -> "Figure":
        """A Plotly figure of the "shares", the "drift" or the "flow"."""
        from .figures import drift_figure, flow_figure, shares_figure

        if kind == "shares":
            return shares_figure(self.sizes, self.names, self.colours, self.noun, self.goes_by_counts)
        if kind == "drift":
            return drift_figure(self.columns)
        if kind != "flow":
            raise UserError(f"The figure must be 'shares', 'drift' or 'flow'; got {quoted(kind)}.")
        if self.movement is None:
            raise UserError("The flow needs the rows of both periods, with an ID that they share.")
        return flow_figure(self.movement.flows(len(self.names)), self.names, self.colours, self.noun)

    def figures(self) -> list["Figure"]:
        kinds = ("shares", "drift", "flow") if self.movement else ("shares", "drift")
        return [self.figure(kind) for kind in kinds]

    def __repr__(self) -> str:
        return "\n".join([*self.findings, *self.warnings])

    def _repr_html_(self) -> str:
        said = "".join(f"<p>{escape(each)}</p>" for each in (*self.findings, *self.warnings))
        shares = dict.fromkeys(("then", "now"), "{:.1%}".format)
        shares |= dict.fromkeys(("change", "low", "high"), "{:+.1%}".format)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">{said}{self.shares.to_html(formatters=shares)}</div>'
        )


def compare_periods(
    model: Model,
    extent: Extent,
    summary: Summary,
    names: Sequence[str],
    colours: Sequence[int],
    now: Period,
    then: Period | None,
    id_column: str | None,
) -> Comparison:
    """Without the rows of `then`, the segments' own summary stands for them."""
    for period in (then, now):
        if model.plan and period and isinstance(period.source, Summarised):
            check_like_length(model.plan, period.source)
    match = match_periods(then, now, id_column) if then else Match(now, None, ())
    now, later = match.now, match.now.read(model.recipe)
    if then is None:
        sizes, missing_then = summary.sizes, _missing_shares(summary)
        means, deviations = np.array([(each.overall, each.deviation) for each in summary.measures]).T
        n_known = sizes.sum() * np.array(
            [1 - missing_then.get(each.rule.column, 0) for each in summary.measures]
        )
    else:
        sizes, earlier = then.sizes(len(names)), then.read(model.recipe)
        means, missing_then = moments(earlier.measured), earlier.missing
        deviations = np.sqrt(moments(earlier.measured - means, 2))
        n_known = np.isfinite(earlier.measured).sum(axis=0)
    lacking = tuple(
        name
        for name, share in later.missing.items()
        if share == 1 or share - missing_then.get(name, 0) > _MOST_NEWLY_MISSING
    )
    shares = compare_shares(sizes, now.sizes(len(names)))
    drift = compare_columns(summary.measures, means, deviations, n_known, later.measured)
    assert now.unlike is not None
    fit = measure_fit(later.X, now.unlike[now.rows] & ~later.only_unread, extent, int(summary.sizes.sum()))
    doubts = *_missing_notices(lacking, later.missing), *_date_notices(summary, later.measured)
    doubts += tuple(_scope_notices(model.scope, match.moves))
    notices = (*doubts, *_row_notices(now), *match.notices)
    unmarked = [name for each in notices if each.kind == "no status" for name in each.columns]
    return Comparison(
        list(names),
        colours,
        row_noun(match.moves.ids.name if match.moves else model.plan and model.plan.by.column),
        notices,
        shares,
        drift,
        replace(fit, lacking=(*lacking, *unmarked)),
        match.moves,
        words.many_came_or_went(shares, match.moves, is_log=bool(model.plan)),
    )


def _missing_shares(summary: Summary) -> dict[str, float]:
    """Of the rows that the segments were found in, for each column."""
    n_rows = summary.sizes.sum() + summary.n_noise
    wholes = (each for each in summary.columns if not each.attribute.part)
    return {each.attribute.column: float(1 - each.counts[-1] / n_rows) for each in wholes}


def _missing_notices(lacking: tuple[str, ...], missing: dict[str, float]) -> list[Notice]:
    return [
        Notice(
            "missing column",
            "doubt",
            (name,),
            f"{quoted(name)} is missing in {'all' if missing[name] == 1 else percent(missing[name])} of the "
            "later rows. Their segments are guesses from the other columns, and so are the sizes and moves.",
        )
        for name in lacking
    ]


def _date_notices(summary: Summary, measured: Floats) -> Iterator[Notice]:
    """A clustered date is a day in the calendar, so later rows differ in it whatever they did."""
    for rule, ages in zip((each.rule for each in summary.measures), measured.T, strict=True):
        if rule.holds == "date" and not rule.part and rule.weight and (share := np.mean(ages < 0)) > 0.2:
            text = (
                f"{quoted(rule.column)} is clustered, and in {percent(share)} of the later rows it lies "
                f"after {rule.in_words(0)}, its last day then. That alone can move rows, or make them "
                "unlike any segment. To compare in other respects, find the segments without it."
            )
            yield Notice("later dates", "doubt", (rule.column,), text)


def _scope_notices(scope: Scope | None, moves: Moves | None) -> Iterator[Notice]:
    """Later rows are narrowed as the first were: by the same conditions, or else by their IDs."""
    if scope is None:
        return
    found_in = f"The segments were found in a part of the table, {scope.label}."
    if scope.membership or (moves is not None and not np.any(moves.then == ABSENT)):
        yield Notice("part", "note", (), f"{found_in} Only such later rows count.")
    else:
        text = (
            f"{found_in} New rows cannot be narrowed in the same way, so all count. Unless they are such a "
            "part too, the segments' sizes cannot be compared."
        )
        yield Notice("part", "doubt", (), text)


def _row_notices(now: Period) -> list[Notice]:
    source, notices = now.source, []
    if n_lost := now.n_data - len(now.rows):
        text = f"{n_lost:,} of the {now.n_data:,} later rows have no segment, and are left out."
        notices.append(Notice("no segment", "warning", (), text))
    if isinstance(source, Summarised):
        notices += [each for each in source.log.notices if each.severity != "note"]
    if isinstance(source, Table):
        notices += [each for each in source.notices if each.severity != "note" or each.kind == "period"]
    return [replace(notice, remedies=()) for notice in notices]
