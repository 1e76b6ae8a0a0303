"""The segments as plain HTML that needs no script, for a notebook's cell and the top of the report."""

from html import escape

from .colours import colour, tint
from .found import FoundSegments
from .named import Segments
from .wording import percent, spoken, stability_text

_COLUMNS = 6
_LEFT = 'style="text-align:left"'


def overview(segments: Segments) -> str:
    measures, summary = segments.summary.telling()[:_COLUMNS], segments.summary
    headers = "".join(f"<th>{escape(spoken(measure.name, 24))}</th>" for measure in measures)
    rows = []
    for cluster, (name, sentence) in enumerate(zip(segments.names, segments.sentences, strict=True)):
        cells = "".join(
            f'<td style="background:{tint(each.contrasts[cluster])}">{each.shown(each.means[cluster])}</td>'
            for each in measures
        )
        rows.append(
            f'<tr><td style="text-align:left;min-width:18em;border-left:6px solid {colour(cluster)}">'
            f"<b>{cluster} · {escape(name)}</b><br><small>{escape(sentence)}</small></td>"
            f"<td>{summary.sizes[cluster]:,}&nbsp;({escape(percent(summary.shares[cluster]))})</td>"
            f"<td>{stability_text(segments.stability[cluster])}</td>{cells}</tr>"
        )
    n_rows = summary.sizes.sum() + summary.n_noise
    overall = "".join(f"<td>{measure.shown(measure.overall)}</td>" for measure in measures)
    # The classes keep a notebook from reading dollar signs in a name as LaTeX.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{segments.headline}.</b> {segments.verdict}</p>'
        f"<table><thead><tr><th {_LEFT}>Segment</th><th>Rows</th><th>Stability</th>{headers}</tr></thead>"
        f"<tbody>{''.join(rows)}<tr><td {_LEFT}>All rows</td><td>{n_rows:,}</td>"
        f"<td></td>{overall}</tr></tbody></table></div>"
    )


def other_k_table(found: FoundSegments) -> str:
    shares = dict.fromkeys(("variance explained", "smallest share"), "{:.0%}".format)
    frame = found.other_k().reset_index().replace({"what changes": {"": "(these)"}})
    return frame.to_html(index=False, border=0, float_format="%.2f", formatters=shares, na_rep="–")
