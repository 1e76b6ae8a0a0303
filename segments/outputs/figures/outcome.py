"""The segments ranked by their outcome."""

from plotly.graph_objects import Figure

from algorithms import UserError

from ...findings import Findings
from ...language.outcome import interval, measured, shown
from ...language.text import opening
from ..colours import colour
from .style import captions, listing_axis, plain, slide


def outcome_figure(findings: Findings) -> Figure:
    if (outcomes := findings.summary.outcomes) is None:
        raise UserError("These segments have no outcome. Find them with one, such as outcome='churn'.")
    order, called = outcomes.ranking.tolist(), captions(findings)
    means = outcomes.means[order]
    texts = [f"<b>{shown(outcomes, outcomes.means[at])}</b> ({interval(outcomes, at)})" for at in order]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": means.tolist(),
        "y": list(range(len(order))),
        "width": 0.6,
        "marker": {
            "color": [colour(findings.colours[at], 0.9 if outcomes.differs[at] else 0.35) for at in order]
        },
        "error_x": {
            "array": (outcomes.highs[order] - means).tolist(),
            "arrayminus": (means - outcomes.lows[order]).tolist(),
            "color": colour(-1),
        },
        "hovertext": texts,
        "hoverinfo": "text",
    }
    beside = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False}
    line = {"type": "line", "x0": outcomes.overall, "x1": outcomes.overall, "yref": "paper", "y0": 0, "y1": 1}
    what = opening(measured(outcomes))
    held_out = ", on rows that did not shape the segments" if outcomes.guided else ""
    return slide(
        [bars],
        f"{what} in each segment",
        f"With 95% intervals{held_out}. "
        f"Dashed: all rows ({shown(outcomes, outcomes.overall)}). A pale bar is within chance.",
        xaxis={"title": {"text": plain(what)}, "tickformat": "" if outcomes.event is None else "~%"},
        yaxis=listing_axis([called[at] for at in order]),
        annotations=[beside | {"y": place, "text": text} for place, text in enumerate(texts)],
        shapes=[line | {"line": {"dash": "dash", "color": colour(-1), "width": 2}}],
        margin={"r": 220},
        showlegend=False,
    )
