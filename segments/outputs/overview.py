"""The findings as plain text and as HTML that needs no script: for `repr`, a notebook and the report."""

from collections.abc import Iterable

from data.notices import Notice

from ..findings import Findings
from ..language.outcome import outcome_ranking
from ..language.profile import main_statistics, statistics_note
from ..language.text import percent
from .colours import colour, tint
from .markup import inert
from .outcome import outcome_section

_COLUMNS = 6
_LEFT = 'style="text-align:left"'


def for_python(notice: Notice) -> str:
    """Its text, with the argument that settles it where the page has a button."""
    if notice.kind == "repeated ID" and notice.columns:
        return f"{notice.text} For one row each, pass by={notice.columns[0]!r}."
    return notice.text


def as_text(findings: Findings) -> str:
    """Segments go by their labels here, as in `rename` and `split`."""
    lines = [
        findings.headline,
        findings.verdict,
        findings.aside,
        *(
            f"  {each.cluster}  {each.name}: {each.size:,} ({percent(each.share)})"
            + (f", {each.caveat}" if each.caveat else "")
            for each in findings.segments
        ),
        *outcome_ranking(findings.summary, findings.names),
        *(f"{heading}: {text}" for heading, text in (findings.edits | findings.column_lines).items()),
        *(f"Warning: {for_python(each)}" for each in findings.warnings),
        *(f"Note: {each.text}" for each in findings.notes),
    ]
    return "\n".join(filter(None, lines))


def notebook_html(findings: Findings) -> str:
    facts = (
        f"{heading}: {inert(text)}" for heading, text in (findings.edits | findings.column_lines).items()
    )
    # The classes keep a notebook from reading dollar signs in a name as LaTeX.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{findings.headline}.</b> '
        f"{inert(findings.verdict)} {inert(findings.aside)}</p>"
        f"{outcome_section(findings, first=0)}"
        f"{segments_table(findings, by_label=True)}<p><small>{'<br>'.join(facts)}</small></p>"
        f"{html_list(map(for_python, findings.warnings + findings.notes))}</div>"
    )


def html_list(texts: Iterable[str]) -> str:
    items = "".join(f"<li>{inert(text)}</li>" for text in texts)
    return f"<ul>{items}</ul>" if items else ""


def segments_table(findings: Findings, by_label: bool = False) -> str:
    """Each segment's name, sentence, size, stability and main numbers."""
    summary = findings.summary
    statistics = main_statistics(summary, _COLUMNS)
    headers = "".join(f"<th>{inert(each.title)}</th>" for each in statistics)
    rows = []
    for segment in findings.segments:
        cells = "".join(
            f'<td style="background:{tint(each.contrasts[segment.cluster])}">'
            f"{inert(each.cell(segment.cluster))}</td>"
            for each in statistics
        )
        caption = f"{segment.cluster} · {segment.name}" if by_label else segment.caption
        rows.append(
            f'<tr><td style="text-align:left;min-width:18em;border-left:6px solid {colour(segment.colour)}">'
            f"<b>{inert(caption)}</b><br><small>{inert(segment.sentence)}</small></td>"
            f"<td>{segment.size:,}&nbsp;({inert(percent(segment.share))})</td>"
            f"<td>{segment.stability_text}</td>{cells}</tr>"
        )
    n_rows = summary.sizes.sum() + summary.n_noise
    overall = "".join(f"<td>{inert(each.cell(None))}</td>" for each in statistics)
    return (
        f"<table><thead><tr><th {_LEFT}>Segment</th><th>Rows</th><th>Stability</th>{headers}</tr></thead>"
        f"<tbody>{''.join(rows)}<tr><td {_LEFT}>All rows</td><td>{n_rows:,}</td>"
        f"<td></td>{overall}</tr></tbody></table><p><small>{statistics_note(statistics)}.</small></p>"
    )
