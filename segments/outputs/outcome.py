"""The segments' outcomes as a frame, and as a ranking in HTML for the page, a notebook and the report."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..findings import Findings
from ..language.outcome import interval, measured, outcome_headline, outcome_lines, outcome_method, shown
from ..language.text import opening
from ..measures.summary import Summary
from .colours import colour
from .markup import inert
from .tables import by_cluster

_DOT = "top:3px;margin-left:-7px;padding:5px;border-radius:50%"


def outcome_frame(summary: Summary, names: Sequence[str]) -> pd.DataFrame | None:
    if (outcomes := summary.outcomes) is None:
        return None
    columns = {
        "name": names,
        "size": summary.sizes,
        "mean": outcomes.means,
        "low": outcomes.lows,
        "high": outcomes.highs,
        "lift": outcomes.lifts,
        "differs": outcomes.differs,
        "share": summary.shares,
        "outcome_share": outcomes.shares_of_total(summary.sizes),
        "measured_on": outcomes.counts,
        "after_looking": np.isin(np.arange(len(names)), outcomes.after_looking),
    }
    return pd.DataFrame(columns, by_cluster(len(names)))


def outcome_section(findings: Findings, first: int = 1) -> str:
    summary, names, noun = findings.summary, findings.names, findings.noun
    if summary.outcomes is None:
        return ""
    headline, method = inert(outcome_headline(summary, names, noun)), inert(outcome_method(summary.outcomes))
    table = ranking(summary, names, noun, colours=findings.colours, first=first)
    return f"<p><b>{headline}</b></p>{table}<p><small>{method}</small></p>"


def ranking(
    summary: Summary,
    names: Sequence[str],
    noun: str = "rows",
    dark: bool = False,
    colours: Sequence[int] = (),
    first: int = 1,
) -> str:
    """A line for each segment, highest first, with its interval drawn against the overall mean.

    Segments are numbered from `first`.
    """
    outcomes = summary.outcomes
    assert outcomes is not None
    ends = np.concatenate([outcomes.lows, outcomes.highs, outcomes.means, [outcomes.overall]])
    least, most = 0 if outcomes.event is not None else np.nanmin(ends), np.nanmax(ends)

    def mark(low: float, high: float, style: str) -> str:
        left, width = (100 * value / (most - least or 1) for value in (low - least, high - low))
        place = f"position:absolute;left:{left:.1f}%;width:{width:.1f}%"
        return "" if np.isnan(width) else f'<span style="{place};{style}"></span>'

    rows, lines = [], outcome_lines(summary, noun)
    for cluster in outcomes.ranking:
        ink, mean = colour(colours[cluster] if colours else cluster, dark=dark), outcomes.means[cluster]
        fill = ink if outcomes.differs[cluster] else "#222" if dark else "white"
        drawn = (
            mark(
                outcomes.overall,
                outcomes.overall,
                f"top:-4px;bottom:-4px;border-left:1px dashed {colour(-1)}",
            )
            + mark(outcomes.lows[cluster], outcomes.highs[cluster], f"top:8px;height:4px;background:{ink}")
            + mark(mean, mean, f"{_DOT};border:2px solid {ink};background:{fill}")
        )
        side = "above" if mean > outcomes.overall else "below"
        lift = f"{outcomes.lifts[cluster]:.1f} × overall" if outcomes.is_amount else f"{side} overall"
        if not outcomes.differs[cluster]:
            lift = "within chance"
        if cluster in outcomes.after_looking:
            lift += "; shaped after looking"
        rows.append(
            f'<tr><td style="text-align:left;border-left:6px solid {ink}">'
            f"<b>{cluster + first} · {inert(names[cluster])}</b></td>"
            f"<td><b>{shown(outcomes, mean)}</b> ({interval(outcomes, cluster)})</td>"
            f'<td style="width:20%;min-width:5em">'
            f'<div style="position:relative;height:20px">{drawn}</div></td>'
            f"<td>{lift}</td>"
            f"<td>{inert(lines[cluster])}</td></tr>"
        )
    headings = (
        "Segment",
        f"{opening(measured(outcomes))} (95% interval)",
        f"Dashed: {shown(outcomes, outcomes.overall)} overall",
        "Difference",
        "Share",
    )
    head = "".join(f'<th style="text-align:left">{inert(heading)}</th>' for heading in headings)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
