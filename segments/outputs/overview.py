"""The segments as plain HTML that needs no script, for a notebook's cell and the top of the report."""

from collections.abc import Sequence
from html import escape

from ..language.sentences import headline, sentences
from ..language.text import percent, spoken
from ..language.trust import stability_text, verdict
from ..measures.analysis import Analysis
from ..measures.summary import Summary
from ..partition import Judgement
from .colours import colour, tint
from .markup import inert
from .outcome import outcome_section
from .tables import other_k

_COLUMNS = 6
_LEFT = 'style="text-align:left"'


def overview(
    summary: Summary, names: Sequence[str], judgement: Judgement, warnings: Sequence[str] = ()
) -> str:
    told = "".join(f"<li>{inert(sentence)}</li>" for sentence in warnings)
    # The classes keep a notebook from reading dollar signs in a name as LaTeX.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{headline(summary)}.</b> '
        f"{inert(verdict(judgement, names))}</p>"
        f"{outcome_section(summary, names)}{means_table(summary, names, judgement)}"
        f"{told and f'<ul>{told}</ul>'}</div>"
    )


def means_table(summary: Summary, names: Sequence[str], judgement: Judgement) -> str:
    measures = summary.telling()[:_COLUMNS]
    headers = "".join(f"<th>{inert(spoken(measure.name, 24))}</th>" for measure in measures)
    rows = []
    for cluster, (name, sentence) in enumerate(zip(names, sentences(summary), strict=True)):
        cells = "".join(
            f'<td style="background:{tint(each.contrasts[cluster])}">{inert(each.cell(cluster))}</td>'
            for each in measures
        )
        rows.append(
            f'<tr><td style="text-align:left;min-width:18em;border-left:6px solid {colour(cluster)}">'
            f"<b>{cluster} · {inert(name)}</b><br><small>{inert(sentence)}</small></td>"
            f"<td>{summary.sizes[cluster]:,}&nbsp;({escape(percent(summary.shares[cluster]))})</td>"
            f"<td>{stability_text(judgement, cluster)}</td>{cells}</tr>"
        )
    n_rows = summary.sizes.sum() + summary.n_noise
    overall = "".join(f"<td>{inert(measure.cell(None))}</td>" for measure in measures)
    return (
        f"<table><thead><tr><th {_LEFT}>Segment</th><th>Rows</th><th>Stability</th>{headers}</tr></thead>"
        f"<tbody>{''.join(rows)}<tr><td {_LEFT}>All rows</td><td>{n_rows:,}</td>"
        f"<td></td>{overall}</tr></tbody></table>"
    )


def other_k_table(analysis: Analysis) -> str:
    shares = dict.fromkeys(("variance explained", "smallest share"), "{:.0%}".format)
    frame = other_k(analysis).reset_index().replace({"what changes": {"": "(these)"}})
    return frame.to_html(index=False, border=0, float_format="%.2f", formatters=shares, na_rep="–")
